import type { IncomingMessage } from "node:http";
import { CONTENT_TYPES } from "@/lib/otlp/encode-reply";
import type { Encoding, Signal } from "@/lib/otlp/types";
import { inflated } from "./inflate";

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

/** An export whose address lacks the signal's path, or has more than that. A page would answer it with 200. */
export function isMisdirected(request: IncomingMessage): boolean {
  if (request.method !== "POST" || !encodingOf(request)) return false;
  const pathname = request.url?.split("?")[0] ?? "";
  return pathname === "/" || (!pathname.startsWith("/api/") && /\/v1\/(traces|logs)\/?$/.test(pathname));
}

export function signalAt(pathname: string): Signal | undefined {
  return SIGNALS.get(pathname);
}

export function encodingOf(request: IncomingMessage): Encoding | undefined {
  return ENCODINGS.get(request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase() ?? "");
}

export function bodyOf(request: IncomingMessage): AsyncIterable<Buffer> {
  return inflated(request, request.headers["content-encoding"], "Content-Encoding");
}
