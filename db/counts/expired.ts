import { floorTo, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import type { TraceFilter } from "@/lib/model/filter";
import { FilterError } from "@/lib/model/filter-error";
import { retentionStart } from "@/lib/model/project";
import { resolveTime, type TimeFilter } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { historyWindow } from "./entry-counts";
import { select } from "./selection";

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

/** What is left to count of a range that begins before the retention. */
export interface PastRetention {
  tracesFrom: Date;
  calls: TimeWindow;
  note: string;
}

const BY_TRACE = "A filter on a user, a session, an attribute or an id needs the traces";

/** Null if nothing is missing. With `history`, throws where nothing at all can be counted, since 0 would be wrong. */
export async function pastRetention(
  scope: QueryScope,
  filter: TraceFilter,
  history: boolean,
  grouped: string[] = [],
): Promise<PastRetention | null> {
  const tracesFrom = await expiredUntil(scope, filter.time);
  if (!tracesFrom) return null;
  const { to } = resolveTime(filter.time, scope.now);
  const gone = `Traces before ${tracesFrom.toISOString()} are past the retention.`;
  const kept = { from: tracesFrom, to: new Date(Math.max(+to, +tracesFrom)) };
  if (!history) return { tracesFrom, calls: kept, note: `${gone} This reply leaves them out.` };
  const selection = await select(scope, filter, grouped);
  if (!selection.entryCondition) {
    const hours = historyWindow(selection);
    const note = `${gone} Their calls are counted by whole hours, and they are in no list or count of traces.`;
    return { tracesFrom, calls: { from: hours.from, to: hours.to > selection.window.to ? hours.to : to }, note };
  }
  if (selection.retained.to <= tracesFrom) throw new FilterError("from", `${gone} ${BY_TRACE}: choose a later range.`);
  return { tracesFrom, calls: kept, note: `${gone} ${BY_TRACE}, so it counts from there.` };
}
