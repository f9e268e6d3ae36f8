import { type RunRecord, runRecordOf } from "@/lib/causes/fit/run-record";
import type { TraceFilter } from "@/lib/model/filter";
import type { QueryScope } from "../core/scope";
import { listTraces } from "../traces/trace-list";
import { deriveNewest } from "./derive-newest";

const MOST_RUNS = 100;

/** The newest traces that match, oldest first. */
export async function newestRuns(scope: QueryScope, filter: TraceFilter): Promise<RunRecord[]> {
  const traces = (await listTraces(scope, filter, { limit: MOST_RUNS })).traces.toReversed();
  const derived = await deriveNewest(scope, traces);
  return traces.flatMap(({ traceId, startTime }) => {
    const spans = derived.get(traceId);
    return spans ? [runRecordOf(traceId, startTime, spans)] : [];
  });
}
