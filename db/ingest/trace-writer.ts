import { type Columns, copyRows, withRows } from "../core/bulk";
import type { Database, Sql } from "../core/connect";
import { type NeedPartitions, withPartitions } from "../core/partitions";
import { Catalog, DimensionsChanged, type SeriesOrigin } from "./catalog";
import { type DerivedRows, deriveRows } from "./derived-rows";
import { readContents, readDigests, readLogs, readTraceRows, type TraceRow } from "./read-stored";
import { ID_AND_VERSION, replaceDerived, type Versioned } from "./replace-derived";
import { type IncomingSpan, type SpanRow, spanColumns } from "./span-rows";
import { type TraceContents, TraceMemory } from "./trace-memory";

export interface SentTrace {
  traceId: string;
  /** No span twice. */
  sent: IncomingSpan[];
}

/** A stored trace whose lock is held. Whoever stores more of it adds that to its contents, if it has them. */
export interface OpenTrace extends TraceRow {
  contents?: TraceContents;
}

/** What a batch stored for a trace that is left to be settled. */
export interface Postponed {
  trace: OpenTrace;
  rows: SpanRow[];
  /** Not counting the spans that replaced a copy. */
  added: number;
}

/** Memory held more of a trace than is stored. It has forgotten it, so the transaction is done again. */
export class WrongGuess extends Error {}

const idsOf = (traces: { traceId: string }[]): string[] => traces.map(({ traceId }) => traceId);

/** Keeps the derived tables and the counts in step with a project's spans, inside one transaction. */
export class TraceWriter {
  readonly projectId: number;

  private constructor(
    readonly sql: Sql,
    readonly catalog: Catalog,
    readonly memory: TraceMemory,
    readonly needPartitions: NeedPartitions,
  ) {
    this.projectId = catalog.projectId;
  }

  static async run<Result>(
    db: Database,
    projectId: number,
    work: (writer: TraceWriter) => Promise<Result>,
    source: SeriesOrigin = "arrives",
  ): Promise<Result> {
    try {
      return await withPartitions(db, async (needPartitions) => {
        const catalog = await Catalog.open(db, projectId, source);
        const result = await db.writer.begin(async (sql) => {
          const done = await work(new TraceWriter(sql, catalog, new TraceMemory(db, projectId), needPartitions));
          await catalog.save(sql);
          return done;
        });
        catalog.markCommitted();
        return result as Result;
      });
    } catch (error) {
      if (error instanceof DimensionsChanged || error instanceof WrongGuess)
        return TraceWriter.run(db, projectId, work, source);
      throw error;
    }
  }

  async insertSpans(rows: SpanRow[]): Promise<void> {
    this.needPartitions(rows.map(({ startUs }) => startUs / 1000));
    await copyRows(this.sql, "spans", spanColumns(this.projectId), rows);
  }

  /** Those of these locked traces that are stored, with the contents that memory has of them. */
  async open(traceIds: string[]): Promise<OpenTrace[]> {
    const traces: OpenTrace[] = await readTraceRows(this.sql, this.projectId, traceIds);
    for (const trace of traces) trace.contents = this.memory.take(trace.traceId, trace.version);
    return traces;
  }

  /** Reads back the contents that are missing. Do so before storing spans, whose new resources are saved last. */
  async load(traces: OpenTrace[]): Promise<void> {
    const missing = traces.filter(({ contents }) => !contents);
    const read = await readContents(this.sql, this.projectId, idsOf(missing));
    for (const trace of missing) trace.contents = read.get(trace.traceId);
  }

  /** What each trace's spans and log records now give. A trace that has no spans is left out. */
  async derive(
    traces: OpenTrace[],
    now: Date = new Date(),
    { onlyChanges = false } = {},
  ): Promise<Map<OpenTrace, DerivedRows>> {
    await this.load(traces);
    const logs = await readLogs(this.sql, this.projectId, idsOf(traces.filter((t) => t.contents?.mayHaveLogs)));
    const derived = new Map<OpenTrace, DerivedRows>();
    for (const trace of traces) {
      const { traceId, contents } = trace;
      if (!contents?.spanCount) continue;
      contents.mayHaveLogs = logs.has(traceId);
      const stored = onlyChanges ? new Set(contents.digests) : undefined;
      derived.set(trace, deriveRows(this.catalog, traceId, contents.list(), logs.get(traceId) ?? [], now, stored));
    }
    return derived;
  }

  /** Puts these in place of what was derived for the same traces. Null takes a trace out of the entries and the counts. */
  async replace(derived: Map<OpenTrace, DerivedRows | null>, { isNews = false } = {}): Promise<Versioned[]> {
    const unknown = [...derived.keys()].filter(({ contents }) => !contents);
    const read = await readDigests(this.sql, this.projectId, idsOf(unknown));
    const replacements = Array.from(derived, ([stored, fresh]) => ({
      stored,
      fresh,
      digests: stored.contents?.digests ?? read.get(stored.traceId) ?? [],
    }));
    return replaceDerived(this, replacements, isNews);
  }

  /** Derives traces that have grown and stores the result. Each is remembered, unless it has just been closed. */
  async refresh(traces: OpenTrace[], now?: Date): Promise<void> {
    const derived = await this.derive(traces, now, { onlyChanges: true });
    const written = await this.replace(derived, { isNews: true });
    for (const [trace, fresh] of derived) {
      if (fresh.summary.isClosed && !trace.isClosed) trace.contents = undefined;
      trace.contents?.noteDerived(fresh);
    }
    this.remember(traces, written);
  }

  /** Notes only what finding the new spans needs, and leaves the rest for when the traces are settled. */
  async postpone(traces: Postponed[]): Promise<void> {
    const edge =
      (pick: (...startsMs: number[]) => number, round: (ms: number) => number) =>
      ({ rows }: Postponed): number | null =>
        rows.length > 0 ? round(pick(...rows.map(({ startUs }) => startUs / 1000))) : null;
    const columns: Columns<Postponed> = {
      grown_project: ["int", () => this.projectId],
      grown_id: ["uuid", ({ trace }) => trace.traceId],
      first: ["epoch_ms", edge(Math.min, Math.floor)],
      last: ["epoch_ms", edge(Math.max, Math.ceil)],
      added: ["int", ({ added }) => added],
    };
    const written = await withRows<Postponed, Versioned>(
      this.sql,
      columns,
      traces,
      (_, select) => `
        update traces
        set first_span_time = least(first_span_time, first), last_span_time = greatest(last_span_time, last),
          span_count = span_count + added, derive_at = least(derive_at, now())
        from (${select}) grown where trace_id = grown_id and project_id = grown_project returning ${ID_AND_VERSION}`,
    );
    this.remember(
      traces.map(({ trace }) => trace),
      written,
    );
  }

  /** With the versions that their rows now have: by default those that they had when they were opened. */
  remember(traces: OpenTrace[], rows: Versioned[] = traces): void {
    const versions = new Map(rows.map(({ traceId, version }) => [traceId, version]));
    for (const { traceId, contents } of traces) {
      const version = versions.get(traceId);
      if (version && contents?.spanCount) this.memory.keep(traceId, version, contents);
    }
  }
}
