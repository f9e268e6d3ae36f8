// An exporter's default batch of long prompts, and other very large requests, beside a sender of small ones.
import { once } from "node:events";
import { request } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { Client, credentials } from "@grpc/grpc-js";
import { freePort } from "@/db/embedded/free-port";
import { figure, heading } from "../scale/report";
import { type BenchTarget, withTarget } from "../scale/target";
import { encodeRequest, makeTrace } from "../scale/traffic";
import { ingest, post } from "../scale/writes";
import { emptyObjects, type Format, flattenedMessages, logBatch, longPrompt, spanBatch } from "./batches/bodies";

const EXPORT_PATH = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";

type Send = () => Promise<number | string>;

function overHttp({ url }: BenchTarget, format: Format, plain: Buffer, { gzip = true, signal = "traces" } = {}): Send {
  const body = gzip ? gzipSync(plain, { level: 1 }) : plain;
  const headers = {
    "content-type": format === "json" ? "application/json" : "application/x-protobuf",
    "content-encoding": gzip ? "gzip" : "identity",
  };
  // fetch would copy the body, and hold up the small batches on this side.
  return async () => {
    const [response] = await once(request(`${url}/v1/${signal}`, { method: "POST", headers }).end(body), "response");
    return response.resume().statusCode;
  };
}

function overGrpc(port: number, body: Buffer): Send {
  return () => {
    const client = new Client(`127.0.0.1:${port}`, credentials.createInsecure());
    const asBytes = (bytes: Buffer): Buffer => bytes;
    return promisify(client.makeUnaryRequest.bind(client))(EXPORT_PATH, asBytes, asBytes, body)
      .then(
        () => "OK",
        (error) => `code ${error.code}`,
      )
      .finally(() => client.close());
  };
}

/** Sends these at once. Meanwhile, one trace after another is sent and committed. */
async function report(target: BenchTarget, name: string, sends: Send[]): Promise<void> {
  let [sending, slowestMs, peakMegabytes] = [true, 0, 0];
  async function sendSmall(): Promise<void> {
    while (sending) {
      const sent = performance.now();
      const status = await post(target.url, encodeRequest(0, Date.now(), makeTrace(0, Date.now() - 10_000)));
      if (status !== 200) throw new Error(`A small batch was answered ${status}`);
      slowestMs = Math.max(slowestMs, performance.now() - sent);
      peakMegabytes = Math.max(peakMegabytes, target.residentMegabytes());
      await sleep(50);
    }
  }
  const [began, before] = [performance.now(), target.processorSeconds().app];
  const large = Promise.all(sends.map((send) => send())).finally(() => {
    sending = false;
  });
  const [answers] = await Promise.all([large, sendSmall()]);
  heading(name);
  figure("Answers (goal: 200 or OK)", answers.join(", "));
  figure("Seconds until the last (an exporter waits 10)", (performance.now() - began) / 1000, 1);
  figure("The app's processor seconds", target.processorSeconds().app - before, 1);
  figure("Slowest small batch meanwhile, ms (goal: under 250)", slowestMs);
  figure("Peak memory of the app, MB (goal: under 500)", peakMegabytes);
}

const grpcPort = await freePort();
await withTarget(
  async (target) => {
    await ingest(target, { spans: 5000 });
    const [long, flattened] = [longPrompt(), flattenedMessages()];
    const fourOf = (send: () => Send): Send[] => Array.from({ length: 4 }, send);
    const cases: Record<string, () => Send[]> = {
      "512 spans of 200 kB, plain": () => [overHttp(target, "protobuf", spanBatch("protobuf", long), { gzip: false })],
      "The same as JSON, gzipped": () => [overHttp(target, "json", spanBatch("json", long))],
      "The same over gRPC": () => [overGrpc(grpcPort, spanBatch("protobuf", long))],
      "The same as log records": () => [overHttp(target, "protobuf", logBatch(long), { signal: "logs" })],
      "Four such batches of spans at once": () =>
        fourOf(() => overHttp(target, "protobuf", spanBatch("protobuf", long))),
      "Four batches of 512 spans with 500 flattened messages each": () =>
        fourOf(() => overHttp(target, "protobuf", spanBatch("protobuf", flattened))),
      "50,000 small spans": () => [overHttp(target, "protobuf", spanBatch("protobuf", { "http.route": "/" }, 50_000))],
      "5.9 million empty objects": () => [overHttp(target, "json", emptyObjects())],
    };
    for (const [name, prepare] of Object.entries(cases)) await report(target, name, prepare());
  },
  { settings: { GRPC_PORT: String(grpcPort) } },
);
