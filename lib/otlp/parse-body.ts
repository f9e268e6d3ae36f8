import { OtlpError } from "./errors";
import { MAX_OBJECTS_PER_REQUEST } from "./limits";
import { allMessageTypes, messageType } from "./schema";
import { WireReader } from "./wire-reader";

export type Signal = "traces" | "logs";
export type Encoding = "json" | "protobuf";

/** A message in either encoding: both use the same field names. */
export type WireObject = Record<string, unknown>;

export function isWireObject(value: unknown): value is WireObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

let objectsLeft = 0;

function spendObject(): void {
  if (--objectsLeft < 0) {
    throw new OtlpError(
      "too_large",
      `The request holds more than ${MAX_OBJECTS_PER_REQUEST} objects. Send smaller batches.`,
    );
  }
}

// protobufjs limits the depth of a message but not how many it builds.
for (const type of allMessageTypes()) {
  const decode = type.setup().decode as (...args: unknown[]) => never;
  type.decode = (reader: unknown, length?: unknown, end?: unknown, depth?: unknown, target?: unknown): never => {
    spendObject();
    return decode.call(type, reader, length, end, depth, target);
  };
}

function parseJson(body: Uint8Array): unknown {
  const text = new TextDecoder().decode(body);
  if (text.length > MAX_OBJECTS_PER_REQUEST) {
    for (const opener of "{[")
      for (let at = text.indexOf(opener); at >= 0; at = text.indexOf(opener, at + 1)) spendObject();
  }
  return text.trim() ? JSON.parse(text) : {};
}

export function parseBody(signal: Signal, encoding: Encoding, body: Uint8Array): WireObject {
  objectsLeft = MAX_OBJECTS_PER_REQUEST;
  try {
    const type = messageType(signal === "traces" ? "TraceRequest" : "LogsRequest");
    const request: unknown =
      encoding === "json"
        ? parseJson(body)
        : type.decode(new WireReader(Buffer.from(body.buffer, body.byteOffset, body.length)));
    if (isWireObject(request)) return request;
    throw new Error("the top level must be an object");
  } catch (error) {
    if (error instanceof OtlpError) throw error;
    const format = encoding === "json" ? "OTLP/JSON" : "OTLP protobuf";
    throw new OtlpError("undecodable", `The body is not valid ${format}: ${(error as Error).message}`);
  }
}
