import { type DemoAttributes, type DemoSpan, type DemoTrace, SPAN_KIND } from "./recorder";

const STATUS_ERROR = 2;

function anyValue(value: NonNullable<DemoAttributes[string]>): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
}

function keyValues(attributes: DemoAttributes): object[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined ? [] : [{ key, value: anyValue(value) }],
  );
}

function nanos(ms: number): string {
  return `${Math.round(ms * 1000)}000`;
}

function encodeSpan(traceId: string, { error, ...span }: DemoSpan): object {
  const exception = error && { "exception.type": error.type, "exception.message": error.message };
  return {
    traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    kind: SPAN_KIND[span.kind],
    startTimeUnixNano: nanos(span.startMs),
    endTimeUnixNano: nanos(span.endMs),
    attributes: keyValues(span.attributes),
    status: error && { code: STATUS_ERROR, message: error.message },
    events: exception && [{ name: "exception", timeUnixNano: nanos(span.endMs), attributes: keyValues(exception) }],
  };
}

/** The body of an OTLP/JSON trace export. */
export function exportRequest(traces: DemoTrace[]): Uint8Array {
  const resourceSpans = traces.map(({ traceId, resource, spans }) => ({
    resource: { attributes: keyValues(resource) },
    scopeSpans: spans.map((span) => ({ scope: { name: span.scope }, spans: [encodeSpan(traceId, span)] })),
  }));
  return new TextEncoder().encode(JSON.stringify({ resourceSpans }));
}
