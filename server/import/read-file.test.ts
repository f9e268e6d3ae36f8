import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decodeSpans } from "@/lib/otlp/decode";
import { messageType } from "@/lib/otlp/schema";
import { call, otlpJson, span } from "@/testing/spans";
import { jaegerFile, langfuseFile, SAMPLE_START_MS } from "@/testing/trace-files";
import { readFile } from "./read-file";

const root = span({ traceId: `00${"fb".repeat(15)}` });
const text = otlpJson([root, call({ parent: root, finish: "length" })]);
const expected = decodeSpans(JSON.parse(text)).records;

async function read(content, maxBytes = Number.POSITIVE_INFINITY) {
  const bytes = Buffer.from(
    typeof content === "string" || Buffer.isBuffer(content) ? content : JSON.stringify(content),
  );
  const chunks = Array.from({ length: Math.ceil(bytes.length / 3) }, (_, at) => bytes.subarray(at * 3, at * 3 + 3));
  const limits = { oldestUs: 0, newestUs: Number.MAX_SAFE_INTEGER };
  const parts = await Readable.from(readFile(Readable.from(chunks), limits, maxBytes)).toArray();
  const all = (key) => parts.flatMap((part) => part[key] ?? []);
  return { spans: all("spans"), logs: all("logs"), problems: all("problem"), metrics: all("metrics").length };
}

const base64 = text.replaceAll(/(?<=Id":")\w+/g, (hex) => Buffer.from(hex, "hex").toString("base64"));
const encode = (name, request) => Buffer.from(messageType(name).encode(messageType(name).fromObject(request)).finish());
const protobuf = encode("TraceRequest", JSON.parse(base64));

function framed(message) {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(message.length);
  return Buffer.concat([length, message]);
}

test.each([
  ["base64 ids", base64],
  ["ids without their leading zeros", text.replaceAll('"00fb', '"fb')],
  [
    "snake case",
    base64.replaceAll(/"\w+":/g, (key) => key.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)),
  ],
  ["the older keys", text.replaceAll('"scope', '"instrumentationLibrary')],
  ["Tempo's batches", base64.replace("resourceSpans", "batches")],
  ["a reply of Tempo's second API", `{"trace":${base64},"metrics":{}}`],
  ["a reply of Jaeger's third API", `{"result":${text}}`],
  ["times as bare numbers", text.replaceAll(/(?<=Nano":)"(\d+)"/g, "$1")],
  ["blank lines first", `\n\n\n\n\n${text}`],
  ["UTF-16", Buffer.from(`\uFEFF${text}\r\n`, "utf16le")],
  ["gzip in two members", Buffer.concat([gzipSync(text.slice(0, 99)), gzipSync(text.slice(99))])],
  ["protobuf", protobuf],
  ["gzipped protobuf", gzipSync(protobuf)],
])("%s", async (_, content) => {
  expect(await read(content)).toMatchObject({ spans: expected, problems: [] });
});

test("a Collector's protobuf file holds requests of both signals, and may stop in one", async () => {
  const [{ traceId, spanId }] = JSON.parse(base64).resourceSpans[0].scopeSpans[0].spans;
  const logRecords = [{ timeUnixNano: "1", traceId, spanId, eventName: "gen_ai.choice" }];
  const logs = encode("LogsRequest", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
  expect(await read(Buffer.concat([protobuf, logs, protobuf, protobuf].map(framed)).subarray(0, -9))).toMatchObject({
    spans: [...expected, ...expected],
    logs: [{ eventName: "gen_ai.choice", spanId: root.spanId }],
    problems: ["is not valid OTLP protobuf: it ends in the middle of a request"],
  });
});

test("bare 64-bit numbers keep every digit", async () => {
  const { spans } = await read(
    text.replace(/(?<=endTimeUnixNano":)"\d+"/, "1900000000123456789").replace('"900"', "9007199254740993"),
  );
  expect(spans[0]).toMatchObject({ endUs: 1900000000123456, endNanos: 789 });
  expect(spans[1].attributes["gen_ai.usage.input_tokens"]).toBe("9007199254740993");
});

test("metrics and empty requests are no problem", async () => {
  const lines = `{"resourceMetrics":[{}]}\n{}\n${text}`;
  expect(await read(lines)).toMatchObject({ spans: expected, problems: [], metrics: 1 });
});

test("Jaeger's tags become a span's own fields", async () => {
  const { spans } = await read(jaegerFile());
  expect(spans).toMatchObject([
    { traceId: `${"0".repeat(17)}abc4567890123ef`, parentSpanId: null, kind: 2, resource: { "service.name": "shop" } },
    { parentSpanId: "00000000000000a1", startUs: SAMPLE_START_MS * 1000 + 0xb2, statusCode: 0 },
    { statusCode: 2, statusMessage: expect.stringContaining("Too many") },
  ]);
  expect(spans[1].endUs - spans[1].startUs).toBe(1_500_000);
});

test("Langfuse's observations are the same spans in each of its shapes", async () => {
  const { trace, observations } = langfuseFile();
  const outline = async (content) =>
    (await read(content)).spans.map(({ traceId, spanId, parentSpanId, startUs }) => [
      traceId,
      spanId,
      parentSpanId,
      startUs,
    ]);
  const downloaded = await outline({ trace, observations });
  expect(downloaded[1].slice(2)).toEqual([downloaded[0][1], (SAMPLE_START_MS + 1000) * 1000]);
  const inSnakeCase = JSON.stringify(observations)
    .replaceAll(/"\w+":/g, (key) => key.replaceAll(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`))
    .replaceAll(/T([\d:.]+)Z/g, " $1000");
  for (const shape of [{ ...trace, observations }, { data: observations }, observations, inSnakeCase])
    expect(await outline(shape)).toEqual(downloaded);
});

const zipkin = { traceId: "a1", id: "a1", timestamp: 1 };

test.each([
  ["Zipkin", [[zipkin, zipkin]]],
  ["LangSmith", { id: "1", run_type: "llm" }],
  ["console exporter", { name: "chat", context: { trace_id: "0x1", span_id: "0x2" } }],
  ["without their observations", { data: [{ id: "1", timestamp: "", sessionId: null, observations: ["2"] }] }],
  ["lastword restore", gzipSync('{"migrations":[],"tables":[]}\n1\tdefault\n')],
  ["ZIP archive", "PK\x03\x04\x14\x00"],
  ["zstd", Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0])],
  ["byte-order mark", Buffer.from(text, "utf16le")],
  ["not OTLP, Jaeger, Tempo or Langfuse", { hello: 1 }],
  ["resourceSpans is an array", { resourceSpans: 1 }],
  ["nested too deeply", `{"resource_spans":${"[".repeat(20_000)}${"]".repeat(20_000)}}`],
  ["unexpected end of file", gzipSync(text).subarray(0, 50)],
  ["is empty", " \r\n[]"],
])("says once: %s", async (words, content) => {
  expect(await read(content)).toMatchObject({ spans: [], problems: [expect.stringContaining(words)] });
});

test("the limit holds for what a file unpacks to", async () => {
  const { problems } = await read(gzipSync(" ".repeat(100_000)), 50_000);
  expect(problems).toEqual([expect.stringContaining("is larger than")]);
});
