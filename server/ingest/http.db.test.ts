import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect as connectHttp2 } from "node:http2";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import zlib, { gzipSync } from "node:zlib";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { afterAll, describe, expect, test } from "vitest";
import { connect } from "@/db/core/connect";
import { freePort } from "@/db/embedded/free-port";
import { listRejections } from "@/db/ingest/rejections";
import { getTrace } from "@/db/traces/trace-detail";
import { MAX_BODY_BYTES, MAX_RECORDS_PER_REQUEST } from "@/lib/otlp/limits";
import { messageType } from "@/lib/otlp/schema";
import { createTestIngest } from "@/testing/ingest";
import { call, otlpJson, span } from "@/testing/spans";
import { registry } from "../metrics/registry";
import { startGrpc } from "./grpc";
import { handleOtlpHttp } from "./http";
import { createIngest } from "./ingest";

const { db, ingest, logLines } = await createTestIngest();
const scope = { db, project: await ingest.project("default"), now: new Date() };

async function serve(target) {
  const server = createServer((sent, response) => handleOtlpHttp(target, sent, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  const grpc = await startGrpc(target, ["127.0.0.1"], 0);
  afterAll(() => Promise.all([server.close(), grpc.stop()]));
  return { url: `http://127.0.0.1:${server.address().port}/v1/traces`, grpcUrl: `http://127.0.0.1:${grpc.port}`, grpc };
}

const { url, grpcUrl, grpc } = await serve(ingest);
const awayDb = connect(`postgres://nobody@127.0.0.1:${await freePort()}/none`);
afterAll(() => awayDb.close());
const away = await serve(createIngest({ db: awayDb, log: ingest.log }));

const post = (body, headers = {}, to = url) =>
  fetch(to, { method: "POST", body, duplex: "half", headers: { "content-type": "application/json", ...headers } });

async function exportCalls(exporter, count = 1, attributes = {}) {
  const memory = new InMemorySpanExporter();
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(memory)] });
  const options = { attributes: call({ finish: "length", attributes }).attributes };
  for (let made = 0; made < count; made++) provider.getTracer("test").startSpan("chat", options).end();
  await provider.forceFlush();
  const spans = memory.getFinishedSpans();
  const result = await new Promise((resolve) => exporter.export(spans, resolve));
  await exporter.shutdown();
  return { traceId: spans.at(-1).spanContext().traceId, error: result.error };
}

describe.each(["none", "gzip"])("real exporters, compression %s", (compression) => {
  test.each([
    ["protobuf", () => new ProtobufExporter({ url, compression })],
    ["JSON", () => new JsonExporter({ url, compression })],
    ["gRPC", () => new GrpcExporter({ url: grpcUrl, compression })],
  ])("%s", async (_, exporter) => {
    const { traceId, error } = await exportCalls(exporter());
    expect(error).toBeUndefined();
    expect(await getTrace(scope, traceId)).toMatchObject({ chips: ["truncated"], outputTokens: 256 });
  });
});

test.each([
  ["protobuf", (options) => new ProtobufExporter({ url, ...options })],
  ["JSON, gzipped", (options) => new JsonExporter({ url, compression: "gzip", ...options })],
  ["gRPC", (options) => new GrpcExporter({ url: grpcUrl, ...options })],
])("an exporter's default batch of long prompts is stored whole: %s", { timeout: 120_000 }, async (_, exporter) => {
  const stored = async () => (await db.reader`select from spans`).length;
  const before = await stored();
  const prompt = { "gen_ai.prompt": "Some words. ".repeat(12_000) };
  const { error } = await exportCalls(exporter({ timeoutMillis: 100_000 }), 512, prompt);
  expect(error).toBeUndefined();
  expect(await stored()).toBe(before + 512);
});

test("success is an empty reply in the request's encoding", async () => {
  const json = await post("{}", { "content-type": "application/json; charset=utf-8" });
  expect([json.status, json.headers.get("content-type"), await json.text()]).toEqual([200, "application/json", "{}"]);
  const protobuf = await post("", { "content-type": "application/x-protobuf" });
  expect([protobuf.status, protobuf.headers.get("content-type"), await protobuf.text()]).toEqual([
    200,
    "application/x-protobuf",
    "",
  ]);
});

test("metrics are refused, and not counted among the refused exports", async () => {
  const counted = () => registry.getSingleMetricAsString("lastword_ingest_requests_total");
  const before = await counted();
  expect((await post("{}", {}, url.replace("traces", "metrics"))).status).toBe(404);
  expect(await counted()).toBe(before);
  await post("{");
  expect(await counted()).not.toBe(before);
});

test("a bad span is a partial success that names the reason, and its neighbour is kept", async () => {
  const kept = call();
  const response = await post(otlpJson([call({ start: Date.now() + 25 * 3_600_000 }), kept]));
  expect(await response.json()).toEqual({
    partialSuccess: { rejectedSpans: "1", errorMessage: expect.stringContaining("more than 24 hours ahead") },
  });
  expect(await getTrace(scope, kept.traceId)).not.toBeNull();
  expect(await listRejections(scope, { from: new Date(0), to: new Date() })).toMatchObject([
    { reason: "too_far_ahead", records: 1 },
  ]);
});

test("awkward text and numbers cost no span", async () => {
  const awkward = "a\0b\ud800'\"\\{,}";
  const sent = call({
    name: awkward,
    model: awkward,
    resource: { "service.name": awkward },
    attributes: {
      "user.id": awkward,
      [awkward]: 1,
      "gen_ai.usage.input_tokens": 2 ** 62,
      "gen_ai.response.time_to_first_chunk": 1e307,
    },
  });
  expect(await (await post(otlpJson([sent]))).json()).toEqual({});
  expect(await getTrace(scope, sent.traceId)).toMatchObject({ callCount: 1, inputTokens: null });
});

test("snake_case keys get a warning rather than silence", async () => {
  const { partialSuccess } = await (await post('{"resource_spans":[]}')).json();
  expect(partialSuccess).toEqual({ rejectedSpans: "0", errorMessage: expect.stringContaining("lowerCamelCase") });
});

test("the header chooses the project, and the same trace id in two never mixes", async () => {
  const root = span();
  await post(otlpJson([root]));
  await post(otlpJson([call({ parent: root })]), { "x-lastword-project": "other" });
  expect(await getTrace(scope, root.traceId)).toMatchObject({ spanCount: 1, callCount: 0 });
  expect(await getTrace({ ...scope, project: await ingest.project("other") }, root.traceId)).toMatchObject({
    spanCount: 1,
    callCount: 1,
  });
});

function tooMany(kind, key) {
  return `{"resource${kind}":[{"scope${kind}":[{"${key}":[${"{},".repeat(MAX_RECORDS_PER_REQUEST)}{}]}]}]}`;
}

test.each([
  ["broken JSON", 400, /not valid OTLP\/JSON/, () => post('{"resourceSpans":[')],
  ["the wrong shape", 400, /resourceSpans is an array/, () => post('{"resourceSpans":{}}')],
  ["broken gzip", 400, /inflated/, () => post("{}", { "content-encoding": "gzip" })],
  ["a bad project", 400, /x-lastword-project/, () => post("{}", { "x-lastword-project": "No Such" })],
  ["another type", 415, /Content-Type must be/, () => post("{}", { "content-type": "text/plain" })],
  ["another compression", 415, /Content-Encoding must be/, () => post("{}", { "content-encoding": "br" })],
  ["a GET", 405, /POST/, () => fetch(url)],
  ["metrics", 404, /OTEL_METRICS_EXPORTER=none/, () => post("{}", {}, url.replace("traces", "metrics"))],
  ["too many spans", 413, /250,000 records.*OTEL_BSP_MAX_EXPORT_BATCH_SIZE/, () => post(tooMany("Spans", "spans"))],
  [
    "too many log records",
    413,
    /OTEL_BLRP_MAX_EXPORT_BATCH_SIZE/,
    () => post(tooMany("Logs", "logRecords"), {}, url.replace("traces", "logs")),
  ],
])("%s is refused with the cause", async (_, status, message, send) => {
  const response = await send();
  expect(response.status).toBe(status);
  expect((await response.json()).message).toMatch(message);
});

const rawPost = (headers, length) =>
  `POST /v1/traces HTTP/1.1\r\nHost: a\r\nConnection: close\r\n${headers}Content-Length: ${length}\r\n\r\n`;
const AS_JSON = "Content-Type: application/json\r\n";

test.each([
  ["", /^HTTP\/1.1 415 .*Content-Type must be/s],
  [AS_JSON, /^HTTP\/1.1 400 .*must be an object/s],
  [`${AS_JSON}Content-Encoding: gzip\r\n`, /^HTTP\/1.1 400 .*must be an object/s],
])(
  "a refusal reaches a sender that is still writing, on a connection that is not kept alive: %j",
  async (headers, answer) => {
    const zeros = Buffer.alloc(32 * 1024 * 1024);
    const body = headers.includes("gzip") ? gzipSync(zeros, { level: 0 }) : zeros;
    const socket = createConnection(Number(new URL(url).port), "127.0.0.1").pause();
    socket.write(rawPost(headers, body.length));
    await new Promise((written, failed) => socket.on("error", failed).write(body, written));
    expect(await text(socket)).toMatch(answer);
  },
);

test("a body that is announced past the limit is refused unread, with the sender's setting", async () => {
  const headers = { "content-type": "application/json", "content-length": MAX_BODY_BYTES + 1 };
  const sending = request(url, { method: "POST", headers }).on("error", () => {});
  sending.write("{");
  const [response] = await once(sending, "response");
  expect(response.statusCode).toBe(413);
  expect(await text(response)).toMatch(/512 MiB.*OTEL_BSP_MAX_EXPORT_BATCH_SIZE/);
  sending.destroy();
});

test.each(["identity", "gzip"])(
  "a sender that breaks off (%s) keeps its first pieces, and its retry doubles none",
  async (encoding) => {
    const project = await ingest.project(`broken-${encoding}`);
    const calls = Array.from({ length: 40 }, () => call({ attributes: { "gen_ai.prompt": "x".repeat(600_000) } }));
    const plain = Buffer.from(otlpJson(calls));
    const body = encoding === "gzip" ? gzipSync(plain, { level: 0 }) : plain;
    const headers = {
      "content-type": "application/json",
      "content-encoding": encoding,
      "x-lastword-project": project.slug,
    };
    const stored = async () => (await db.reader`select from spans where project_id = ${project.id}`).length;
    const refused = () => registry.getSingleMetricAsString("lastword_ingest_requests_total");
    const before = await refused();

    const sending = request(url, { method: "POST", headers }).on("error", () => {});
    sending.write(body.subarray(0, -500_000));
    await expect.poll(stored, { timeout: 30_000 }).toBeGreaterThan(0);
    sending.destroy();
    await expect.poll(refused, { timeout: 30_000 }).not.toBe(before);
    expect(await stored()).toBeLessThan(40);

    expect((await post(body, headers)).status).toBe(200);
    expect(await stored()).toBe(40);
  },
);

test("zstd is taken where Node has it, and elsewhere the refusal says what is needed", async () => {
  const sent = call();
  const response = await post(zlib.zstdCompressSync?.(otlpJson([sent])) ?? "", { "content-encoding": "zstd" });
  const [answer, trace] = [await response.text(), await getTrace(scope, sent.traceId)];
  if (zlib.zstdCompressSync) expect([answer, trace.callCount]).toEqual(["{}", 1]);
  else expect([response.status, answer]).toEqual([415, expect.stringContaining("Node 22.15")]);
});

describe("a gRPC call", () => {
  const TRACES = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
  const prefix = (length, compressed = 0) => {
    const bytes = Buffer.from([compressed, 0, 0, 0, 0]);
    bytes.writeUInt32BE(length, 1);
    return bytes;
  };

  async function statusOf(frames, headers = {}) {
    const session = connectHttp2(grpcUrl);
    const stream = session.request({
      ":method": "POST",
      ":path": TRACES,
      "content-type": "application/grpc",
      ...headers,
    });
    const answer = {};
    for (const event of ["response", "trailers"]) stream.on(event, (fields) => Object.assign(answer, fields));
    const ended = once(stream.resume(), "end");
    for (const frame of frames) await new Promise((written) => stream.write(frame, written));
    stream.end();
    await ended;
    session.destroy();
    return `${answer["grpc-status"]} ${decodeURIComponent(answer["grpc-message"] ?? "")}`;
  }

  test.each([
    ["with an empty message", /^0 $/, [prefix(0)]],
    ["that comes byte by byte", /^0 $/, [...prefix(2), 0x0a, 0].map((byte) => Buffer.of(byte))],
    ["with no message", /^3 .*one whole message/, []],
    ["that is cut between two fields", /^3 .*one whole message/, [prefix(4), Buffer.of(0x0a, 0)]],
    ["with broken gzip", /^3 .*inflated/, [prefix(2, 1), Buffer.of(0x1f, 0x8b)], { "grpc-encoding": "gzip" }],
    ["with snappy", /^12 grpc-encoding must be gzip/, [prefix(0, 1)], { "grpc-encoding": "snappy" }],
    ["that is still being sent", /^3 .*not valid OTLP protobuf/, [prefix(2 ** 23), Buffer.alloc(2 ** 23)]],
    ["past the limit", /^8 .*OTEL_BSP_MAX_EXPORT_BATCH_SIZE/, [prefix(MAX_BODY_BYTES + 1)]],
    ["for metrics", /^12 .*OTEL_METRICS_EXPORTER/, [prefix(0)], { ":path": TRACES.replaceAll(/trace/gi, "metrics") }],
  ])("%s is answered %s", async (_, status, frames, headers = {}) => {
    expect(await statusOf(frames, headers)).toMatch(status);
  });
});

test("a protobuf request is refused in protobuf", async () => {
  const response = await post(Buffer.from([0x0a, 0x7f]), { "content-type": "application/x-protobuf" });
  expect(response.status).toBe(400);
  expect(messageType("RpcStatus").decode(Buffer.from(await response.arrayBuffer())).message).toMatch(
    /not valid OTLP protobuf/,
  );
});

test("without its database, both transports ask for a retry", async () => {
  const response = await post(otlpJson([call()]), {}, away.url);
  expect([response.status, response.headers.get("retry-after")]).toEqual([503, "2"]);
  const { error } = await exportCalls(new GrpcExporter({ url: away.grpcUrl }));
  expect(error.code).toBe(14);
});

test("a busy gRPC port is a warning", async () => {
  const second = await startGrpc(ingest, ["127.0.0.1"], grpc.port);
  await second.stop();
  expect(second.port).toBeNull();
  expect(logLines.at(-1)).toContain(`Port ${grpc.port} is busy`);
});
