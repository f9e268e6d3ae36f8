import type { IncomingMessage } from "node:http";
import type { Readable } from "node:stream";
import { createUnzip } from "node:zlib";
import { CONTENT_TYPES } from "@/lib/otlp/encode-reply";
import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
import type { Encoding, Signal } from "@/lib/otlp/parse-body";
import { Refusal } from "./refusal";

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

export function signalAt(pathname: string): Signal | undefined {
  return SIGNALS.get(pathname);
}

export function encodingOf(request: IncomingMessage): Encoding | undefined {
  return ENCODINGS.get(request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "");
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

export function readBody(request: IncomingMessage, hold?: (bytes: number) => void): Promise<Buffer> {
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
        hold?.(chunk.length);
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
