import type { Column } from "./column-types";

// The signature, no flags and no extension.
const HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
const TRAILER = -1;
const NULL_LENGTH = -1;
const POSTGRES_EPOCH_US = Date.UTC(2000, 0, 1) * 1000;
const JSONB_VERSION = 1;
const CHUNK_BYTES = 128 * 1024;
/** A field's length, the longest number, and the next row's count of fields or the trailer. */
const BYTES_BESIDE_TEXT = 4 + 8 + 2;
/** Up to here, a loop beats the call into Node's own encoder. */
const SHORT_TEXT = 40;

function fitting(value: number, bits: 16 | 32): number {
  if ((value << (32 - bits)) >> (32 - bits) !== Math.trunc(value))
    throw new RangeError(`${value} does not fit in ${bits} bits.`);
  return value;
}

/** The low four bits of a digit's code are its value, and those of a letter's are nine less. */
const hexDigit = (code: number): number => (code & 15) + 9 * (code >> 6);

// Each of these gives the offset after what it wrote.

function writeHex(buffer: Buffer, hex: string, at: number): number {
  let end = at;
  for (let digit = 0; digit < hex.length; digit += 2) {
    buffer[end++] = (hexDigit(hex.charCodeAt(digit)) << 4) | hexDigit(hex.charCodeAt(digit + 1));
  }
  return end;
}

function writeText(buffer: Buffer, text: string, at: number): number {
  if (text.length > SHORT_TEXT) return at + buffer.write(text, at);
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code > 0x7f) return at + buffer.write(text, at);
    buffer[at + index] = code;
  }
  return at + text.length;
}

function writeInt64(view: DataView, value: number, at: number): number {
  view.setInt32(at, fitting(Math.floor(value / 2 ** 32), 32));
  view.setUint32(at + 4, value);
  return at + 8;
}

/** One function for all types, since a call through a table of writers would cost more than the write. */
function writeValue(buffer: Buffer, view: DataView, type: Column<never>[0], value: never, at: number): number {
  switch (type) {
    case "text":
      return writeText(buffer, value, at);
    case "uuid":
    case "hex":
      return writeHex(buffer, value, at);
    case "int":
      view.setInt32(at, fitting(value, 32));
      return at + 4;
    case "bigint":
      return writeInt64(view, value, at);
    case "epoch_ms":
      return writeInt64(view, value * 1000 - POSTGRES_EPOCH_US, at);
    case "epoch_us":
      return writeInt64(view, value - POSTGRES_EPOCH_US, at);
    case "boolean":
      view.setUint8(at, value ? 1 : 0);
      return at + 1;
    case "smallint":
      view.setInt16(at, fitting(value, 16));
      return at + 2;
    case "real":
      view.setFloat32(at, value);
      return at + 4;
    case "float8":
      view.setFloat64(at, value);
      return at + 8;
    case "jsonb":
      view.setUint8(at, JSONB_VERSION);
      return writeText(buffer, value, at + 1);
  }
}

function newChunk(bytes: number): [Buffer, DataView] {
  const buffer = Buffer.allocUnsafe(Math.max(bytes, CHUNK_BYTES));
  return [buffer, new DataView(buffer.buffer, buffer.byteOffset, buffer.length)];
}

/** The header and the trailer share a chunk with rows, since each chunk is a write to the socket. */
export function binaryCopyOf<Row>(columns: Column<Row>[], rows: readonly Row[]): Buffer[] {
  const chunks: Buffer[] = [];
  let [buffer, view] = newChunk(0);
  let at = HEADER.copy(buffer);
  for (const row of rows) {
    view.setInt16(at, columns.length);
    at += 2;
    for (const column of columns) {
      const value = column[1](row) ?? null;
      const needed = BYTES_BESIDE_TEXT + (typeof value === "string" ? 3 * value.length : 0);
      if (at + needed > buffer.length) {
        chunks.push(buffer.subarray(0, at));
        [buffer, view] = newChunk(needed);
        at = 0;
      }
      const end = value === null ? at + 4 : writeValue(buffer, view, column[0], value as never, at + 4);
      view.setInt32(at, value === null ? NULL_LENGTH : end - at - 4);
      at = end;
    }
  }
  view.setInt16(at, TRAILER);
  return [...chunks, buffer.subarray(0, at + 2)];
}
