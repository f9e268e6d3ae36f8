import { messageType } from "./schema";
import type { Encoding, Signal } from "./types";

export const CONTENT_TYPES: Record<Encoding, string> = { json: "application/json", protobuf: "application/x-protobuf" };

/** A message with nothing rejected is a warning; no message is a full success. */
export function encodeExportReply(
  signal: Signal,
  encoding: Encoding,
  rejected: number,
  errorMessage: string,
): Uint8Array {
  if (encoding === "protobuf") {
    return messageType("ExportResponse")
      .encode(errorMessage ? { partialSuccess: { rejected, errorMessage } } : {})
      .finish();
  }
  const countKey = signal === "traces" ? "rejectedSpans" : "rejectedLogRecords";
  return Buffer.from(
    JSON.stringify(errorMessage ? { partialSuccess: { [countKey]: String(rejected), errorMessage } } : {}),
  );
}

/** The body of every failure: a `google.rpc.Status`. */
export function encodeStatus(encoding: Encoding, code: number, message: string): Uint8Array {
  if (encoding === "json") return Buffer.from(JSON.stringify({ code, message }));
  return messageType("RpcStatus").encode({ code, message }).finish();
}
