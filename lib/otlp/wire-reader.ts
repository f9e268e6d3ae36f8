import { Rejection } from "./errors";
import type { Time } from "./records";

/** A tag is a field's number times 8, plus one of these. */
export const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5] as const;

const SLOT_BITS = 12;
const LONGEST_REMEMBERED = 64;
const WORDS_A_SLOT = LONGEST_REMEMBERED / 4;
const recentTexts: string[] = new Array(1 << SLOT_BITS).fill("");
const recentLengths = new Uint8Array(1 << SLOT_BITS);
const recentWords = new Int32Array(WORDS_A_SLOT << SLOT_BITS);

/** Reads protobuf's values from one record. protobufjs would build three objects for each attribute, at thrice the cost. */
export class WireReader {
  at = 0;
  private readonly view: DataView;

  constructor(private readonly bytes: Buffer) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  /** Whether a field follows in the message that ends here. A field that ran past that end is found now. */
  isBefore(end: number): boolean {
    if (this.at > end) throw new Rejection("malformed");
    return this.at < end;
  }

  /** The low 32 bits of a varint. */
  uint32(): number {
    const first = this.bytes[this.at++] as number;
    if (first < 0x80) return first;
    let value = first & 0x7f;
    for (let shift = 7; shift < 70; shift += 7) {
      const byte = this.bytes[this.at++] as number;
      if (shift < 32) value |= (byte & 0x7f) << shift;
      if (byte < 0x80) return value >>> 0;
    }
    throw new Rejection("malformed");
  }

  /** Past 2^53, as decimal text. */
  int64(): number | string {
    const start = this.at;
    const low = this.uint32();
    if (this.at - start < 5) return low;
    let bits = 0n;
    for (let at = this.at - 1; at >= start; at--) bits = (bits << 7n) | BigInt((this.bytes[at] as number) & 0x7f);
    const value = BigInt.asIntN(64, bits);
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  }

  double(): number {
    return this.view.getFloat64(this.pass(8), true);
  }

  time(): Time {
    const start = this.pass(8);
    const high = this.view.getUint32(start + 4, true);
    // 2^32 ns is 4,294,967 µs and 296 ns; in parts, nothing passes 2^53.
    const rest = high * 296 + this.view.getUint32(start, true);
    return [high * 4_294_967 + Math.floor(rest / 1000), rest % 1000];
  }

  /** Steps into a nested message, and gives where it ends. */
  enter(): number {
    const end = this.uint32() + this.at;
    if (end > this.bytes.length) throw new Rejection("malformed");
    return end;
  }

  base64(): string {
    const start = this.pass(this.uint32());
    return this.bytes.toString("base64", start, this.at);
  }

  /** Lower-case hex; "" when empty or all zero. */
  id(length: 8 | 16): string {
    const start = this.pass(this.uint32());
    let first = start;
    while (first < this.at && this.bytes[first] === 0) first++;
    if (first === this.at) return "";
    if (this.at - start !== length) throw new Rejection("invalid_id");
    return this.bytes.toString("hex", start, this.at);
  }

  /** Broken UTF-8 is repaired. Spans repeat their keys and most values, and one used again need not be built or hashed again. */
  string(): string {
    const length = this.uint32();
    const start = this.pass(length);
    if (length < 4 || length > LONGEST_REMEMBERED) return this.bytes.toString(undefined, start, this.at);
    const { view } = this;
    // The last word overlaps the one before it, so that no byte past the string is read.
    const last = this.at - 4;
    const lastWord = view.getInt32(last, true);
    let hash = lastWord ^ length;
    for (let at = start; at < last; at += 4) hash = Math.imul(hash, 0x9e3779b1) ^ view.getInt32(at, true);
    const slot = Math.imul(hash, 0x9e3779b1) >>> (32 - SLOT_BITS);
    let word = slot * WORDS_A_SLOT;
    let same = recentLengths[slot] === length && recentWords[word] === lastWord;
    for (let at = start; same && at < last; at += 4) same = recentWords[++word] === view.getInt32(at, true);
    return same ? (recentTexts[slot] as string) : this.remember(slot, start);
  }

  skip(tag: number): void {
    const type = tag & 7;
    if (type === VARINT) this.uint32();
    else if (type === FIXED64) this.pass(8);
    else if (type === DELIMITED) this.pass(this.uint32());
    else if (type === FIXED32) this.pass(4);
    else throw new Rejection("malformed");
  }

  private remember(slot: number, start: number): string {
    const last = this.at - 4;
    let word = slot * WORDS_A_SLOT;
    recentWords[word] = this.view.getInt32(last, true);
    for (let at = start; at < last; at += 4) recentWords[++word] = this.view.getInt32(at, true);
    recentLengths[slot] = this.at - start;
    recentTexts[slot] = this.bytes.toString(undefined, start, this.at);
    return recentTexts[slot];
  }

  /** Gives where the bytes that it passed begin. */
  private pass(length: number): number {
    const start = this.at;
    if (start + length > this.bytes.length) throw new Rejection("malformed");
    this.at += length;
    return start;
  }
}
