import { retentionStart } from "@/lib/traces/project";
import { floorTo, HOUR_MS, resolveTime, type TimeFilter } from "@/lib/traces/time-range";
import type { QueryScope } from "./scope";

/** Where the kept traces begin, if the project had traffic in the range before that. Else nothing is missing. */
export async function expiredUntil({ db, project, now }: QueryScope, time: TimeFilter): Promise<Date | null> {
  const [{ from, to }, keptFrom] = [resolveTime(time, now), retentionStart(project, now)];
  if (from >= keptFrom) return null;
  const sql = db.reader;
  const expired = sql`project_id = ${project.id} and bucket >= ${floorTo(from, HOUR_MS)} and bucket < ${new Date(Math.min(+to, +keptFrom))}`;
  const found = await sql`
    select from count_versions where counts = 'entry_counts' and grain_minutes = 60 and ${expired}
    union all select from entry_count_changes where ${expired} limit 1`;
  return found.count > 0 ? keptFrom : null;
}
