import type { TimeWindow } from "@/lib/base/time";
import { MAX_CLOCK_SKEW_MS } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";

/** A sender with a broken id generator can give every trace the same span id. */
const MAX_TRACES = 1000;

const searches = new WeakMap<QueryScope, Map<string, Promise<string[]>>>();

/** Span ids have no index of their own, so this reads the whole window, and a request's queries share the answer. */
export function tracesWithSpan(scope: QueryScope, spanId: string, { from, to }: TimeWindow): Promise<string[]> {
  const made = searches.get(scope) ?? new Map<string, Promise<string[]>>();
  const key = `${spanId} ${+from} ${+to}`;
  // Spans keep the times of a fast clock.
  const sentBefore = new Date(+to + MAX_CLOCK_SKEW_MS);
  const search =
    made.get(key) ??
    scope.db.reader<{ id: string }[]>`
      select trace_id as id from spans
      where project_id = ${scope.project.id} and span_id = decode(${spanId}, 'hex') and start_time >= ${from} and start_time < ${sentBefore}
      order by start_time desc, trace_id limit ${MAX_TRACES}`.then((rows) => rows.map((row) => row.id));
  searches.set(scope, made.set(key, search));
  return search;
}
