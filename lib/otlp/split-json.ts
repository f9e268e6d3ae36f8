import { OtlpError, undecodable } from "./errors";
import { MAX_HEADER_BYTES, MAX_RECORD_BYTES, MAX_VALUES_PER_RECORD } from "./limits";
import { ENVELOPE_KEYS } from "./records";
import { type Header, type Reading, Splitter } from "./splitter";

const [QUOTE, COMMA, COLON, BACKSLASH] = [0x22, 0x2c, 0x3a, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
export const BYTES = { QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT };
const BYTE_ORDER_MARK = [0xef, 0xbb, 0xbf];
const END = -1;
/** Keys and unknown fields are parsed up to this size. Past it, only their brackets are checked. */
const LONGEST_CHECKED = 4096;
/** Each item of a list is written with a brace and a comma. */
const MAX_MARKS = 2 * MAX_VALUES_PER_RECORD;
/** Parsing this many takes a few milliseconds. */
const DENSE_MARKS = 20_000;

const isSpace = (byte: number): boolean => byte === 0x20 || byte === 0x0a || byte === 0x0d || byte === 0x09;

export function parseJson(bytes: Buffer | string): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch (error) {
    throw undecodable("json", (error as Error).message);
  }
}

export function notAList(key: string): OtlpError {
  return new OtlpError("undecodable", `The body is not an OTLP request: expected an object whose ${key} is an array.`);
}

/** Finds where a value ends, over any number of chunks. `JSON.parse` judges the rest. */
class ValueScan {
  done = false;
  /** Brackets that open, and commas: no fewer than the values that parsing would build. */
  marks = 0;
  private depth = 0;
  private inString = false;
  private escaped = false;

  /** Gives the offset after the value, or the chunk's length. */
  scan(chunk: Buffer, start: number): number {
    let at = start;
    while (at < chunk.length && !this.done) {
      if (this.inString) at = this.scanString(chunk, at);
      else if (this.takes(chunk[at] as number)) at++;
    }
    return at;
  }

  /** False for the byte that follows a number or a word. */
  private takes(byte: number): boolean {
    if (byte === QUOTE) this.inString = true;
    else if (byte === OPEN_OBJECT || byte === OPEN_LIST) {
      this.depth++;
      this.marks++;
    } else if (this.depth === 0) {
      this.done = byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_LIST || isSpace(byte);
      return !this.done;
    } else if (byte === COMMA) this.marks++;
    else if (byte === CLOSE_OBJECT || byte === CLOSE_LIST) this.done = --this.depth === 0;
    return true;
  }

  private scanString(chunk: Buffer, start: number): number {
    const { length } = chunk;
    let at = this.escaped ? start + 1 : start;
    while (at < length) {
      const byte = chunk[at++];
      if (byte === BACKSLASH) at++;
      else if (byte === QUOTE) {
        this.inString = false;
        this.done = this.depth === 0;
        break;
      }
    }
    this.escaped = at > length;
    return Math.min(at, length);
  }
}

export class JsonSplitter extends Splitter {
  protected readonly encoding = "json";

  protected *readRequest(): Reading {
    for (const byte of BYTE_ORDER_MARK) if ((yield* this.peek()) === byte) this.at++;
    const first = yield* this.peek();
    if (first === END) return;
    if (first !== OPEN_OBJECT) throw undecodable("json", "the top level must be an object");
    const [listKey] = ENVELOPE_KEYS[this.signal];
    let [hasList, hasOthers] = [false, false];
    for (let more = yield* this.open(CLOSE_OBJECT); more; more = yield* this.next(CLOSE_OBJECT)) {
      const isList = (yield* this.readKey()) === listKey;
      [hasList, hasOthers] = [hasList || isList, hasOthers || !isList];
      yield* isList ? this.readList(listKey, () => this.readEnvelope()) : this.readSmall();
    }
    if ((yield* this.peek()) !== END) throw this.unexpected("the end");
    // Unknown fields must be ignored, but a body with nothing else is a mistake that the sender should hear of.
    if (hasOthers && !hasList)
      this.warning = `Nothing was stored: the body has no ${listKey} field. OTLP/JSON keys are lowerCamelCase.`;
  }

  /** A resource with its scopes or, given the resource, a scope with its records. */
  private *readEnvelope(resource?: Header): Reading {
    const headerKey = resource ? "scope" : "resource";
    const listKey = ENVELOPE_KEYS[this.signal][resource ? 2 : 1];
    const first = yield* this.peek();
    if (first !== OPEN_OBJECT) throw first === END ? this.unexpected("an object") : notAList(listKey);
    const header = this.newHeader(headerKey);
    const readItem = (): Reading => (resource ? this.readRecord(resource, header) : this.readEnvelope(header));
    for (let more = yield* this.open(CLOSE_OBJECT); more; more = yield* this.next(CLOSE_OBJECT)) {
      const key = yield* this.readKey();
      if (key === headerKey && !header.known)
        [header.bytes, header.known] = [yield* this.readValue(MAX_HEADER_BYTES), true];
      else yield* key === listKey ? this.readList(listKey, readItem) : this.readSmall();
    }
    header.known = true;
  }

  private *readRecord(resource: Header, scope: Header): Reading {
    const { position } = this;
    const scan = new ValueScan();
    const bytes = yield* this.readValue(MAX_RECORD_BYTES, scan);
    this.addRecord({ bytes, resource, scope, position, isDense: scan.marks > DENSE_MARKS });
  }

  private *readList(key: string, readItem: () => Reading): Reading {
    if ((yield* this.peek()) === OPEN_LIST) {
      for (let more = yield* this.open(CLOSE_LIST); more; more = yield* this.next(CLOSE_LIST)) yield* readItem();
    } else if ((yield* this.readSmall()) !== null) throw notAList(key);
  }

  private *readKey(): Reading<unknown> {
    if ((yield* this.peek()) !== QUOTE) throw this.unexpected("a key");
    const key = yield* this.readSmall();
    if ((yield* this.peek()) !== COLON) throw this.unexpected("a colon");
    this.at++;
    return key;
  }

  private *readSmall(): Reading<unknown> {
    const bytes = yield* this.readValue(LONGEST_CHECKED);
    return bytes ? parseJson(bytes) : undefined;
  }

  private *readValue(limit: number, value = new ValueScan()): Reading<Buffer | null> {
    yield* this.peek();
    while (!value.done) {
      if (!(yield* this.hasMore())) throw this.unexpected("a value");
      this.keep(value.scan(this.chunk, this.at), limit);
    }
    const bytes = this.kept(limit);
    if (bytes?.length === 0) throw this.unexpected("a value");
    return value.marks > MAX_MARKS ? null : bytes;
  }

  /** Steps into an object or a list, and says whether it holds anything. */
  private *open(closer: number): Reading<boolean> {
    this.countField();
    this.at++;
    const isEmpty = (yield* this.peek()) === closer;
    if (isEmpty) this.at++;
    return !isEmpty;
  }

  private *next(closer: number): Reading<boolean> {
    const byte = yield* this.peek();
    if (byte !== COMMA && byte !== closer) throw this.unexpected(`a comma or ${String.fromCharCode(closer)}`);
    if (byte === COMMA) this.countField();
    this.at++;
    return byte === COMMA;
  }

  /** The next byte that is not white space. */
  private *peek(): Reading<number> {
    while (this.at < this.chunk.length || (yield* this.hasMore())) {
      const byte = this.chunk[this.at] as number;
      if (!isSpace(byte)) return byte;
      this.at++;
    }
    return END;
  }

  private unexpected(wanted: string): OtlpError {
    const fault = this.at < this.chunk.length ? `expected ${wanted} at offset ${this.position}` : "it ends too early";
    return undecodable("json", fault);
  }
}
