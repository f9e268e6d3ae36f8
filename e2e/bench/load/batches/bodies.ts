import { randomBytes } from "node:crypto";
import { encodeMessage, keyValues, type TemplateValues } from "../../scale/span-template";
import { SPANS_PER_BATCH } from "../../scale/traffic";

export type Format = "protobuf" | "json";

const WORDS = "the order was sent to a warehouse and its parcel has not yet left so please tell me why".split(" ");

function prose(length: number): string {
  let text = "";
  while (text.length < length) text += `${WORDS[Math.floor(Math.random() * WORDS.length)]} `;
  return text;
}

/** A call of 200 kB, by the GenAI conventions. */
export function longPrompt(): TemplateValues {
  const turns = Array.from({ length: 20 }, (_, turn) => ({
    role: turn % 2 ? "assistant" : "user",
    parts: [{ type: "text", content: prose(10_000) }],
  }));
  return {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": "gpt-4o",
    "gen_ai.response.finish_reasons": ["stop"],
    "gen_ai.input.messages": JSON.stringify(turns),
  };
}

/** An OpenInference call whose 500 messages are flattened into attributes. */
export function flattenedMessages(): TemplateValues {
  const attributes: TemplateValues = { "openinference.span.kind": "LLM", "llm.model_name": "gpt-4o" };
  for (let turn = 0; turn < 500; turn++) {
    attributes[`llm.input_messages.${turn}.message.role`] = turn % 2 ? "assistant" : "user";
    attributes[`llm.input_messages.${turn}.message.content`] = prose(8);
  }
  return attributes;
}

function ids(format: Format): object {
  const id = (bytes: number): Buffer | string =>
    format === "json" ? randomBytes(bytes).toString("hex") : randomBytes(bytes);
  return { traceId: id(16), spanId: id(8), parentSpanId: id(8) };
}

function encoded(format: Format, type: string, request: object): Buffer {
  return format === "json" ? Buffer.from(JSON.stringify(request)) : encodeMessage(type, request);
}

/** An exporter's default batch, each span in a trace of its own. */
export function spanBatch(format: Format, values: TemplateValues, count = SPANS_PER_BATCH): Buffer {
  const [attributes, time] = [keyValues(values), `${Date.now() - 60_000}000000`];
  const spans = Array.from({ length: count }, () => ({
    ...ids(format),
    name: "chat",
    startTimeUnixNano: time,
    endTimeUnixNano: time,
    attributes,
  }));
  const resource = { attributes: keyValues({ "service.name": "assistant" }) };
  return encoded(format, "TraceRequest", { resourceSpans: [{ resource, scopeSpans: [{ scope: {}, spans }] }] });
}

export function logBatch(values: TemplateValues): Buffer {
  const record = { eventName: "gen_ai.client.inference.operation.details", attributes: keyValues(values) };
  const logRecords = Array.from({ length: SPANS_PER_BATCH }, () => ({ ...ids("protobuf"), ...record }));
  return encodeMessage("LogsRequest", { resourceLogs: [{ scopeLogs: [{ scope: {}, logRecords }] }] });
}

/** Twelve spans whose values are 5.9 million empty objects in all, which is 20 kB once gzipped. */
export function emptyObjects(): Buffer {
  const value = `{"arrayValue":{"values":[${"{},".repeat(490_000)}{}]}}`;
  const span = (): string =>
    JSON.stringify({
      ...ids("json"),
      startTimeUnixNano: `${Date.now()}000000`,
      attributes: [{ key: "k", value: 0 }],
    }).replace('"value":0', `"value":${value}`);
  return Buffer.from(`{"resourceSpans":[{"scopeSpans":[{"spans":[${Array.from({ length: 12 }, span)}]}]}]}`);
}
