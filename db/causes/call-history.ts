import { DAY_MS, type TimeWindow } from "@/lib/base/time";
import { isCut, steepestRise } from "@/lib/causes/fit/measures";
import type { CallRecord } from "@/lib/causes/fit/types";
import { countsByBucket, periodOf, timelineOf } from "@/lib/charts/timeline";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { tallyEntries } from "../counts/tally";
import { newestCalls } from "./newest-calls";

const LOOK_BACK_MS = 7 * DAY_MS;
const CALLS_AT_EACH_POINT = 1500;
const MOST_BUCKETS = 200;

/** The two buckets between which cut-offs rose most clearly, else the last two. */
async function aroundRise(scope: QueryScope, filter: TraceFilter, time: TimeWindow): Promise<TimeWindow> {
  const timeline = timelineOf(time, MOST_BUCKETS);
  const tallies = await tallyEntries(
    scope,
    { ...filter, time, at: "start" },
    { by: ["outcomes"], bucketMs: timeline.bucketMs },
  );
  const cut = countsByBucket(timeline, tallies.filter(isCut));
  const calls = countsByBucket(timeline, tallies);
  const at = steepestRise(calls.map((total, index) => ({ bad: cut[index] ?? 0, total })))?.at ?? timeline.length - 1;
  return periodOf(timeline, at - 1, at);
}

/**
 * Calls to compare a cut-off with, oldest first: those that led up to it, those from before cut-offs rose in the
 * week before, and the latest. At a low volume that is every call of the week.
 */
export async function callsAround(
  scope: QueryScope,
  filter: TraceFilter,
  cutAt: Date,
  each = CALLS_AT_EACH_POINT,
): Promise<CallRecord[]> {
  const week = { from: new Date(+cutAt - LOOK_BACK_MS), to: new Date(+cutAt + 1) };
  const newestIn = (time: TraceFilter["time"]): Promise<CallRecord[]> =>
    newestCalls(scope, { ...filter, time, at: "start" }, each);
  const [leadingUp, latest] = await Promise.all([newestIn(week), newestIn({ from: week.to })]);
  const [oldest] = leadingUp;
  if (!oldest || leadingUp.length < each) return [...leadingUp, ...latest];
  // By the hour, then by the minute.
  const rise = await aroundRise(scope, filter, await aroundRise(scope, filter, week));
  const before = await newestIn({ from: week.from, to: new Date(Math.min(+rise.from, +oldest.start)) });
  return [...before, ...leadingUp, ...latest];
}
