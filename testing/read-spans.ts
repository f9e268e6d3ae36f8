import type { Attributes, OtlpLog, OtlpSpan } from "@/lib/otlp/types";
import { deriveTrace } from "@/lib/spans/derive-trace";
import { readLog } from "@/lib/spans/read-log";
import { readSpan } from "@/lib/spans/read-span";
import type { ContentPolicy, DerivedSpan, StoredLog, StoredSpan } from "@/lib/spans/types";

export const CAPTURE_OFF: ContentPolicy = { captureContent: false, keptAttributes: [], hashKey: "test" };
export const CAPTURE_ON: ContentPolicy = { ...CAPTURE_OFF, captureContent: true };

export interface SpanSketch extends Partial<Omit<OtlpSpan, "scope">> {
  scope?: string;
  /** Start and end, in seconds. */
  at?: [number, number];
}

/** A child of the span `root`, unless the sketch says otherwise. */
export function otlpSpan(spanId: string, attributes: Attributes = {}, sketch: SpanSketch = {}): OtlpSpan {
  const { at = [1, 2], scope = "test", ...rest } = sketch;
  return {
    traceId: "1".repeat(32),
    spanId,
    parentSpanId: spanId === "root" ? null : "root",
    name: spanId,
    kind: 1,
    startUs: at[0] * 1e6,
    endUs: at[1] * 1e6,
    endNanos: 0,
    statusCode: 0,
    statusMessage: "",
    attributes,
    droppedAttributes: 0,
    events: [],
    scope: { name: scope, version: "" },
    resource: {},
    ...rest,
  };
}

export function chat(finish: string | undefined, attributes: Attributes = {}): Attributes {
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o",
    ...(finish && { "gen_ai.response.finish_reasons": [finish] }),
    ...attributes,
  };
}

/** Passes through JSON, as what is stored does. */
export function storedSpan(span: OtlpSpan, policy = CAPTURE_OFF): StoredSpan {
  const { spanId, parentSpanId, startUs, endUs } = span;
  const reading = JSON.parse(JSON.stringify(readSpan(span, policy)));
  return { ...reading, spanId, parentSpanId, startUs, endUs, errored: span.statusCode === 2 };
}

/** A long trace's spans are derived again and again, so deriving must never change them. */
function frozen<Value>(value: Value): Value {
  if (typeof value === "object" && value) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

export function derive(spans: OtlpSpan[], logs: OtlpLog[] = [], policy = CAPTURE_OFF): DerivedSpan[] {
  const storedLogs = logs.flatMap((log): StoredLog[] => {
    const reading = readLog(log, policy);
    return reading ? [{ ...reading, spanId: log.spanId, timeUs: log.timeUs }] : [];
  });
  return deriveTrace(
    ...frozen<Parameters<typeof deriveTrace>>([spans.map((span) => storedSpan(span, policy)), storedLogs]),
  );
}

export function deriveById(spans: OtlpSpan[], logs: OtlpLog[] = [], policy = CAPTURE_OFF): Record<string, DerivedSpan> {
  return Object.fromEntries(derive(spans, logs, policy).map((derived) => [derived.span.spanId, derived]));
}

/** The part of a span's sketch that says it ended in an exception. */
export function threw(type: string, message = "SECRET"): Pick<OtlpSpan, "statusCode" | "statusMessage" | "events"> {
  const attributes = { "exception.type": type, "exception.message": message };
  return { statusCode: 2, statusMessage: message, events: [{ name: "exception", timeUs: 0, attributes }] };
}
