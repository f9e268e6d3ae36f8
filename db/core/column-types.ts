export interface ColumnType {
  /** The element type of the array that carries the values in a statement. */
  carrier: string;
  /** SQL, around `?`, that turns a carried value into the column's type. */
  convert?: string;
  /** The most bytes that `write` needs for a value. */
  size: number | ((value: never) => number);
  /** Writes Postgres's binary form and returns the offset after it. */
  write(buffer: Buffer, value: never, at: number): number;
}

const POSTGRES_EPOCH_US = Date.UTC(2000, 0, 1) * 1000;
const JSONB_VERSION = 1;

/** The low 32 bits, for the many values that cannot be out of range. Node's own writers spend most of their time on checks. */
export function writeWord(buffer: Buffer, value: number, at: number): number {
  buffer[at] = value >> 24;
  buffer[at + 1] = value >> 16;
  buffer[at + 2] = value >> 8;
  buffer[at + 3] = value;
  return at + 4;
}

function writeInt64(buffer: Buffer, value: number, at: number): number {
  return writeWord(buffer, value % 2 ** 32, buffer.writeInt32BE(Math.floor(value / 2 ** 32), at));
}

/** The low four bits of a digit's code are its value, and those of a letter's are nine less. */
const hexDigit = (code: number): number => (code & 15) + 9 * (code >> 6);

/** Ids are so short that a loop beats the call into Node's own decoder. */
function writeHex(buffer: Buffer, hex: string, at: number): number {
  let end = at;
  for (let digit = 0; digit < hex.length; digit += 2) {
    buffer[end++] = (hexDigit(hex.charCodeAt(digit)) << 4) | hexDigit(hex.charCodeAt(digit + 1));
  }
  return end;
}

const writeText = (buffer: Buffer, text: string, at: number): number => at + buffer.write(text, at);
const textSize = (text: string): number => 1 + 3 * text.length;

/** Named for the value that JavaScript holds: `hex` goes to a bytea, and the two `epoch` types to a timestamptz. */
export const COLUMN_TYPES = {
  boolean: { carrier: "boolean", size: 1, write: (buffer, value: boolean, at) => buffer.writeUInt8(Number(value), at) },
  smallint: { carrier: "smallint", size: 2, write: (buffer, value: number, at) => buffer.writeInt16BE(value, at) },
  int: { carrier: "int", size: 4, write: (buffer, value: number, at) => buffer.writeInt32BE(value, at) },
  bigint: { carrier: "bigint", size: 8, write: writeInt64 },
  real: { carrier: "real", size: 4, write: (buffer, value: number, at) => buffer.writeFloatBE(value, at) },
  float8: { carrier: "float8", size: 8, write: (buffer, value: number, at) => buffer.writeDoubleBE(value, at) },
  uuid: { carrier: "uuid", size: 16, write: writeHex },
  hex: { carrier: "text", convert: "decode(?, 'hex')", size: (hex: string) => hex.length, write: writeHex },
  text: { carrier: "text", size: textSize, write: writeText },
  jsonb: {
    carrier: "text",
    convert: "?::jsonb",
    size: textSize,
    write: (buffer, json: string, at) => writeText(buffer, json, buffer.writeUInt8(JSONB_VERSION, at)),
  },
  epoch_us: {
    carrier: "bigint",
    convert: "'epoch'::timestamptz + ? * interval '1 microsecond'",
    size: 8,
    write: (buffer, us: number, at) => writeInt64(buffer, us - POSTGRES_EPOCH_US, at),
  },
  epoch_ms: {
    carrier: "bigint",
    convert: "'epoch'::timestamptz + ? * interval '1 millisecond'",
    size: 8,
    write: (buffer, ms: number, at) => writeInt64(buffer, ms * 1000 - POSTGRES_EPOCH_US, at),
  },
} satisfies Record<string, ColumnType>;
