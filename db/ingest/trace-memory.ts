import { LRUCache } from "lru-cache";
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import type { SpanDimensions, StoredSpan } from "@/lib/spans/types";
import type { Database } from "../core/connect";
import type { DerivedRows } from "./derived-rows";
import { type IncomingSpan, type SpanRow, toStoredSpan } from "./span-rows";

const MOST_BYTES = 40 * 1024 * 1024;
const BYTES_BESIDE_TEXT = 500;
/** Retention drops a day's spans without writing their traces' rows, but never those of the last 24 hours. */
const OLDEST_MS = 23 * HOUR_MS;

/** Of each stored entry. Null for one that has none. */
export type Digests = (number | null)[];

/** What a trace's row says of its entries and its place in the counts. */
export interface Derived {
  traceId: string;
  isClosed: boolean;
  startMs: number;
  lastEntryMs: number;
  /** As Postgres writes an array. */
  series: string;
}

/** All that deriving a trace again needs of what is stored. */
export class TraceContents {
  private readonly spans = new Map<string, StoredSpan>();
  /** Counts a replaced span twice, which errs on the safe side. */
  bytes = BYTES_BESIDE_TEXT;
  digests: Digests = [];
  /** Unknown until this copy of the app has written it. */
  derived?: Derived;
  mayHaveLogs = false;
  /** The earliest start of a span. */
  firstMs = Number.POSITIVE_INFINITY;

  get spanCount(): number {
    return this.spans.size;
  }

  has(spanId: string): boolean {
    return this.spans.has(spanId);
  }

  /** The row must have no details and no content. */
  add(row: SpanRow, resource: SpanDimensions | undefined): void {
    this.spans.set(row.spanId, toStoredSpan(row, resource));
    this.firstMs = Math.min(this.firstMs, row.startUs / 1000);
    this.bytes += BYTES_BESIDE_TEXT + row.facts.length + row.name.length;
  }

  /** Read anew from their rows, since a fact as sent may be a slice that keeps a whole prompt alive. */
  addSent(sent: IncomingSpan[]): void {
    for (const { row, span } of sent) this.add({ ...row, details: "", content: null }, span.facts.resource);
  }

  noteDerived({ summary, entries, unchanged, lastEntryMs, seriesIds }: DerivedRows): void {
    const { traceId, isClosed, startTime } = summary;
    this.digests = [...unchanged, ...entries.map(({ digest }) => digest)];
    this.derived = { traceId, isClosed, startMs: +startTime, lastEntryMs, series: `{${seriesIds}}` };
  }

  /** Deriving must leave them as they are. */
  list(): StoredSpan[] {
    return [...this.spans.values()];
  }
}

export interface Kept {
  version: string;
  contents: TraceContents;
}

const keptByDatabase = new WeakMap<Database, LRUCache<string, Kept>>();

function keptOf(db: Database): LRUCache<string, Kept> {
  const kept: LRUCache<string, Kept> =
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
  private readonly kept: LRUCache<string, Kept>;

  constructor(
    db: Database,
    private readonly projectId: number,
  ) {
    this.kept = keptOf(db);
  }

  peek(traceId: string): Kept | undefined {
    return this.kept.size > 0 ? this.kept.peek(traceId + this.projectId) : undefined;
  }

  /** Nobody else has what this gives, so it may be changed. */
  take(traceId: string, version: string): TraceContents | undefined {
    const found = this.kept.get(traceId + this.projectId);
    if (found) this.kept.delete(traceId + this.projectId);
    return found?.version === version ? found.contents : undefined;
  }

  keep(traceId: string, version: string, contents: TraceContents): void {
    if (contents.firstMs > Date.now() - OLDEST_MS) this.kept.set(traceId + this.projectId, { version, contents });
  }
}
