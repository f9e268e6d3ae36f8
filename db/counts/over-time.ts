import { floorTo, HOUR_MS } from "@/lib/base/time";
import type { DimensionColumn } from "@/lib/model/dimensions";
import { denominatorOf, NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import type { OwnName } from "@/lib/model/own-dimensions";
import { type GroupTally, groupedSeries, pointsOf, type RateSeries, type Steps } from "@/lib/model/rate-series";
import type { TimeFilter } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";
import { pastRetention } from "./expired";
import { type TallyOptions, tallyEntries } from "./tally";

type Stretch = { time: TimeFilter } & Pick<TallyOptions<never>, "bucketMs" | "history">;

/** Past the retention only whole hours are left, so that part is read by the hour where a step would cut one. */
async function stretchesOf(scope: QueryScope, filter: TraceFilter, bucketMs: number, by: string[]): Promise<Stretch[]> {
  const { time } = filter;
  const past = await pastRetention(scope, filter, true, by);
  const history = past !== null && past.calls.from < past.tracesFrom;
  if (!history || bucketMs % HOUR_MS === 0) return [{ time, bucketMs, history }];
  const [seam, to] = [floorTo(+past.tracesFrom + HOUR_MS - 1, HOUR_MS), "to" in time ? time.to : undefined];
  if (to && to <= seam) return [{ time, bucketMs: HOUR_MS, history }];
  return [
    { time: { from: past.calls.from, to: seam }, bucketMs: HOUR_MS, history },
    { time: { from: seam, to }, bucketMs },
  ];
}

/** The calls and runs that `callMetrics` and `runMetrics` count, cut into steps and, with a column, into groups. */
export async function ratesOverTime(
  scope: QueryScope,
  filter: TraceFilter,
  steps: Steps,
  column?: DimensionColumn | OwnName,
): Promise<RateSeries[]> {
  const all = denominatorOf(filter);
  const by = column ? [column] : [];
  const reads = (await stretchesOf(scope, all, steps.stepMs, by)).flatMap(({ time, ...options }) =>
    (["call", "run"] as const).map(async (unit): Promise<GroupTally[]> => {
      const judged = unit === "call" ? "outcomes" : "ending";
      const tallies = await tallyEntries(scope, { ...all, time }, { ...options, by: [judged, ...by], unit });
      return tallies.map((tally) => ({
        ...tally,
        ...(unit === "call" ? { ending: null } : { outcomes: 0 }),
        group: column ? (tally[column] ?? NO_VALUE) : null,
      }));
    }),
  );
  const tallies = (await Promise.all(reads)).flat();
  return column ? groupedSeries(tallies, steps) : [{ group: null, points: pointsOf(tallies, steps) }];
}
