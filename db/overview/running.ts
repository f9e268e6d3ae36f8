import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import { WAIT_FOR_ROOT_MS } from "@/lib/model/runs";
import type { Running } from "@/lib/overview/answer";
import { isEntryOfTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import { fromMatchingEntries, select } from "../counts/selection";

/** They are in no stored count, so each is looked up. */
const MOST_RUNNING = 500;

/** The runs that are not finished and have a span that passes the filter. */
export async function countRunning(scope: QueryScope, filter: TraceFilter): Promise<Running> {
  const selection = await select(scope, denominatorOf(filter));
  // Citus cannot gather rows that have no column.
  const [{ count }] = await scope.db.reader<[{ count: number }]>`
    select count(*)::int from (
      select 1 from traces t, lateral (
        select ${fromMatchingEntries(scope, selection)}
          and ${isEntryOfTrace(scope.db.reader)}
        limit 1
      ) e
      where t.derive_at is not null and t.project_id = ${scope.project.id} and t.ending is not null and not t.has_root
        and t.start_time + t.duration_ms * interval '1 millisecond' > ${new Date(+scope.now - WAIT_FOR_ROOT_MS)}
      limit ${MOST_RUNNING}
    ) running`;
  return { count, atLeast: count === MOST_RUNNING };
}
