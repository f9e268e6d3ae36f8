import { randomBytes } from "node:crypto";

type Value = string | number | boolean | string[];
export type TestAttributes = Record<string, Value>;

/** A span in few words. Whatever is left out gets a plain default. */
export interface TestSpan {
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  name: string;
  /** As in OTLP. */
  kind?: number;
  /** Milliseconds since the epoch. */
  start: number;
  durationMs: number;
  failed?: boolean;
  attributes: TestAttributes;
  resource: TestAttributes;
  /** The name of the instrumentation. */
  scope?: string;
  traceState?: string;
}

/** A span that began a minute ago in a trace of its own, or with its `parent` and in that one's trace. */
export function span({ parent, ...given }: Partial<TestSpan> & { parent?: TestSpan } = {}): TestSpan {
  return {
    traceId: parent?.traceId ?? randomBytes(16).toString("hex"),
    spanId: randomBytes(8).toString("hex"),
    parentSpanId: parent?.spanId,
    name: "handle request",
    start: parent?.start ?? Date.now() - 60_000,
    durationMs: parent?.durationMs ?? 1200,
    attributes: {},
    resource: parent?.resource ?? { "service.name": "checkout" },
    ...given,
  };
}

/** A model call by the OpenTelemetry GenAI conventions. With finish "length" it used all of its 256 tokens. */
export function call(options: Parameters<typeof span>[0] & { finish?: string; model?: string } = {}): TestSpan {
  const { finish = "stop", model = "gpt-4o", attributes, ...given } = options;
  return span({
    name: `chat ${model}`,
    ...given,
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": model,
      "gen_ai.request.max_tokens": 256,
      "gen_ai.usage.input_tokens": 900,
      "gen_ai.usage.output_tokens": finish === "length" ? 256 : 80,
      ...(!given.failed && { "gen_ai.response.finish_reasons": [finish] }),
      ...attributes,
    },
  });
}

/** The body of an OTLP/JSON export request. */
export function otlpJson(spans: TestSpan[]): string {
  const resourceSpans = spans.map((one) => ({
    resource: { attributes: keyValues(one.resource) },
    scopeSpans: [
      {
        scope: { name: one.scope ?? "e2e" },
        spans: [
          {
            traceId: one.traceId,
            spanId: one.spanId,
            parentSpanId: one.parentSpanId,
            traceState: one.traceState,
            name: one.name,
            kind: one.kind,
            startTimeUnixNano: `${Math.round(one.start)}000000`,
            endTimeUnixNano: `${Math.round(one.start + one.durationMs)}000000`,
            status: { code: one.failed ? 2 : 0 },
            attributes: keyValues(one.attributes),
          },
        ],
      },
    ],
  }));
  return JSON.stringify({ resourceSpans });
}

export function keyValues(attributes: TestAttributes): object[] {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));
}

function anyValue(value: Value): object {
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  return Number.isInteger(value) ? { intValue: String(value) } : { doubleValue: value };
}
