import type { IncomingMessage, ServerResponse } from "node:http";
import type { Readable } from "node:stream";
import { createUnzip } from "node:zlib";
import { CONTENT_TYPES, encodeExportReply, encodeStatus } from "@/lib/otlp/encode-reply";
import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
import type { Encoding, Signal } from "@/lib/otlp/parse-body";
import { answerEarly } from "../http/answer-early";
import { timeIngestRequest } from "../metrics/ingest";
import type { Ingest } from "./ingest";
import { REFUSALS, RETRY_AFTER_SECONDS, Refusal, toRefusal } from "./refusal";
import { targetProject } from "./target";

const SIGNALS = new Map<string, Signal>([
  ["/v1/traces", "traces"],
  ["/v1/logs", "logs"],
  // Langfuse's SDK adds this to its base URL.
  ["/api/public/otel/v1/traces", "traces"],
]);

const ENCODINGS = new Map<string, Encoding>([
  [CONTENT_TYPES.json, "json"],
  [CONTENT_TYPES.protobuf, "protobuf"],
  ["application/protobuf", "protobuf"],
]);

export function isOtlpPath(pathname: string): boolean {
  return SIGNALS.has(pathname) || pathname === "/v1/metrics";
}

function tooLarge(): Refusal {
  return new Refusal(
    "too_large",
    `The body is larger than ${MAX_BODY_BYTES / 1024 / 1024} MiB, as sent or once inflated. Send smaller batches.`,
  );
}

function inflated(request: IncomingMessage): Readable {
  const compression = request.headers["content-encoding"]?.trim().toLowerCase() || "identity";
  if (compression === "identity") return request;
  if (compression === "gzip" || compression === "deflate") return request.pipe(createUnzip());
  throw new Refusal("unsupported", "Content-Encoding must be gzip, deflate or absent.");
}

function readBody(request: IncomingMessage, hold: (bytes: number) => void): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) throw tooLarge();
    const source = inflated(request);
    const chunks: Buffer[] = [];
    let size = 0;
    const stop = (error: unknown): void => {
      source.removeAllListeners("data");
      if (source !== request) source.destroy();
      reject(error);
    };
    source.on("data", (chunk: Buffer) => {
      try {
        size += chunk.length;
        if (size > MAX_BODY_BYTES) throw tooLarge();
        hold(chunk.length);
        chunks.push(chunk);
      } catch (refusal) {
        stop(refusal);
      }
    });
    source.on("end", () => resolve(Buffer.concat(chunks.splice(0))));
    for (const stream of new Set([source, request])) {
      stream.on("error", (error) =>
        stop(new Refusal("bad_request", `The body could not be read or inflated: ${error.message}.`)),
      );
    }
  });
}

export async function handleOtlpHttp(
  ingest: Ingest,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const signal = SIGNALS.get(request.url?.split("?")[0] ?? "");
  const encoding = ENCODINGS.get(request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "");
  const type = CONTENT_TYPES[encoding ?? "json"];
  const answered = timeIngestRequest("http");
  let heldBytes = 0;
  try {
    if (!signal)
      throw new Refusal("not_found", "Lastword takes traces and logs, not metrics. Set OTEL_METRICS_EXPORTER=none.");
    if (request.method !== "POST") throw new Refusal("wrong_method", "Send OTLP with POST.");
    ingest.admission.checkRoom();
    const project = await targetProject(ingest, (name) => request.headers[name]?.toString());
    if (!encoding)
      throw new Refusal("unsupported", `Content-Type must be ${CONTENT_TYPES.protobuf} or ${CONTENT_TYPES.json}.`);
    if (request.destroyed) return;
    const body = await readBody(request, (bytes) => {
      ingest.admission.hold(bytes);
      heldBytes += bytes;
    });
    const { rejected, message } = await ingest.admission.inTurn(() => ingest.accept(project, signal, encoding, body));
    answered("ok");
    const reply = encodeExportReply(signal, encoding, rejected, message);
    response.writeHead(200, { "content-type": type, "content-length": reply.length }).end(reply);
  } catch (error) {
    const { kind, message } = toRefusal(error, ingest.log);
    // Many exporters send metrics unasked, and no span is lost by refusing those.
    if (signal) answered(kind);
    if (kind === "unavailable") response.setHeader("retry-after", RETRY_AFTER_SECONDS);
    if (kind === "unauthenticated") response.setHeader("www-authenticate", "Bearer");
    if (kind === "wrong_method") response.setHeader("allow", "POST");
    answerEarly(response, REFUSALS[kind].http, type, encodeStatus(encoding ?? "json", REFUSALS[kind].grpc, message));
  } finally {
    ingest.admission.release(heldBytes);
  }
}
