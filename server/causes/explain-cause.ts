import { countTraces } from "@/db/counts/trace-counts";
import { getTrace } from "@/db/traces/trace-detail";
import type { Api } from "@/lib/causes/apis";
import { apiFor, endingsOf, evidenceSpan } from "@/lib/causes/evidence";
import { type FittedCause, typicalCall } from "@/lib/causes/fit/fitted-cause";
import { type Framework, frameworkFor } from "@/lib/causes/frameworks";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import type { DetailSpan, TraceCounts, TraceDetail } from "@/lib/model/types";
import type { CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "../access/request-scope";
import { loadFit, type Origin } from "./load-fit";

export interface ExplainedCause {
  /** Those with the cause. */
  traces: TraceCounts;
  /** The trace that the query names, and its span with the cause. */
  trace: TraceDetail | null;
  call?: DetailSpan;
  origin?: Origin;
  fitted?: FittedCause;
  api: Api;
  framework?: Framework;
}

/** Fits a cause's fix to the query's filter, or to its `trace` and `span`. Its `api` and `framework` overrule those seen. */
export async function explainCause(scope: RequestScope, cause: CauseKey): Promise<ExplainedCause> {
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
  const fitted = await loadFit(scope, cause, { ...context, ...endingsOf(cause, asked, call) }, origin);
  const providers = [...context.provider, ...traces.facets.provider.map(({ value }) => value)];
  const api = apiFor({ chosen: query.get("api"), call, fitted: fitted && typicalCall(fitted), providers });
  const framework = frameworkFor(query.get("framework"), fitted?.runs?.framework);
  return { traces, trace, call, origin, fitted, api, framework };
}
