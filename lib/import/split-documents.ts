import { MAX_RECORD_BYTES, MIB } from "@/lib/otlp/limits";

/** What is wrong at a place, which reads like "line 7". It never quotes the file. */
export interface Problem {
  place: string;
  problem: string;
}

export interface JsonDocument {
  place: string;
  value: unknown;
  size: number;
}

const [TAB, SPACE, QUOTE, COMMA, BACKSLASH] = [0x09, 0x20, 0x22, 0x2c, 0x5c];
const [OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] = [0x5b, 0x5d, 0x7b, 0x7d];
const QUOTE_OR_BACKSLASH = /["\\]/g;
/** Files joined with cat keep each one's. */
const BYTE_ORDER_MARK = 0xfeff;

/** Two bytes can make an object, so a document's size alone does not bound its memory. */
const MAX_VALUES = 8_000_000;
const TOO_LARGE = `larger than ${MAX_RECORD_BYTES / MIB} MiB or ${MAX_VALUES / 1e6} million values. Export it in smaller parts`;
const ENDS_EARLY = "not valid JSON (it ends too early)";

/** No document holds one of these, so a line that starts so shows that the one before was left unfinished. */
const NEW_DOCUMENT = /^\{\s*"(?:resource_?(?:spans|logs|metrics)|batches)"/i;
/** How much of a line is enough to tell how it starts. */
const LINE_HEAD = 256;
const SHORTEST_UNSAFE_INTEGER = 16;

const placeOf = (first: number, last: number): string =>
  first === last ? `line ${first}` : `lines ${first} to ${last}`;

/** Finds where one object ends, over any number of pieces of lines. `JSON.parse` judges the rest. */
class ObjectScan {
  depth = 0;
  inString = false;
  lastLine: number;
  private escaped = false;
  private size = 0;
  private values = 0;
  private parts: string[] = [];
  private wordLength = 0;
  private wordHasCapital = false;
  /** The start and end of each number that `JSON.parse` may round or refuse. */
  private readonly oddNumbers: [number, number][] = [];

  constructor(
    readonly firstLine: number,
    readonly indent: number,
  ) {
    this.lastLine = firstLine;
  }

  /** Gives the offset after the object, or the text's length. */
  scan(text: string, start: number): number {
    let at = start;
    while (at < text.length) {
      if (this.inString) at = this.passString(text, at);
      else if (this.closesWith(text.charCodeAt(at), this.size + at++ - start)) break;
    }
    this.size += at - start;
    if (this.isTooLarge) this.parts = [];
    else this.parts.push(text.slice(start, at));
    return at;
  }

  parse(): JsonDocument | Problem {
    const place = placeOf(this.firstLine, this.lastLine);
    if (this.isTooLarge) return { place, problem: TOO_LARGE };
    const text = this.withOddNumbersQuoted();
    try {
      return { place, value: JSON.parse(text), size: this.size };
    } catch (error) {
      // V8's message quotes the input, which may be a prompt.
      const [, position] = /in JSON at position (\d+)(?: \(line.*)?$/.exec((error as Error).message) ?? [];
      const line = position && this.firstLine + text.slice(0, Number(position)).split("\n").length - 1;
      return { place: line ? `line ${line}` : place, problem: "not valid JSON" };
    }
  }

  private get isTooLarge(): boolean {
    return this.size > MAX_RECORD_BYTES || this.values > MAX_VALUES;
  }

  /** Gives the offset after the next quote or escape, or the text's length. */
  private passString(text: string, start: number): number {
    QUOTE_OR_BACKSLASH.lastIndex = this.escaped ? start + 1 : start;
    const found = QUOTE_OR_BACKSLASH.test(text);
    const end = found ? QUOTE_OR_BACKSLASH.lastIndex : text.length;
    this.escaped = found && text.charCodeAt(end - 1) === BACKSLASH;
    this.inString = !found || this.escaped;
    return end;
  }

  private closesWith(code: number, offset: number): boolean {
    if (isOfWord(code)) {
      this.wordLength++;
      this.wordHasCapital ||= code >= 0x41 && code <= 0x5a;
      return false;
    }
    if ((this.wordLength >= SHORTEST_UNSAFE_INTEGER || this.wordHasCapital) && !this.isTooLarge)
      this.oddNumbers.push([offset - this.wordLength, offset]);
    this.wordLength = 0;
    this.wordHasCapital = false;
    if (code === QUOTE) this.inString = true;
    else if (code === COMMA) this.values++;
    else if (code === OPEN_OBJECT || code === OPEN_LIST) [this.depth, this.values] = [this.depth + 1, this.values + 1];
    else if (code === CLOSE_OBJECT || code === CLOSE_LIST) return --this.depth === 0;
    return false;
  }

  /** Tools write nanoseconds and 64-bit ids as bare numbers, whose last digits would be rounded, and Python writes NaN. */
  private withOddNumbersQuoted(): string {
    const text = this.parts.join("");
    let [quoted, from] = ["", 0];
    for (const [start, end] of this.oddNumbers) {
      const number = text.slice(start, end);
      if (!/^-?(?:\d+|NaN|Infinity)$/.test(number) || Number.isSafeInteger(Number(number))) continue;
      [quoted, from] = [`${quoted}${text.slice(from, start)}"${number}"`, end];
    }
    return quoted + text.slice(from);
  }
}

/** A letter, a digit, or one of `+ - .`. */
function isOfWord(code: number): boolean {
  const lower = code | 0x20;
  return (code >= 0x2d && code <= 0x39) || code === 0x2b || (lower >= 0x61 && lower <= 0x7a);
}

/** Lines that are passed over, until one starts a document no deeper than the broken one did. */
interface Skipping {
  firstLine: number;
  lastLine: number;
  indent: number;
  problem: string;
}

class DocumentSplitter {
  readonly found: (JsonDocument | Problem)[] = [];
  private line = 1;
  private indent = 0;
  private atLineStart = true;
  private openLists = 0;
  private object: ObjectScan | null = null;
  private skipping: Skipping | null = null;

  /** Takes a line, or a part of one. */
  push(text: string): void {
    if (this.atLineStart && text.trim()) this.startLine(text);
    for (let at = 0; at < text.length && !this.skipping; ) {
      if (!this.object) at = this.passSeparators(text, at);
      if (!this.object) continue;
      at = this.object.scan(text, at);
      if (this.object.depth > 0) continue;
      this.found.push(this.object.parse());
      this.object = null;
    }
  }

  endLine(): void {
    if (this.object?.inString) this.abandon(this.object);
    this.object?.scan("\n", 0);
    [this.line, this.atLineStart] = [this.line + 1, true];
  }

  end(): void {
    if (this.object) this.abandon(this.object);
    if (!this.skipping && this.openLists > 0)
      this.found.push({ place: "", problem: "ends before its array is closed" });
    this.stopSkipping();
  }

  private startLine(text: string): void {
    const head = text.trimStart();
    [this.atLineStart, this.indent] = [false, text.replace(/^\uFEFF/, "").length - head.length];
    const { object } = this;
    if (object && this.indent <= object.indent && NEW_DOCUMENT.test(head)) this.abandon(object);
    else if (object) object.lastLine = this.line;
    if (!this.skipping) return;
    if (this.indent <= this.skipping.indent && /^(?:\{|\[\s*(?:[[{]|$))/.test(head)) this.stopSkipping();
    else this.skipping.lastLine = this.line;
  }

  /** Arrays around documents are only passed through, so that one of any length is streamed. */
  private passSeparators(text: string, start: number): number {
    for (let at = start; at < text.length; at++) {
      const code = text.charCodeAt(at);
      if (code === OPEN_LIST) this.openLists++;
      else if (code === CLOSE_LIST) this.openLists = Math.max(0, this.openLists - 1);
      else if (code === OPEN_OBJECT) {
        this.object = new ObjectScan(this.line, this.indent);
        return at;
      } else if (code !== SPACE && code !== TAB && code !== COMMA && code !== BYTE_ORDER_MARK) {
        const { line, indent } = this;
        this.skipping = { firstLine: line, lastLine: line, indent, problem: "not a JSON object" };
        break;
      }
    }
    return text.length;
  }

  private abandon({ firstLine, lastLine, indent }: ObjectScan): void {
    [this.object, this.skipping] = [null, { firstLine, lastLine, indent, problem: ENDS_EARLY }];
  }

  private stopSkipping(): void {
    if (!this.skipping) return;
    const { firstLine, lastLine, problem } = this.skipping;
    this.found.push({ place: placeOf(firstLine, lastLine), problem });
    // The lines that were passed over may have closed them.
    [this.skipping, this.openLists] = [null, 0];
  }
}

/**
 * Streams the JSON objects of a file: one on each line or over many, back to back, or in an array.
 * A streaming JSON parser cannot go on after a broken line, and takes several times as long as `JSON.parse`.
 */
export async function* splitDocuments(chunks: AsyncIterable<string>): AsyncGenerator<JsonDocument | Problem> {
  const splitter = new DocumentSplitter();
  let held = "";
  const take = (text: string, isLast: boolean): void => {
    // A return at the end may be half of a line ending.
    const lines = text.split(isLast ? /\r\n?|\n/ : /\r\n|\r(?!$)|\n/);
    const tail = lines.pop() ?? "";
    for (const line of lines) {
      splitter.push(line);
      splitter.endLine();
    }
    held = isLast || (tail.length >= LINE_HEAD && !tail.endsWith("\r")) ? "" : tail;
    if (!held) splitter.push(tail);
  };
  for await (const chunk of chunks) {
    take(held + chunk, false);
    yield* splitter.found.splice(0);
  }
  take(held, true);
  splitter.end();
  yield* splitter.found;
}
