import type { StoredLog, StoredSpan } from "@/lib/spans/types";
import { copyRows, withRows } from "../core/bulk";
import type { Database, Sql } from "../core/connect";
import { entryCountChanges, traceCountChanges } from "../counts/changes";
import { Catalog, type SeriesOrigin } from "./catalog";
import {
  type DerivedRows,
  deriveRows,
  entryChangeColumns,
  entryColumns,
  groupForCounts,
  traceColumns,
} from "./derived-rows";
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
          on conflict (trace_id, project_id) do update set unsettled = true where false
          returning trace_id, project_id, start_time, series
        ), counted as (${traceCountChanges("inserted", 1)})
        select replace(trace_id::text, '-', '') as id from inserted`,
    );
    const ids = new Set(inserted.map((row) => row.id));
    await this.insertEntries(traces.filter(({ summary }) => ids.has(summary.traceId)));
    return ids;
  }

  /** Replaces all that was derived for these locked traces with what their stored spans now give. */
  async derive(traceIds: string[]): Promise<void> {
    const stored = await this.readBack(traceIds);
    const withSpans = [...stored].filter(([, { spans }]) => spans.size > 0);
    await this.replace(
      withSpans.map(([id, { spans, logs }]) => deriveRows(this.catalog, id, [...spans.values()], logs)),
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

  /** Puts these in place of what was derived for the same traces, which must be locked. */
  async replace(traces: DerivedRows[]): Promise<void> {
    if (traces.length === 0) return;
    await this.removeEntries(traces.map(({ summary }) => summary.traceId));
    await withRows(
      this.sql,
      traceColumns(this.projectId),
      traces,
      (names, select) => `
        with fresh as (${select}), counted as (${traceCountChanges("fresh", 1)})
        insert into traces (${names}) select * from fresh on conflict (trace_id, project_id)
        do update set (${names}) = row(${names.replaceAll(/\w+/g, "excluded.$&")}), unsettled = false`,
    );
    await this.insertEntries(traces);
  }

  /** Takes these locked traces out of the entries and the counts. */
  async removeEntries(traceIds: string[]): Promise<void> {
    const { sql, projectId } = this;
    const [bounds] = await sql<{ first: Date | null; last: Date | null }[]>`
      with stale as (select * from traces where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[])),
      counted as (${sql.unsafe(traceCountChanges("stale", -1))})
      select min(start_time) as first, max(last_entry_time) as last from stale`;
    if (!bounds?.first) return;
    await sql`
      with removed as (
        delete from entries
        where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) and start_time between ${bounds.first} and ${bounds.last}
        returning *
      ) ${sql.unsafe(entryCountChanges("removed", -1))}`;
  }

  private async insertEntries(traces: DerivedRows[]): Promise<void> {
    const entries = traces.flatMap((trace) => trace.entries);
    await copyRows(this.sql, "entries", entryColumns(this.projectId), entries);
    await copyRows(this.sql, "entry_count_changes", entryChangeColumns(this.projectId), groupForCounts(entries));
  }
}
