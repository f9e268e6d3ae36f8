import { LRUCache } from "lru-cache";
import type { QueryScope } from "@/db/core/scope";
import { getTrace, traceVersion } from "@/db/traces/trace-detail";
import { CAUSE_GUIDES } from "@/lib/causes";
import type { TraceFilter } from "@/lib/model/filter";
import { spanLinks, traceLinks } from "@/lib/model/link-templates";
import { causeHref, sessionHref } from "@/lib/model/links";
import { isRunning } from "@/lib/model/runs";
import { DEFAULT_RANGE, rangeHolding } from "@/lib/model/time-range";
import type { DetailSpan, TraceDetail } from "@/lib/model/types";
import { CAUSE_MARKS } from "@/lib/outcome/names";
import { isControlFlow, SIGNALS } from "@/lib/outcome/signals";
import { senderProfile } from "@/lib/spans/coverage";
import { openingSpan } from "@/lib/traces/choose-span";
import { endingFix } from "@/lib/traces/ending-fix";
import type { RunView, SpanView, TraceView } from "@/lib/traces/view-types";
import { waterfallRows } from "@/lib/traces/waterfall";

const LONG_TRACE_SPANS = 500;

/** Stepping through a long trace would otherwise read and derive all of it for every span. */
const longTraces = new LRUCache<string, { trace: TraceDetail; version: string | null }>({
  max: 2,
  ttl: 30_000,
  ttlAutopurge: true,
});

function cacheKey({ project }: QueryScope, traceId: string): string {
  return `${project.id}/${traceId.toLowerCase()}`;
}

async function readTrace(scope: QueryScope, traceId: string): Promise<TraceDetail | null> {
  const version = await traceVersion(scope, traceId);
  const trace = await getTrace(scope, traceId);
  if (trace && trace.spans.length >= LONG_TRACE_SPANS) longTraces.set(cacheKey(scope, traceId), { trace, version });
  else longTraces.delete(cacheKey(scope, traceId));
  return trace;
}

function findSpan(trace: TraceDetail | null | undefined, spanId: string | null): DetailSpan | undefined {
  return trace?.spans.find(({ span }) => span.spanId === spanId?.toLowerCase());
}

function toSpanView({ project }: QueryScope, trace: TraceDetail, detail: DetailSpan): SpanView {
  const { resourceIndex, ...span } = detail;
  const keys = new Set([
    ...(span.cause ? [span.cause] : []),
    ...CAUSE_MARKS.filter((mark) => span.marks.includes(mark)),
  ]);
  const causes = [...keys].map((key) => ({ key, title: CAUSE_GUIDES[key].title, summary: CAUSE_GUIDES[key].summary }));
  const { signal } = span.span.facts;
  const controlFlow = signal && isControlFlow(signal) ? SIGNALS[signal].why : null;
  return {
    ...span,
    traceStartMs: +trace.startTime,
    causes,
    controlFlow,
    senderName: senderProfile(span.sender).name,
    resource: trace.resources[resourceIndex] ?? {},
    links: spanLinks(project.linkTemplates, trace, detail),
  };
}

function toRunView({ project, now }: QueryScope, { traceId, startTime, spans, marks }: TraceDetail): RunView | null {
  const deciding = spans.find(({ decides }) => decides);
  if (!deciding?.decides) return null;
  const { ending, why } = deciding.decides;
  const { spanId } = deciding.span;
  const fix = endingFix(ending, marks, { outcomes: deciding.marks, cause: deciding.cause });
  const span = fix === deciding.cause ? spanId : null;
  const time = rangeHolding({ range: DEFAULT_RANGE }, startTime, now);
  const fixHref = fix ? causeHref(project.slug, fix, { time }, { trace: traceId, span }) : null;
  return { ending, why, spanId, errorKind: deciding.outcome.error_kind ?? null, fixHref };
}

/** Opens on `spanId`, else as `openingSpan` says. Always read afresh. */
export async function loadTraceView(
  scope: QueryScope,
  traceId: string,
  filter: TraceFilter,
  spanId: string | null,
): Promise<TraceView | null> {
  const trace = await readTrace(scope, traceId);
  const opening = trace && (findSpan(trace, spanId) ?? openingSpan(trace, filter));
  if (!trace || !opening) return null;
  const { spans, resources: _, startTime, ...summary } = trace;
  const session = [opening, ...spans].find(({ dimensions }) => dimensions.session)?.dimensions.session;
  const running = isRunning(trace, scope.now);
  return {
    ...summary,
    startMs: +startTime,
    running,
    run: toRunView(scope, trace),
    sessionHref: session ? sessionHref(scope.project.slug, session, trace.traceId) : null,
    links: traceLinks(scope.project.linkTemplates, trace),
    rows: waterfallRows(spans, running),
    opening: toSpanView(scope, trace, opening),
  };
}

export async function loadSpanView(scope: QueryScope, traceId: string, spanId: string): Promise<SpanView | null> {
  const cached = longTraces.get(cacheKey(scope, traceId));
  // Any copy of the app may have deleted the trace or erased its content.
  const isCurrent = cached && findSpan(cached.trace, spanId) && cached.version === (await traceVersion(scope, traceId));
  const trace = isCurrent ? cached.trace : await readTrace(scope, traceId);
  const span = findSpan(trace, spanId);
  return trace && span ? toSpanView(scope, trace, span) : null;
}
