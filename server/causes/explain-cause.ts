import { countTraces } from "@/db/counts/trace-counts";
import { getTrace } from "@/db/traces/trace-detail";
import type { Language } from "@/lib/causes/apis";
import { endingsOf, evidenceSpan } from "@/lib/causes/evidence";
import type { FittedCause } from "@/lib/causes/fit/fitted-cause";
import { type Stack, stackFor } from "@/lib/causes/stack";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import type { DetailSpan, TraceCounts, TraceDetail } from "@/lib/model/types";
import type { CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "../access/request-scope";
import { loadFit, type Origin } from "./load-fit";
import { seenStack, stackInTrace } from "./seen-stack";

export interface ExplainedCause {
  /** Those with the cause. */
  traces: TraceCounts;
  /** The trace that the query names, and its span with the cause. */
  trace: TraceDetail | null;
  call?: DetailSpan;
  origin?: Origin;
  fitted?: FittedCause;
  stack: Stack;
}

/** Fits a cause's fix to the query's filter, or to its `trace` and `span`. Its `api` and `framework`, and `language`, overrule those seen. */
export async function explainCause(scope: RequestScope, cause: CauseKey, language?: Language): Promise<ExplainedCause> {
  const { query } = scope;
  const asked = parseFilter(query);
  const context = denominatorOf(asked);
  const traceId = query.get("trace");
  const [traces, trace] = await Promise.all([
    countTraces(scope, { ...context, cause: [cause] }),
    traceId ? getTrace(scope, traceId) : null,
  ]);
  const call = evidenceSpan(trace?.spans ?? [], cause, query.get("span"));
  const origin = trace && call ? { traceId: trace.traceId, spanId: call.span.spanId } : undefined;
  const filter = { ...context, ...endingsOf(cause, asked, call) };
  const fitted = await loadFit(scope, cause, filter, origin);
  const seen = trace && call ? stackInTrace(trace, call.span.spanId) : await seenStack(scope, filter, fitted);
  const chosen = { api: query.get("api"), framework: query.get("framework"), language };
  return { traces, trace, call, origin, fitted, stack: stackFor(chosen, seen, fitted?.runs?.framework) };
}
