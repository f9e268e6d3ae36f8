import { callsAround } from "@/db/causes/call-history";
import { deriveNewest } from "@/db/causes/derive-newest";
import { newestCalls } from "@/db/causes/newest-calls";
import type { QueryScope } from "@/db/core/scope";
import { tallyEntries } from "@/db/counts/tally";
import { fromKeys } from "@/lib/base/tables";
import { isOneOf } from "@/lib/base/values";
import { attemptsAmong } from "@/lib/causes/fit/attempts";
import { BLOCK_CAUSES, fitBlocks } from "@/lib/causes/fit/blocks";
import { type CutOffFit, fitCutOff, foundChange } from "@/lib/causes/fit/cut-off";
import type { FittedCause } from "@/lib/causes/fit/fitted-cause";
import { commonest, has } from "@/lib/causes/fit/measures";
import { fitRetries, RETRY_FIXES } from "@/lib/causes/fit/retries";
import type { CallRecord } from "@/lib/causes/fit/types";
import { SETTINGS } from "@/lib/changes/source";
import { denominatorOf, filterWith, type TraceFilter } from "@/lib/model/filter";
import { type CauseKey, TROUBLE_MARKS } from "@/lib/outcome/names";
import { contextWindowOf } from "@/lib/prices/models";
import { sumOf } from "@/lib/stats/lists";
import { weightOf } from "@/lib/stats/weights";
import { fitRuns } from "./fit-runs";
import { MOST_OPERATIONS, placeName, placeOf, placesOf } from "./places";

const MOST_CALLS = 500;

/** The call that the reader came from. */
export interface Origin {
  traceId: string;
  spanId: string;
}

/** The calls of the origin's trace that ended as the filter says. */
function callsOfTrace(scope: QueryScope, { cause, outcome }: TraceFilter, { traceId }: Origin): Promise<CallRecord[]> {
  return newestCalls(scope, filterWith({ cause, outcome, q: traceId }), MOST_CALLS);
}

async function explainCuts(scope: QueryScope, filter: TraceFilter, cuts: CallRecord[]): Promise<CutOffFit | undefined> {
  const long = cuts.filter((call) => !has(call, "repetition"));
  const usual = commonest(long, ({ limit }) => limit);
  const last = long.findLast(({ limit }) => limit === usual?.value);
  if (!last) return fitCutOff({ cuts, calls: [], contextWindowOf });
  const fitAmong = async (calls: TraceFilter): Promise<CutOffFit | undefined> =>
    fitCutOff({ cuts, calls: await callsAround(scope, calls, last.start), contextWindowOf });
  const own = { ...denominatorOf(filter), ...placeOf(last) };
  // What came before a new release, prompt or model lies outside a filter that names it.
  const wide = await fitAmong({ ...own, ...fromKeys(SETTINGS, () => []) });
  const narrowed = SETTINGS.some((key) => own[key].length > 0);
  return narrowed && !(wide && foundChange(wide)) ? await fitAmong(own) : wide;
}

/** Each operation has its own limit and length of answer, so the one with the most cut-offs is explained. */
async function fitCuts(scope: QueryScope, filter: TraceFilter, origin?: Origin): Promise<FittedCause | undefined> {
  if (origin) {
    const calls = (await callsOfTrace(scope, filter, origin)).filter(({ spanId }) => spanId === origin.spanId);
    const fit = await explainCuts(scope, filterWith(), calls);
    return fit && { fit, cutOff: fit, calls, place: calls[0] && placeOf(calls[0]), operations: [] };
  }
  // A cut-off that repeats itself has a cause of its own. Whoever asks about cut-offs must hear of it all the same.
  const cuts: TraceFilter = { ...filter, cause: filter.cause.length > 0 ? [...filter.cause, "repetition"] : [] };
  const operations = await placesOf(scope, filter);
  const [top] = operations.length > 0 ? operations : await placesOf(scope, cuts);
  if (!top) return undefined;
  const calls = await newestCalls(scope, { ...cuts, ...placeOf(top) }, MOST_CALLS);
  const fit = await explainCuts(scope, filter, calls);
  const others = operations
    .slice(1, 1 + MOST_OPERATIONS)
    .map((one) => ({ name: placeName(one, operations), count: one.count, filter: placeOf(one) }));
  return fit && { fit, cutOff: fit, calls, place: placeOf(top), operations: others };
}

/** Only calls have attempts to follow. Where most failures are of other steps, such as embeddings, they would mislead. */
async function areMostlyCalls(scope: QueryScope, filter: TraceFilter): Promise<boolean> {
  const tallies = await tallyEntries(scope, filter, { by: ["kind"], unit: ["call", "step"] });
  const weightOfKind = (kind: string): number =>
    sumOf(
      tallies.filter((tally) => tally.kind === kind),
      weightOf,
    );
  return weightOfKind("call") >= weightOfKind("step");
}

/** Reads a bounded number of the calls that match, and finds the fix that fits them. Most causes have no such rule. */
export async function loadFit(
  scope: QueryScope,
  cause: CauseKey,
  filter: TraceFilter,
  origin?: Origin,
): Promise<FittedCause | undefined> {
  if (cause === "output_truncated") return await fitCuts(scope, filter, origin);
  if (isOneOf(TROUBLE_MARKS, cause)) return await fitRuns(scope, cause, filter, origin?.traceId);
  if (!RETRY_FIXES[cause] && !BLOCK_CAUSES.includes(cause)) return undefined;
  if (RETRY_FIXES[cause] && !origin && !(await areMostlyCalls(scope, filter))) return undefined;
  const read = await (origin ? callsOfTrace(scope, filter, origin) : newestCalls(scope, filter, MOST_CALLS));
  // Retries are a matter of the whole trace, and a block of the one call.
  if (RETRY_FIXES[cause]) {
    const attempts = attemptsAmong(read, await deriveNewest(scope, read), scope.now);
    const fit = fitRetries(cause, attempts);
    return fit && { fit, calls: attempts, operations: [] };
  }
  const calls = read.filter(({ spanId }) => !origin || spanId === origin.spanId);
  const fit = fitBlocks(cause, calls);
  return fit && { fit, calls, operations: [] };
}
