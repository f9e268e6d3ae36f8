import { once } from "node:events";
import { createServer } from "node:http";
import { afterAll, expect, test, vi } from "vitest";
import { findArrivals } from "@/db/traces/arrivals";
import { createTestIngest } from "@/testing/ingest";
import { call, otlpJson } from "@/testing/spans";
import { startGrpc } from "./grpc";
import { handleOtlpHttp } from "./http";
import { createIngest } from "./ingest";
import { refusalNoter } from "./note-refusal";

const { db, ingest, newProject } = await createTestIngest(0);
const other = await newProject();

async function serve(target) {
  const server = createServer((sent, response) => handleOtlpHttp(target, sent, response)).listen(0, "127.0.0.1");
  await once(server, "listening");
  afterAll(() => server.close());
  return `http://127.0.0.1:${server.address().port}/v1/traces`;
}

const local = await serve(ingest);
const team = await serve(createIngest({ db, log: ingest.log, requireKey: true }));
const grpc = await startGrpc(ingest, ["127.0.0.1"], 0);
afterAll(() => grpc.stop());

const post = (url, body, headers = {}) =>
  fetch(url, { method: "POST", body, headers: { "content-type": "application/json", ...headers } });

async function told(scope, now = new Date()) {
  return (await findArrivals({ ...scope, now })).turnedAway.map(({ sentence }) => sentence).join("\n");
}

test.each([
  ["time is in seconds", otlpJson([call()]).replaceAll(/(UnixNano":"\d{10})\d+/g, "$1"), {}],
  ["was not OTLP", "{secret", {}],
  ["no `resourceSpans`", '{"secret": []}', {}],
  ["Content-Type", "{}", { "content-type": "secret/plain" }],
  ["compression", "{}", { "content-encoding": "secret" }],
])("only the sender's project is told: %s", async (reason, body, headers) => {
  const scope = await newProject();
  await post(local, body, { ...headers, "x-lastword-project": scope.project.slug });
  await expect.poll(() => told(scope)).toContain(reason);
  expect(await told(scope)).not.toContain("secret");
  expect(await told(other)).not.toContain(reason);
});

test.each([
  ["no ingest key", team, {}],
  ["is not known", team, { authorization: `Bearer lwk_${"a".repeat(48)}` }],
  ["x-lastword-project", local, { "x-lastword-project": "Not a slug" }],
  ["HTTP or TLS", `http://127.0.0.1:${grpc.port}/v1/traces`, {}],
])("what names no project is told to all, for an hour: %s", async (reason, url, headers) => {
  await post(url, "{}", headers).catch(() => {});
  await expect.poll(() => told(other)).toContain(reason);
  expect(await told(other, new Date(Date.now() + 3_700_000))).toBe("");
});

test("a flood of refusals is one write", () => {
  const writer = vi.fn(async () => {});
  const note = refusalNoter({ writer }, ingest.log);
  for (let sent = 0; sent < 100; sent++) note("no_key");
  expect(writer).toHaveBeenCalledTimes(1);
});
