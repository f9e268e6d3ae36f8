import { checkBodySize, tooLarge } from "./errors";
import { MAX_ENVELOPE_FIELDS, MAX_RECORD_BYTES, MAX_RECORDS_PER_REQUEST, MIB } from "./limits";
import type { Encoding, Signal } from "./types";

export const PIECE_BYTES = 2 * MIB;
/** Also the most in one transaction, so that it holds few locks, and the thread only briefly. */
export const PIECE_RECORDS = 1024;

/** What a list of records shares: its resource, or its scope. */
export interface Header {
  /** Null if it is too large. */
  bytes: Buffer | null;
  /** Fields may come in any order, so a record can be met before its header, and then waits for it. */
  known: boolean;
}

export interface RawRecord {
  /** Null if it is too large. */
  bytes: Buffer | null;
  resource: Header;
  scope: Header;
  /** Where it starts in the body. */
  position: number;
  /** JSON of too many values to parse in one step. */
  isDense?: boolean;
}

export interface Piece {
  encoding: Encoding;
  records: RawRecord[];
}

/** Pauses where it needs the next chunk. */
export type Reading<Result = void> = Generator<void, Result, void>;

const NO_BYTES = Buffer.alloc(0);

/** Finds the records of a request as its bytes arrive, without decoding them, and hands them on in bounded pieces. */
export abstract class Splitter {
  /** For the sender, about a body that is valid and yet a mistake. */
  warning = "";
  protected abstract readonly encoding: Encoding;
  protected chunk: Buffer = NO_BYTES;
  protected at = 0;
  private received = 0;
  private ended = false;
  private readonly reading = this.readRequest();
  private readonly found: RawRecord[] = [];
  private recordCount = 0;
  private fieldCount = 0;
  /** The parts of the value that is being read, while it is within its limit. */
  private parts: Buffer[] = [];
  private partsSize = 0;

  constructor(protected readonly signal: Signal) {}

  /** The bytes of the body that are still kept. */
  get heldBytes(): number {
    const [oldest] = this.found;
    if (oldest) return this.received - oldest.position;
    return this.parts.length > 0 ? this.partsSize : 0;
  }

  /** Gives the pieces that this chunk completes. */
  push(chunk: Buffer): Piece[] {
    this.received += chunk.length;
    checkBodySize(this.signal, this.received);
    [this.chunk, this.at] = [chunk, 0];
    this.reading.next();
    const pieces: Piece[] = [];
    while (this.found.length > PIECE_RECORDS || this.heldBytes > PIECE_BYTES) {
      const piece = this.takePiece();
      if (!piece) break;
      pieces.push(piece);
    }
    if (this.heldBytes > MAX_RECORD_BYTES + PIECE_BYTES)
      throw tooLarge(this.signal, `${MAX_RECORD_BYTES / MIB} MiB of records that no resource and scope come before`);
    return pieces;
  }

  /** Gives the remaining pieces. */
  end(): Piece[] {
    this.ended = true;
    this.reading.next();
    const pieces: Piece[] = [];
    for (let piece = this.takePiece(); piece; piece = this.takePiece()) pieces.push(piece);
    return pieces;
  }

  protected abstract readRequest(): Reading;

  protected get position(): number {
    return this.received - this.chunk.length + this.at;
  }

  /** Waits for a byte at `at`. False at the end of the body. */
  protected *hasMore(): Reading<boolean> {
    while (this.at >= this.chunk.length) {
      if (this.ended) return false;
      yield;
    }
    return true;
  }

  /** Passes the chunk up to `end`, as part of a value that is kept while it has at most `limit` bytes. */
  protected keep(end: number, limit: number): void {
    this.partsSize += end - this.at;
    if (this.partsSize <= limit) this.parts.push(this.chunk.subarray(this.at, end));
    else this.parts = [];
    this.at = end;
  }

  /** The value that was passed, or null if it outgrew its limit. */
  protected kept(limit: number): Buffer | null {
    const { parts, partsSize } = this;
    [this.parts, this.partsSize] = [[], 0];
    if (partsSize > limit) return null;
    return parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts);
  }

  /** Nothing is read from the resource of a log record, so none waits for it. */
  protected newHeader(of: "resource" | "scope"): Header {
    return { bytes: NO_BYTES, known: of === "resource" && this.signal === "logs" };
  }

  protected addRecord(record: RawRecord): void {
    if (++this.recordCount > MAX_RECORDS_PER_REQUEST)
      throw tooLarge(this.signal, `${MAX_RECORDS_PER_REQUEST.toLocaleString("en-US")} records`);
    this.found.push(record);
  }

  protected countField(): void {
    if (++this.fieldCount > MAX_ENVELOPE_FIELDS)
      throw tooLarge(this.signal, `${MAX_ENVELOPE_FIELDS.toLocaleString("en-US")} fields around its records`);
  }

  private takePiece(): Piece | null {
    const end = (this.found[0]?.position ?? 0) + PIECE_BYTES;
    let count = 0;
    for (const { resource, scope, position } of this.found) {
      if (count === PIECE_RECORDS || position >= end || !resource.known || !scope.known) break;
      count++;
    }
    return count > 0 ? { encoding: this.encoding, records: this.found.splice(0, count) } : null;
  }
}
