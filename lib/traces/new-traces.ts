import { MINUTE_MS } from "@/lib/base/time";
import { resolveTime } from "@/lib/model/time-range";
import type { TraceRow } from "@/lib/model/types";
import type { ListState } from "./list-state";

/** The first rows of a page, which a reader sees without scrolling. */
export const ROWS_IN_SIGHT = 10;

/** What a list showed when it was read. */
export interface Seen {
  at: Date;
  /** The runs in sight that were still running. */
  runningIds: string[];
  /** A trace that began before this would not be in sight on the list's first page. Null if any might not. */
  sightEnds: Date | null;
}

export interface Waiting {
  count: number;
  earliest: { trace_id: string; start_time: string }[];
}

export function seenOf({ filter, sort, cursor }: ListState, traces: TraceRow[], now: Date): Seen {
  const runningIds = traces.slice(0, ROWS_IN_SIGHT).flatMap(({ running, traceId }) => (running ? [traceId] : []));
  if (sort.key !== "time" || !sort.descending || cursor || filter.newSince)
    return { at: now, runningIds, sightEnds: null };
  const last = traces[ROWS_IN_SIGHT - 1]?.startTime ?? 0;
  return { at: now, runningIds, sightEnds: new Date(Math.max(+last, +resolveTime(filter.time, now).from)) };
}

/** Whether reading the list again would show what waits. In heavy traffic a few always land lower, which is no loss. */
export function landsInSight({ count, earliest }: Waiting, { at, sightEnds }: Seen): boolean {
  if (!sightEnds) return false;
  const hidden = earliest.map(({ start_time }) => Date.parse(start_time)).filter((start) => start < +sightEnds);
  return hidden.length < count && hidden.every((start) => start >= +at - MINUTE_MS);
}
