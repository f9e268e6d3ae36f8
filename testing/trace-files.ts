import type { TestAttributes } from "./spans";

/** In every prompt, answer and error of these files. */
export const SECRET = "quince-marmalade";

export const SAMPLE_START_MS = Date.UTC(2023, 4, 17, 9, 30);

const tags = (attributes: TestAttributes): object[] =>
  Object.entries(attributes).map(([key, value]) => ({
    key,
    type: typeof value === "number" ? "int64" : typeof value === "boolean" ? "bool" : "string",
    value,
  }));

/** A download from Jaeger, with a 64-bit trace id: a request with a truncated call and a failed one. */
export function jaegerFile(): object {
  const traceID = "abc4567890123ef";
  const span = (spanID: string, operationName: string, attributes: TestAttributes, logs: object[] = []): object => ({
    traceID,
    spanID,
    operationName,
    references: spanID === "a1" ? [] : [{ refType: "CHILD_OF", traceID, spanID: "a1" }],
    startTime: SAMPLE_START_MS * 1000 + Number.parseInt(spanID, 16),
    duration: 1_500_000,
    tags: tags(attributes),
    logs,
    processID: "p1",
  });
  const chat = { "gen_ai.operation.name": "chat", "gen_ai.system": "openai", "gen_ai.prompt": `Tell of ${SECRET}` };
  const spans = [
    span("a1", "POST /ask", { "span.kind": "server" }, [{ timestamp: 1, fields: tags({ event: `Asked ${SECRET}` }) }]),
    span("b2", "chat gpt-4o", {
      ...chat,
      "gen_ai.request.model": "gpt-4o",
      "gen_ai.response.finish_reasons": '["length"]',
      "gen_ai.usage.input_tokens": 40,
      "gen_ai.usage.output_tokens": 16,
      "gen_ai.completion": SECRET,
    }),
    span("c3", "chat o3", {
      ...chat,
      "gen_ai.request.model": "o3",
      error: true,
      "error.type": "RateLimitError",
      "otel.status_description": `Too many for ${SECRET}`,
    }),
  ];
  return {
    data: [{ traceID, spans, processes: { p1: { serviceName: "shop", tags: tags({ "service.version": "7" }) } } }],
  };
}

/** A download from Langfuse, with ids that are not hex: a call that is truncated, a failed one, and one that came over OTLP. */
export function langfuseFile(): { trace: object; observations: object[] } {
  const traceId = "order-17";
  const at = (seconds: number): string => new Date(SAMPLE_START_MS + seconds * 1000).toISOString();
  const observation = (id: string, second: number, fields: object): object => ({
    id,
    traceId,
    type: "GENERATION",
    name: id,
    parentObservationId: "answer",
    startTime: at(second),
    endTime: at(second + 1),
    level: "DEFAULT",
    input: [{ role: "user", content: `Tell of ${SECRET} ${second}` }],
    ...fields,
  });
  const attributes = {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "claude-sonnet-4",
    "gen_ai.response.finish_reasons": '["refusal"]',
    "gen_ai.usage.input_tokens": "7",
    "app.question": SECRET,
  };
  const observations = [
    observation("answer", 0, { type: "SPAN", parentObservationId: null, endTime: at(9), output: SECRET }),
    observation("draft", 1, {
      model: "gpt-4o",
      output: { role: "assistant", content: SECRET },
      usageDetails: { input: 40, output: 16, total: 56 },
      metadata: {
        status: "incomplete",
        incomplete_details: { reason: "max_output_tokens" },
        pin: 48151623,
        [`on ${SECRET}`]: 1,
      },
    }),
    observation("check", 3, {
      model: "o3",
      level: "ERROR",
      statusMessage: `429 Rate limit reached for ${SECRET}`,
      usage: { input: 0, output: 0, total: 0 },
    }),
    observation("relay", 5, {
      metadata: JSON.stringify({ attributes, resourceAttributes: { "service.name": "shop" } }),
    }),
  ];
  return { trace: { id: traceId, timestamp: at(0), userId: "u-1", sessionId: "s-1", input: SECRET }, observations };
}
