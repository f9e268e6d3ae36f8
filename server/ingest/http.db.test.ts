import { once } from "node:events";
import { createServer } from "node:http";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import { afterAll, describe, expect, test } from "vitest";
import { connect } from "@/db/core/connect";
import { freePort } from "@/db/embedded/free-port";
import { listRejections } from "@/db/ingest/rejections";
import { getTrace } from "@/db/traces/trace-detail";
import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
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
  const server = createServer((request, response) => handleOtlpHttp(target, request, response)).listen(0, "127.0.0.1");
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

async function exportOne(exporter) {
  const memory = new InMemorySpanExporter();
  const provider = new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(memory)] });
  const sent = provider.getTracer("test").startSpan("chat", { attributes: call({ finish: "length" }).attributes });
  sent.end();
  await provider.forceFlush();
  const result = await new Promise((resolve) => exporter.export(memory.getFinishedSpans(), resolve));
  await exporter.shutdown();
  return { traceId: sent.spanContext().traceId, error: result.error };
}

describe.each(["none", "gzip"])("real exporters, compression %s", (compression) => {
  test.each([
    ["protobuf", () => new ProtobufExporter({ url, compression })],
    ["JSON", () => new JsonExporter({ url, compression })],
    ["gRPC", () => new GrpcExporter({ url: grpcUrl, compression })],
  ])("%s", async (_, exporter) => {
    const { traceId, error } = await exportOne(exporter());
    expect(error).toBeUndefined();
    expect(await getTrace(scope, traceId)).toMatchObject({ chips: ["truncated"], outputTokens: 256 });
  });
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

test.each([
  ["broken JSON", 400, /not valid OTLP\/JSON/, () => post('{"resourceSpans":[')],
  ["the wrong shape", 400, /resourceSpans is an array/, () => post('{"resourceSpans":{}}')],
  ["broken gzip", 400, /inflated/, () => post("{}", { "content-encoding": "gzip" })],
  ["a bad project", 400, /x-lastword-project/, () => post("{}", { "x-lastword-project": "No Such" })],
  ["another type", 415, /Content-Type must be/, () => post("{}", { "content-type": "text/plain" })],
  ["another compression", 415, /Content-Encoding must be/, () => post("{}", { "content-encoding": "br" })],
  ["a GET", 405, /POST/, () => fetch(url)],
  ["metrics", 404, /OTEL_METRICS_EXPORTER=none/, () => post("{}", {}, url.replace("traces", "metrics"))],
  ["a body past the limit", 413, /64 MiB/, () => post(Buffer.alloc(MAX_BODY_BYTES + 1))],
  ["a chunked body past the limit", 413, /64 MiB/, () => post(new Blob([Buffer.alloc(MAX_BODY_BYTES + 1)]).stream())],
  [
    "a body that inflates past the limit",
    413,
    /64 MiB/,
    () => post(gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1)), { "content-encoding": "gzip" }),
  ],
])("%s is refused with the cause", async (_, status, message, send) => {
  const response = await send();
  expect(response.status).toBe(status);
  expect((await response.json()).message).toMatch(message);
});

test("a refusal reaches a sender that is still writing, on a connection that is not kept alive", async () => {
  const body = Buffer.alloc(32 * 1024 * 1024);
  const socket = createConnection(Number(new URL(url).port), "127.0.0.1").pause();
  socket.write(`POST /v1/traces HTTP/1.1\r\nHost: a\r\nConnection: close\r\nContent-Length: ${body.length}\r\n\r\n`);
  await new Promise((written, failed) => socket.on("error", failed).write(body, written));
  expect(await text(socket)).toMatch(/^HTTP\/1.1 415 .*Content-Type must be/s);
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
  const { error } = await exportOne(new GrpcExporter({ url: away.grpcUrl }));
  expect(error.code).toBe(14);
});

test("a busy gRPC port is a warning", async () => {
  const second = await startGrpc(ingest, ["127.0.0.1"], grpc.port);
  await second.stop();
  expect(second.port).toBeNull();
  expect(logLines.at(-1)).toContain(`Port ${grpc.port} is busy`);
});
