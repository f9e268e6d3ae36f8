import { LRUCache } from "lru-cache";
import { MINUTE_MS } from "@/lib/base/time";
import type { SpanDimensions, StoredSpan } from "@/lib/spans/types";
import type { Database } from "../core/connect";
import { type IncomingSpan, type SpanRow, toStoredSpan } from "./span-rows";

const MOST_BYTES = 40 * 1024 * 1024;
const BYTES_BESIDE_TEXT = 500;

/** Of each stored entry. Null for one that has none. */
export type Digests = (number | null)[];

/** All that deriving a trace again needs of what is stored. */
export class TraceContents {
  private readonly spans = new Map<string, StoredSpan>();
  /** Counts a replaced span twice, which errs on the safe side. */
  bytes = BYTES_BESIDE_TEXT;
  digests: Digests = [];
  mayHaveLogs = false;

  get spanCount(): number {
    return this.spans.size;
  }

  has(spanId: string): boolean {
    return this.spans.has(spanId);
  }

  /** The row must have no details and no content. */
  add(row: SpanRow, resource: SpanDimensions | undefined): void {
    this.spans.set(row.spanId, toStoredSpan(row, resource));
    this.bytes += BYTES_BESIDE_TEXT + row.facts.length + row.name.length;
  }

  /** Read anew from their rows, since a fact as sent may be a slice that keeps a whole prompt alive. */
  addSent(sent: IncomingSpan[]): void {
    for (const { row, span } of sent) this.add({ ...row, details: "", content: null }, span.facts.resource);
  }

  /** Deriving must leave them as they are. */
  list(): StoredSpan[] {
    return [...this.spans.values()];
  }
}

type Kept = LRUCache<string, { version: string; contents: TraceContents }>;
const keptByDatabase = new WeakMap<Database, Kept>();

function keptOf(db: Database): Kept {
  const kept: Kept =
    keptByDatabase.get(db) ??
    new LRUCache({ maxSize: MOST_BYTES, sizeCalculation: ({ contents }) => contents.bytes, ttl: 2 * MINUTE_MS });
  keptByDatabase.set(db, kept);
  return kept;
}

export function forgetQuietTraces(db: Database): void {
  keptOf(db).purgeStale();
}

/**
 * Spares reading back a project's traces that are still coming. Each is kept with the transaction that last wrote its
 * row, and all that changes a trace writes its row. So after a rollback, a deletion or another copy's write it goes unused.
 */
export class TraceMemory {
  private readonly kept: Kept;

  constructor(
    db: Database,
    private readonly projectId: number,
  ) {
    this.kept = keptOf(db);
  }

  has(traceId: string): boolean {
    return this.kept.size > 0 && this.kept.has(traceId + this.projectId);
  }

  /** For the holder of the trace's lock, who may change what it gets. */
  take(traceId: string, version: string): TraceContents | undefined {
    const found = this.kept.get(traceId + this.projectId);
    if (found) this.kept.delete(traceId + this.projectId);
    return found?.version === version ? found.contents : undefined;
  }

  keep(traceId: string, version: string, contents: TraceContents): void {
    this.kept.set(traceId + this.projectId, { version, contents });
  }
}
