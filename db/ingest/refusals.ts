import type { RefusalReason } from "@/lib/otlp/refusals";
import type { Database } from "../core/connect";
import type { QueryScope } from "../core/scope";

export async function recordRefusal(
  db: Database,
  projectId: number | null,
  reason: RefusalReason,
  now: Date,
): Promise<void> {
  await db.writer`
    insert into refusals (project_id, reason, last_seen) values (${projectId}, ${reason}, ${now})
    on conflict (project_id, reason) do update set last_seen = excluded.last_seen`;
}

interface Refused {
  reason: RefusalReason;
  lastSeen: Date;
  /** False if it was refused before its project was known. */
  isOwn: boolean;
}

export function listRefusals({ db, project }: QueryScope, since: Date): Promise<Refused[]> {
  return db.reader<Refused[]>`
    select reason, last_seen as "lastSeen", project_id is not null as "isOwn" from refusals
    where (project_id = ${project.id} or project_id is null) and last_seen >= ${since}`;
}
