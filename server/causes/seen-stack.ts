import { newestCalls } from "@/db/causes/newest-calls";
import type { QueryScope } from "@/db/core/scope";
import { getTrace } from "@/db/traces/trace-detail";
import { listTraces } from "@/db/traces/trace-list";
import type { FittedCause } from "@/lib/causes/fit/fitted-cause";
import { commonest } from "@/lib/causes/fit/measures";
import type { CallRecord } from "@/lib/causes/fit/types";
import { type Stack, stackOfCall } from "@/lib/causes/stack";
import { denominatorOf, type TraceFilter } from "@/lib/model/filter";
import type { TraceDetail } from "@/lib/model/types";

const MOST_CALLS = 100;

interface Example {
  traceId: string;
  spanId?: string;
}

/** The newest call of the service and model that most of them have. */
function typical(calls: CallRecord[]): Example | undefined {
  const kindOf = ({ service, provider, model }: CallRecord): string => JSON.stringify([service, provider, model]);
  const usual = commonest(calls, kindOf)?.value;
  return calls.findLast((call) => kindOf(call) === usual);
}

/** One of those that the fix was fitted to, else one that matches, else any call: the steps are read in advance too. */
async function exampleOf(scope: QueryScope, filter: TraceFilter, fitted?: FittedCause): Promise<Example | undefined> {
  const { runs, calls = [] } = fitted ?? {};
  return (
    runs?.read.findLast(({ framework }) => framework === runs.framework) ??
    typical(calls) ??
    typical(await newestCalls(scope, filter, MOST_CALLS)) ??
    (await listTraces(scope, filter, { limit: 1 })).traces[0] ??
    typical(await newestCalls(scope, denominatorOf(filter), MOST_CALLS))
  );
}

/** Of that span if it is a call, else of the trace's last call. */
export function stackInTrace({ spans, resources }: TraceDetail, spanId?: string): Partial<Stack> {
  const calls = spans.filter(({ role }) => role === "call");
  const call = calls.find(({ span }) => span.spanId === spanId) ?? calls.at(-1) ?? spans[0];
  return call ? stackOfCall(call, spans, resources[call.resourceIndex]) : {};
}

/** What the calls that match were made with. */
export async function seenStack(scope: QueryScope, filter: TraceFilter, fitted?: FittedCause): Promise<Partial<Stack>> {
  const example = await exampleOf(scope, filter, fitted);
  const trace = example && (await getTrace(scope, example.traceId));
  return trace ? stackInTrace(trace, example.spanId) : {};
}
