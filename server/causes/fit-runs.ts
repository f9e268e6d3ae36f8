import { newestRuns } from "@/db/causes/newest-runs";
import type { QueryScope } from "@/db/core/scope";
import { tallyEntries } from "@/db/counts/tally";
import { countTraces } from "@/db/counts/trace-counts";
import { fromKeys } from "@/lib/base/tables";
import { DAY_MS } from "@/lib/base/time";
import type { FittedCause } from "@/lib/causes/fit/fitted-cause";
import { commonest } from "@/lib/causes/fit/measures";
import type { RunRecord } from "@/lib/causes/fit/run-record";
import { confinement, runFigures, TOTALS_BY } from "@/lib/causes/fit/run-totals";
import { fitStepLimit, type StepLimitFit } from "@/lib/causes/fit/step-limit";
import { fitBadToolCall, fitInvalidOutput, fitRepetition, fitToolLoop } from "@/lib/causes/fit/troubles";
import { SETTINGS } from "@/lib/changes/source";
import { denominatorOf, filterWith, type TraceFilter } from "@/lib/model/filter";
import type { TroubleMark } from "@/lib/outcome/names";
import { MOST_OPERATIONS, placeName, placeOf, placesOf } from "./places";

const LOOK_BACK_MS = 7 * DAY_MS;

const FITS = {
  tool_loop: fitToolLoop,
  bad_tool_call: fitBadToolCall,
  repetition: fitRepetition,
  invalid_output: fitInvalidOutput,
};

/** The latest, and those of the week before the stopped ones, when the limit may have been higher. */
async function answeredAround(scope: QueryScope, own: TraceFilter, stopped: RunRecord[]): Promise<RunRecord[]> {
  const first = stopped[0]?.start;
  if (!first) return [];
  const answered = filterWith({ ...own, ...fromKeys(SETTINGS, () => []), ending: ["answered"], at: "start" });
  const times = [{ from: new Date(+first - LOOK_BACK_MS), to: first }, { from: first }];
  return (await Promise.all(times.map((time) => newestRuns(scope, { ...answered, time })))).flat();
}

/** Each agent has its own tools and limit, so the one with the most of this mark is explained. */
export async function fitRuns(
  scope: QueryScope,
  mark: TroubleMark,
  filter: TraceFilter,
  traceId?: string,
): Promise<FittedCause | undefined> {
  const marked = traceId ? filterWith({ cause: [mark], q: traceId }) : filter;
  // A filter on the ending matches runs, and any other their spans.
  const [top, ...others] = await placesOf(scope, marked, ["call", "step", "run"]);
  if (!top) return undefined;
  const place = placeOf(top);
  const own = { ...denominatorOf(filter), ...place };
  const [runs, tallies, operations] = await Promise.all([
    newestRuns(scope, { ...marked, ...place }),
    tallyEntries(scope, own, { by: [...TOTALS_BY], unit: "run" }),
    Promise.all(
      (traceId ? [] : others.slice(0, MOST_OPERATIONS)).map(async (other) => ({
        name: placeName(other, [top, ...others]),
        count: (await countTraces(scope, { ...denominatorOf(filter), ...placeOf(other), cause: [mark] })).total,
        filter: placeOf(other),
      })),
    ),
  ]);
  const fit: StepLimitFit | undefined =
    mark === "step_limit"
      ? fitStepLimit(runs, await answeredAround(scope, own, runs), Boolean(traceId))
      : FITS[mark](runs, Boolean(traceId));
  const confined = confinement(tallies, mark);
  const [first, ...rest] = [...(fit?.diagnoses ?? []), ...(confined ? [confined] : [])];
  return {
    fit: first && { diagnoses: [first, ...rest], figures: runFigures(tallies, mark) },
    calls: [],
    runs: {
      read: runs,
      operation: placeName(top, others),
      framework: commonest(
        runs.filter(({ framework }) => framework),
        ({ framework }) => framework,
      )?.value,
      suggestion: fit?.suggestion,
    },
    place,
    operations,
  };
}
