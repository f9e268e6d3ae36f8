import type { StoredLog, StoredSpan } from "@/lib/spans/types";
import { copyRows, withRows } from "../core/bulk";
import type { Database, Sql } from "../core/connect";
import { entryCountChanges, traceCountChanges } from "../counts/changes";
import { Catalog, type SeriesOrigin } from "./catalog";
import { type DerivedRows, deriveRows, traceColumns } from "./derived-rows";
import { type EntryRow, entryChangeColumns, entryColumns, groupForCounts } from "./entry-rows";
import { readLogs, readSpans } from "./read-stored";

/** Up to this many spans, a trace is derived again whenever one comes. Past it, that would take quadratic time. */
export const MAX_SPANS_DERIVED_AT_ONCE = 256;

export interface StoredTrace {
  spans: Map<string, StoredSpan>;
  logs: StoredLog[];
}

/** Keeps the derived tables and the counts in step with a project's spans, inside one transaction. */
export class TraceWriter {
  readonly projectId: number;

  private constructor(
    readonly sql: Sql,
    readonly catalog: Catalog,
  ) {
    this.projectId = catalog.projectId;
  }

  static async run<Result>(
    db: Database,
    projectId: number,
    work: (writer: TraceWriter) => Promise<Result>,
    source: SeriesOrigin = "arrives",
  ): Promise<Result> {
    const catalog = await Catalog.open(db, projectId, source);
    const result = await db.writer.begin(async (sql) => {
      const done = await work(new TraceWriter(sql, catalog));
      await catalog.save(sql);
      return done;
    });
    catalog.markCommitted();
    return result as Result;
  }

  /** Stores the traces that are new and locks the others, in one sorted pass. Returns the ids of the new ones. */
  async insertOrLock(traces: DerivedRows[]): Promise<Set<string>> {
    const inserted = await withRows<DerivedRows, { id: string }>(
      this.sql,
      traceColumns(this.projectId),
      traces,
      (names, select) => `
        with inserted as (
          insert into traces (${names}) ${select} order by trace_id
          on conflict (trace_id, project_id) do update set derive_at = null where false
          returning trace_id, project_id, start_time, series
        ), counted as (${traceCountChanges("inserted", 1)})
        select replace(trace_id::text, '-', '') as id from inserted`,
    );
    const ids = new Set(inserted.map((row) => row.id));
    const entries = traces.flatMap(({ summary, entries }) => (ids.has(summary.traceId) ? entries : []));
    await this.insertEntries(entries);
    return ids;
  }

  /** Replaces all that was derived for these locked traces with what their stored spans now give. */
  async derive(traceIds: string[], now?: Date): Promise<void> {
    const stored = await this.readBack(traceIds);
    const withSpans = [...stored].filter(([, { spans }]) => spans.size > 0);
    await this.replace(
      withSpans.map(([id, { spans, logs }]) => deriveRows(this.catalog, id, [...spans.values()], logs, now)),
    );
  }

  async readBack(traceIds: string[]): Promise<Map<string, StoredTrace>> {
    if (traceIds.length === 0) return new Map();
    const [{ byTrace }, logs] = await Promise.all([
      readSpans(this.sql, this.projectId, traceIds, "facts"),
      readLogs(this.sql, this.projectId, traceIds),
    ]);
    const spansOf = (id: string): StoredTrace["spans"] =>
      new Map(byTrace.get(id)?.map(({ span }) => [span.spanId, span]));
    return new Map(traceIds.map((id) => [id, { spans: spansOf(id), logs: logs.get(id) ?? [] }]));
  }

  /** Puts these in place of what was derived for the same traces, which must be locked. An entry that is the same stays. */
  async replace(traces: DerivedRows[]): Promise<void> {
    if (traces.length === 0) return;
    const entries = traces.flatMap((trace) => trace.entries);
    const unchanged = await this.removeEntries(
      traces.map(({ summary }) => summary.traceId),
      entries.flatMap(({ digest }) => digest ?? []),
    );
    await withRows(
      this.sql,
      traceColumns(this.projectId),
      traces,
      (names, select) => `
        with fresh as (${select}), counted as (${traceCountChanges("fresh", 1)})
        insert into traces (${names}) select * from fresh on conflict (trace_id, project_id)
        do update set (${names}) = row(${names.replaceAll(/\w+/g, "excluded.$&")})`,
    );
    await this.insertEntries(entries.filter(({ digest }) => !unchanged.has(digest)));
  }

  /** Takes these locked traces out of the entries and the counts, but for the entries with these digests. Returns those that stay. */
  async removeEntries(traceIds: string[], except: number[] = []): Promise<Set<EntryRow["digest"]>> {
    const { sql, projectId } = this;
    const [bounds] = await sql<{ first: Date | null; last: Date | null }[]>`
      with stale as (select * from traces where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[])),
      counted as (${sql.unsafe(traceCountChanges("stale", -1))})
      select min(start_time) as first, max(last_entry_time) as last from stale`;
    if (!bounds?.first) return new Set();
    const theirs = sql`project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) and start_time between ${bounds.first} and ${bounds.last}`;
    const [, left] = await Promise.all([
      sql`
        with removed as (
          delete from entries where ${theirs} and (digest in (select unnest(${`{${except}}`}::text::bigint[]))) is not true
          returning *
        ) ${sql.unsafe(entryCountChanges("removed", -1))}`,
      sql<{ digest: number }[]>`select digest::float8 from entries where ${theirs}`,
    ]);
    return new Set(left.map(({ digest }) => digest));
  }

  private async insertEntries(entries: EntryRow[]): Promise<void> {
    await copyRows(this.sql, "entries", entryColumns(this.projectId), entries);
    await copyRows(this.sql, "entry_count_changes", entryChangeColumns(this.projectId), groupForCounts(entries));
  }
}
