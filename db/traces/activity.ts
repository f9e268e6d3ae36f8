import { retentionStart } from "@/lib/model/project";
import type { Database } from "../core/connect";
import type { QueryScope } from "../core/scope";

/** When the project's newest trace began, or null if it has none. */
export async function latestTraceTime({ db, project, now }: QueryScope): Promise<Date | null> {
  const [latest] = await db.reader<{ start: Date }[]>`
    select start_time as start from traces
    where project_id = ${project.id} and start_time >= ${retentionStart(project, now)} and span_count > 0
    order by start_time desc limit 1`;
  return latest?.start ?? null;
}

export async function pingDatabase(db: Database): Promise<void> {
  await db.reader`select 1`;
}
