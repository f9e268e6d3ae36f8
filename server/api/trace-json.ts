import { z } from "zod";
import { fromKeys } from "@/lib/base/tables";
import { CONTEXT_KEYS, dimensionOf, IMPACTS } from "@/lib/model/dimensions";
import { isRunning } from "@/lib/model/runs";
import type { DetailSpan, TraceDetail, TraceSummary } from "@/lib/model/types";
import { RUN_ENDINGS } from "@/lib/outcome/endings";
import { BLOCK_SOURCES, CAUSE_KEYS, CHIPS, ERROR_KINDS, FINISHES, MARKS, MISHANDLING_MARKS } from "@/lib/outcome/names";

const text = z.string().nullable();
const count = z.number().nullable();
const flag = z.literal(true);
const attributes = z.record(z.string(), z.unknown());
const chipsAndMarks = { chips: z.array(z.enum(CHIPS)), marks: z.array(z.enum(MARKS)) };

export const traceJson = z
  .object({
    trace_id: z.string(),
    name: z.string(),
    service: text,
    start_time: z.iso.datetime(),
    duration_ms: z.number(),
    span_count: z.int(),
    call_count: z.int(),
    input_tokens: count,
    output_tokens: count,
    ...chipsAndMarks,
    ending: z.enum(RUN_ENDINGS).nullable().describe("By the spans received so far. Null for a trace that is no run"),
    running: z.boolean().describe("The run is not finished, so its ending may move and it is in no count of runs"),
    deciding_span_id: text.describe("The span that decided the ending"),
    errored: z.boolean().describe("Some span has an error status, whether or not a mark explains it"),
  })
  .meta({ id: "Trace" });

const outcomeJson = z
  .object({
    finish_normalized: z.enum(FINISHES),
    finish_raw: z.string(),
    truncated: flag,
    blocked: flag,
    block_source: z.enum(BLOCK_SOURCES),
    refusal: flag,
    empty_response: flag,
    finish_missing: flag,
    incomplete: flag,
    finish_error: flag,
    error_kind: z.enum(ERROR_KINDS),
    error_class: z.string(),
    provider_code: z.string(),
    http_status: z.int(),
    retryable: flag,
    retry_after_ms: z.int(),
    attempt: z.int(),
  })
  .partial();

const messages = z.array(
  z.object({
    role: z.string(),
    parts: z.array(z.object({ type: z.string(), text: z.string(), name: z.string().optional() })),
  }),
);

const spanJson = z
  .object({
    span_id: z.string(),
    parent_span_id: text,
    name: z.string(),
    start_time: z.iso.datetime(),
    duration_ms: z.number(),
    errored: z.boolean(),
    is_call: z.boolean(),
    counted_in: z
      .object({ trace_id: z.string(), span_id: z.string() })
      .nullable()
      .describe("The call in another trace that this span repeats"),
    model: text,
    provider: text,
    sender: text,
    ...chipsAndMarks,
    cause: z.enum(CAUSE_KEYS).nullable(),
    outcome: outcomeJson,
    reasons: z.array(
      z.object({ subject: z.string(), attribute: z.string(), value: z.string().optional(), rule: z.string() }),
    ),
    impact: z.enum(IMPACTS).nullable(),
    mishandlings: z.array(z.object({ mark: z.enum(MISHANDLING_MARKS), other_span_id: z.string() })),
    input_tokens: count,
    output_tokens: count,
    cache_read_tokens: count,
    cache_write_tokens: count,
    reasoning_tokens: count,
    max_tokens: count,
    streaming: z.boolean().nullable(),
    time_to_first_token_ms: count,
    tools: z.array(z.string()),
    ...fromKeys(CONTEXT_KEYS, () => text),
    weight: z.number().describe("How many spans it stands for. 1 unless it was sampled"),
    attributes,
    resource: attributes,
    content: z
      .object({ input: messages, output: messages, error_message: text, capped: z.boolean() })
      .optional()
      .describe("Only for spans received with content capture on"),
  })
  .meta({ id: "Span" });

export const traceDetailJson = traceJson.extend({ ending_reason: text, spans: z.array(spanJson) });

export function toTraceJson(trace: TraceSummary): z.infer<typeof traceJson> {
  return {
    trace_id: trace.traceId,
    name: trace.name,
    service: trace.service,
    start_time: trace.startTime.toISOString(),
    duration_ms: trace.durationMs,
    span_count: trace.spanCount,
    call_count: trace.callCount,
    input_tokens: trace.inputTokens,
    output_tokens: trace.outputTokens,
    chips: trace.chips,
    marks: trace.marks,
    ending: trace.ending,
    running: isRunning(trace, new Date()),
    deciding_span_id: trace.decidingSpanId,
    errored: trace.errored,
  };
}

function toSpanJson(derived: DetailSpan, trace: TraceDetail): z.infer<typeof spanJson> {
  const { span, usage, content, countedIn } = derived;
  return {
    span_id: span.spanId,
    parent_span_id: span.parentSpanId,
    name: span.name,
    start_time: new Date(Math.floor(span.startUs / 1000)).toISOString(),
    duration_ms: (span.endUs - span.startUs) / 1000,
    errored: span.errored,
    is_call: derived.role === "call",
    counted_in: countedIn ? { trace_id: countedIn.traceId, span_id: countedIn.spanId } : null,
    model: derived.model ?? null,
    provider: derived.provider ?? null,
    sender: derived.sender ?? null,
    chips: derived.chips,
    marks: derived.marks,
    cause: derived.cause,
    outcome: derived.outcome,
    reasons: derived.reasons,
    impact: derived.impact ?? null,
    mishandlings: derived.mishandlings.map(({ mark, otherSpanId }) => ({ mark, other_span_id: otherSpanId })),
    input_tokens: usage.input ?? null,
    output_tokens: usage.output ?? null,
    cache_read_tokens: usage.cacheRead ?? null,
    cache_write_tokens: usage.cacheWrite ?? null,
    reasoning_tokens: usage.reasoning ?? null,
    max_tokens: derived.maxTokens ?? null,
    streaming: derived.streaming ?? null,
    time_to_first_token_ms: derived.timeToFirstTokenMs ?? null,
    tools: derived.tools,
    ...fromKeys(CONTEXT_KEYS, (key) => dimensionOf(derived, key)),
    weight: derived.dimensions.weight ?? 1,
    attributes: span.attributes,
    resource: trace.resources[derived.resourceIndex] ?? {},
    content: content && {
      input: content.input,
      output: content.output,
      error_message: content.errorMessage ?? null,
      capped: content.capped ?? false,
    },
  };
}

export function toTraceDetailJson(trace: TraceDetail): z.infer<typeof traceDetailJson> {
  return {
    ...toTraceJson(trace),
    ending_reason: trace.spans.find(({ decides }) => decides)?.decides?.why ?? null,
    spans: trace.spans.map((span) => toSpanJson(span, trace)),
  };
}
