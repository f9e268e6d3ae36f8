import { once } from "node:events";
import type { IncomingMessage } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import { parseKeyPairsIntoRecord } from "@opentelemetry/core";
import { convertLegacyHttpOptions } from "@opentelemetry/otlp-exporter-base/node-http";
import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { asObject, asText } from "../../../lib/base/values";
import { postAtExit } from "./post-at-exit";

export type ExportResult =
  | { status: "taken"; rejectedSpans: number }
  /** `away` is worth another try, and `refused` is not. */
  | { status: "away" | "refused"; reason: string; retryAfterMs?: number };

export interface Transport {
  timeoutMs: number;
  /** Makes one try, and never rejects. */
  send(body: Buffer): Promise<ExportResult>;
  /** Blocks, for a process that is exiting. Gives how many of the bodies were taken. */
  sendAtExit(bodies: Buffer[]): number;
}

const TIMEOUT_MS = 5_000;
const PROTOBUF = { "content-type": "application/x-protobuf" };
/** Some proxies answer 404 while the server behind them restarts. */
const PASSING_STATUSES = new Set([404, 408, 429]);

function rejectedSpansIn(reply: Buffer): number {
  try {
    return Number(ProtobufTraceSerializer.deserializeResponse(reply).partialSuccess?.rejectedSpans ?? 0);
  } catch {
    // The status has said that the spans were taken.
    return 0;
  }
}

function deliveryOf({ statusCode: code = 0, headers }: IncomingMessage, reply: Buffer): ExportResult {
  if (code >= 200 && code < 300) return { status: "taken", rejectedSpans: rejectedSpansIn(reply) };
  const reason = `HTTP ${code}${code === 401 || code === 403 ? ", check the apiKey" : ""}`;
  if (code <= 501 && !PASSING_STATUSES.has(code)) return { status: "refused", reason };
  return { status: "away", reason, retryAfterMs: Number(headers["retry-after"]) * 1000 || undefined };
}

/**
 * OTLP over HTTP, with OpenTelemetry's settings and encoding. Its own exporter will not do, since its sockets and its
 * waits between tries keep the process alive.
 */
export function httpTransport(url: string | undefined, headers: Record<string, string>): Transport {
  const { OTEL_EXPORTER_OTLP_TIMEOUT, OTEL_EXPORTER_OTLP_TRACES_TIMEOUT } = process.env;
  const timeoutMillis = OTEL_EXPORTER_OTLP_TIMEOUT || OTEL_EXPORTER_OTLP_TRACES_TIMEOUT ? undefined : TIMEOUT_MS;
  const settings = convertLegacyHttpOptions({ url, headers, timeoutMillis }, "TRACES", "v1/traces", PROTOBUF);
  const gzip = settings.compression === "gzip";
  let agent: ReturnType<typeof settings.agentFactory> | undefined;

  async function post(body: Buffer): Promise<ExportResult> {
    const { protocol } = new URL(settings.url);
    // Loaded late, so that an application's HTTP instrumentation gets to patch them first.
    const { request } = await (protocol === "http:" ? import("node:http") : import("node:https"));
    agent ??= settings.agentFactory(protocol);
    const outgoing = request(settings.url, {
      method: "POST",
      agent: await agent,
      headers: { ...(await settings.headers()), ...(gzip && { "content-encoding": "gzip" }) },
      signal: AbortSignal.timeout(settings.timeoutMillis),
    });
    // An error after the reply has begun also fails the read below.
    outgoing.on("error", () => {}).on("socket", (socket) => socket.unref());
    const [response] = await once(outgoing.end(gzip ? gzipSync(body) : body), "response");
    return deliveryOf(response, await buffer(response));
  }

  function failure(error: unknown): ExportResult {
    const code = asText(asObject(error).code) ?? "no connection";
    return { status: "away", reason: code === "ABORT_ERR" ? "no answer in time" : code };
  }

  /** OpenTelemetry gives the headers only by a promise, which is too late here. */
  function sendAtExit(bodies: Buffer[]): number {
    const { OTEL_EXPORTER_OTLP_HEADERS: general, OTEL_EXPORTER_OTLP_TRACES_HEADERS: own } = process.env;
    const all = { ...parseKeyPairsIntoRecord(general), ...parseKeyPairsIntoRecord(own), ...headers, ...PROTOBUF };
    return postAtExit(settings.url, all, bodies, settings.timeoutMillis);
  }

  return { timeoutMs: settings.timeoutMillis, send: (body) => post(body).catch(failure), sendAtExit };
}
