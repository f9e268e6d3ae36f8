import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:http2";
import { Metadata } from "@grpc/grpc-js";
import { OTLPTraceExporter as GrpcExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { OTLPTraceExporter as HttpExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { afterAll, describe, expect, test, vi } from "vitest";
import { insertCredential, listCredentials, revokeCredential } from "@/db/access/credentials";
import { getTrace } from "@/db/traces/trace-detail";
import { exporterSettings } from "@/lib/setup/snippets";
import { createTestIngest } from "@/testing/ingest";
import { hashSecret, newSecret } from "../auth/bearer";
import { startGrpc } from "./grpc";
import { handleOtlpHttp } from "./http";
import { createIngest } from "./ingest";
import { KEY_CACHE_MS } from "./keys";

const { db, ingest: local, newProject } = await createTestIngest();
const [own, other] = [await newProject(), await newProject()];
const ingest = createIngest({ db, log: local.log, requireKey: true });
const server = createServer((request, response) => handleOtlpHttp(ingest, request, response)).listen(0, "127.0.0.1");
await once(server, "listening");
const grpc = await startGrpc(ingest, ["127.0.0.1"], 0);
afterAll(() => Promise.all([server.close(), grpc.stop()]));
const endpoint = `http://127.0.0.1:${server.address().port}`;

async function issue(kind = "ingest_key", role = null) {
  const secret = newSecret(kind);
  const row = { projectId: own.project.id, kind, role, name: "Key", prefix: "", createdBy: "test" };
  return { secret, ...(await insertCredential(db, { ...row, secretHash: hashSecret(secret) })) };
}

async function exportOne(exporter) {
  const span = new NodeTracerProvider().getTracer("test").startSpan("work");
  span.end();
  const { error } = await new Promise((resolve) => exporter.export([span], resolve));
  await exporter.shutdown();
  const { traceId } = span.spanContext();
  const [inOwn, inOther] = [await getTrace(own, traceId), await getTrace(other, traceId)].map(Boolean);
  return { code: error?.code, inOwn, inOther };
}

const STORED = { code: undefined, inOwn: true, inOther: false };

describe.each([
  ["HTTP", 401, (headers) => new HttpExporter({ url: `${endpoint}/v1/traces`, headers })],
  [
    "gRPC",
    16,
    (headers) =>
      new GrpcExporter({ url: `http://127.0.0.1:${grpc.port}`, metadata: Metadata.fromHttp2Headers(headers) }),
  ],
])("over %s", (_name, code, exporter) => {
  test("the key chooses the project, whatever the header says", async () => {
    const headers = { authorization: `Bearer ${(await issue()).secret}`, "x-lastword-project": other.project.slug };
    expect(await exportOne(exporter(headers))).toEqual(STORED);
  });

  test("no key, an unknown key and an API token store nothing", async () => {
    const secrets = [newSecret("ingest_key"), (await issue("api_token", "admin")).secret];
    for (const headers of [{}, ...secrets.map((secret) => ({ authorization: `Bearer ${secret}` }))]) {
      expect(await exportOne(exporter(headers))).toEqual({ code, inOwn: false, inOther: false });
    }
  });
});

test("gRPC refuses a stranger without waiting for the body", async () => {
  const session = connect(`http://127.0.0.1:${grpc.port}`);
  const path = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
  const unfinished = session.request({ ":method": "POST", ":path": path, "content-type": "application/grpc" });
  const [headers] = await once(unfinished, "response");
  session.destroy();
  expect(headers["grpc-status"]).toBe("16");
});

test("the settings that the pages show work as they are", async () => {
  const settings = exporterSettings({ endpoint, project: own.project.slug, ingestKey: (await issue()).secret });
  for (const [, name, value] of settings.matchAll(/^export (\w+)=(.*)$/gm)) vi.stubEnv(name, value);
  const exporter = new HttpExporter();
  vi.unstubAllEnvs();
  expect(await exportOne(exporter)).toEqual(STORED);
});

test("a key may come as the password of Basic authentication", async () => {
  const authorization = `Basic ${btoa(`pk-lf-any:${(await issue()).secret}`)}`;
  expect((await ingest.keys.project(authorization)).id).toBe(own.project.id);
});

test("batches share one look-up, which notes the use; a revocation elsewhere holds once that lapses", async () => {
  const { id, secret } = await issue();
  const select = vi.spyOn(db.orm, "select");
  await Promise.all(Array.from({ length: 50 }, () => ingest.keys.project(`Bearer ${secret}`)));
  // For the key. The query of its project is built only once.
  expect(select).toHaveBeenCalledTimes(1);
  expect(
    (await listCredentials(db, own.project.id, "ingest_key")).find((key) => key.id === id).lastUsedAt,
  ).not.toBeNull();
  expect(await revokeCredential(db, other.project.id, "ingest_key", id)).toBeNull();
  await revokeCredential(db, own.project.id, "ingest_key", id);
  await new Promise((resolve) => setTimeout(resolve, KEY_CACHE_MS + 50));
  await expect(ingest.keys.project(`Bearer ${secret}`)).rejects.toThrow(/revoked/);
});
