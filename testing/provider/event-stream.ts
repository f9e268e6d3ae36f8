// The binary framing of AWS's streams, `application/vnd.amazon.eventstream`.
import { crc32 } from "node:zlib";

const STRING_TYPE = 7;
/** Two lengths and two checksums. */
const OVERHEAD = 16;

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

const withChecksum = (...parts: Buffer[]): Buffer => Buffer.concat([...parts, uint32(crc32(Buffer.concat(parts)))]);

function header([name, value]: [string, string]): Buffer {
  const [key, text] = [Buffer.from(name), Buffer.from(value)];
  return Buffer.from([key.length, ...key, STRING_TYPE, ...uint32(text.length).subarray(2), ...text]);
}

/** Frames an event given as `{ itsType: itsPayload }`. */
export function eventStreamMessage(event: object): Buffer {
  const [[type, payload] = [""]] = Object.entries(event);
  const kind = type.endsWith("Exception") ? "exception" : "event";
  const named = { [`:${kind}-type`]: type, ":content-type": "application/json", ":message-type": kind };
  const [headers, body] = [Buffer.concat(Object.entries(named).map(header)), Buffer.from(JSON.stringify(payload))];
  const prelude = withChecksum(uint32(OVERHEAD + headers.length + body.length), uint32(headers.length));
  return withChecksum(prelude, headers, body);
}
