import { ENDING_COLUMNS, type EndingValues } from "@/lib/alerts/measurement";
import { DAY_MS, floorTo, type TimeWindow } from "@/lib/base/time";
import { type Timeline, timelineOf } from "@/lib/charts/timeline";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import type { CountUnit } from "@/lib/model/units";
import { newReleases, type ReleaseStart } from "@/lib/overview/releases";
import type { QueryScope } from "../core/scope";
import { type Tally, tallyEntries } from "../counts/tally";

const MOST_BUCKETS = 60;
const MOST_RELEASES = 20;
/** A release that made no call for this long before the window counts as new in it. */
const RELEASE_MEMORY_MS = 7 * DAY_MS;

/** Of calls, or of runs. */
export interface OverviewTallies {
  overTime: Tally<keyof EndingValues>[];
  byRelease: Tally<keyof EndingValues | "service" | "release">[];
  byModel: Tally<keyof EndingValues | "model" | "provider">[];
  byOperation: Tally<keyof EndingValues | "operation" | "environment">[];
}

export interface OverviewCounts {
  timeline: Timeline;
  calls: OverviewTallies;
  runs: Tally<keyof EndingValues>[];
  /** The same length of time, just before. It may reach past the retention, where only counts are left. */
  previous: { window: TimeWindow; calls: Tally<"outcomes">[]; runs: Tally<"ending">[] };
  /** The days before the window, under no filter. */
  earlier: Tally<"service" | "release" | "environment">[];
  releases: ReleaseStart[];
}

export async function overviewTallies(
  scope: QueryScope,
  filter: TraceFilter,
  { bucketMs }: Timeline,
  unit: CountUnit,
): Promise<OverviewTallies> {
  const [overTime, byRelease, byModel, byOperation] = await Promise.all([
    tallyEntries(scope, filter, { by: ENDING_COLUMNS, unit, bucketMs }),
    tallyEntries(scope, filter, { by: [...ENDING_COLUMNS, "service", "release"], unit }),
    tallyEntries(scope, filter, { by: [...ENDING_COLUMNS, "model", "provider"], unit }),
    tallyEntries(scope, filter, { by: [...ENDING_COLUMNS, "operation", "environment"], unit }),
  ]);
  return { overTime, byRelease, byModel, byOperation };
}

/** All from the stored counts. The filter must not narrow by how calls ended. */
export async function overviewCounts(scope: QueryScope, filter: TraceFilter): Promise<OverviewCounts> {
  const { from, to } = resolveTime(filter.time, scope.now);
  const timeline = timelineOf({ from, to }, MOST_BUCKETS);
  const window = { from: new Date(Math.max(0, 2 * +from - +to)), to: from };
  const daysBefore = filterWith({
    at: filter.at,
    time: { from: floorTo(+from - RELEASE_MEMORY_MS, DAY_MS), to: from },
  });
  const before = { ...filter, time: window };
  const [calls, runs, callsBefore, runsBefore, earlier, during] = await Promise.all([
    overviewTallies(scope, filter, timeline, "call"),
    tallyEntries(scope, filter, { by: ENDING_COLUMNS, unit: "run" }),
    tallyEntries(scope, before, { by: ["outcomes"], history: true }),
    tallyEntries(scope, before, { by: ["ending"], unit: "run", history: true }),
    tallyEntries(scope, daysBefore, { by: ["service", "release", "environment"], history: true }),
    tallyEntries(scope, filter, { by: ["service", "release"], bucketMs: timeline.bucketMs }),
  ]);
  const releases = newReleases(earlier, during).slice(-MOST_RELEASES);
  return { timeline, calls, runs, previous: { window, calls: callsBefore, runs: runsBefore }, earlier, releases };
}
