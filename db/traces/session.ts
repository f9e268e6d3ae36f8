import { DAY_MS, floorTo } from "@/lib/base/time";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import type { TraceCounts, TracePage, TraceSort } from "@/lib/model/types";
import { encodeCursor } from "@/lib/traces/cursor";
import type { QueryScope } from "../core/scope";
import { countTraces } from "../counts/trace-counts";
import { listTraces } from "./trace-list";

const TRACES_PER_SESSION_PAGE = 100;
const OLDEST_FIRST: TraceSort = { key: "time", descending: false };

export interface Session {
  /** With `sort`, it gives the same traces in the list. */
  filter: TraceFilter;
  sort: TraceSort;
  page: TracePage;
  counts: TraceCounts;
}

/** The page that starts half a page before a trace. */
async function pageAround(scope: QueryScope, filter: TraceFilter, traceId: string): Promise<TracePage | null> {
  const [trace] = (await listTraces(scope, filterWith({ q: traceId }), { limit: 1 })).traces;
  if (!trace) return null;
  const cursor = encodeCursor({ value: +trace.startTime, traceId: trace.traceId, backwards: true }, OLDEST_FIRST);
  const before = await listTraces(scope, filter, { sort: OLDEST_FIRST, cursor, limit: TRACES_PER_SESSION_PAGE / 2 });
  const [first] = before.traces;
  if (!first) return null;
  const from = encodeCursor({ value: +first.startTime, traceId: first.traceId, backwards: false }, OLDEST_FIRST);
  return listTraces(scope, filter, { sort: OLDEST_FIRST, cursor: from, limit: TRACES_PER_SESSION_PAGE });
}

/** A session's traces in order, however long ago it began. Null if none is kept. */
export async function readSession(
  scope: QueryScope,
  id: string,
  { cursor, around }: { cursor: string | null; around: string | null },
): Promise<Session | null> {
  const everything = filterWith({ session: [id], time: { from: retentionStart(scope.project, scope.now) } });
  const options = { sort: OLDEST_FIRST, limit: TRACES_PER_SESSION_PAGE };
  const opening = await listTraces(scope, everything, options);
  const [first] = opening.traces;
  if (!first) return null;
  const filter = { ...everything, time: { from: floorTo(first.startTime, DAY_MS) } };
  const beyond = around && opening.nextCursor && !opening.traces.some(({ traceId }) => traceId === around);
  const [page, counts] = await Promise.all([
    cursor ? listTraces(scope, filter, { ...options, cursor }) : beyond ? pageAround(scope, filter, around) : null,
    countTraces(scope, filter),
  ]);
  return { filter, sort: OLDEST_FIRST, page: page ?? opening, counts };
}
