import type postgres from "postgres";
import type { StoredLog } from "@/lib/spans/types";
import { withRows } from "../bulk";
import type { Database, Sql } from "../connect";
import { countEntries, countTraces } from "../counts/changes";
import { Catalog } from "./catalog";
import { type DerivedRows, deriveRows, entryColumns, traceColumns } from "./derived-rows";
import { readLogs, readSpans } from "./read-stored";
import { toStoredSpan } from "./span-rows";

/** Up to this many spans, a trace is derived again whenever one comes. Past it, that would take quadratic time. */
const MAX_SPANS_DERIVED_AT_ONCE = 256;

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
    pool: postgres.Sql,
    projectId: number,
    work: (writer: TraceWriter) => Promise<Result>,
  ): Promise<Result> {
    const catalog = await Catalog.open(db, projectId);
    const result = await pool.begin(async (sql) => {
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
        ), counted as (${countTraces("inserted", 1)})
        select replace(trace_id::text, '-', '') as id from inserted`,
    );
    const ids = new Set(inserted.map((row) => row.id));
    await this.insertEntries(traces.filter(({ summary }) => ids.has(summary.traceId)));
    return ids;
  }

  /** For locked traces that gained spans or log records: derives the short ones now and leaves the long ones to settle. */
  async noteChanged(traceIds: string[]): Promise<void> {
    if (traceIds.length === 0) return;
    const deferred = await this.sql<{ id: string }[]>`
      update traces set unsettled = true
      where project_id = ${this.projectId} and trace_id = any(${traceIds}::uuid[]) and span_count > ${MAX_SPANS_DERIVED_AT_ONCE}
      returning replace(trace_id::text, '-', '') as id`;
    const long = new Set(deferred.map((row) => row.id));
    await this.derive(traceIds.filter((id) => !long.has(id)));
  }

  /** Replaces all that was derived for these locked traces with what their stored spans now give. */
  async derive(traceIds: string[]): Promise<void> {
    if (traceIds.length === 0) return;
    const [spans, logs] = await Promise.all([
      readSpans(this.sql, this.projectId, traceIds, "facts"),
      readLogs(this.sql, this.projectId, traceIds),
    ]);
    const noLogs: StoredLog[] = [];
    const traces = [...spans].map(([id, rows]) =>
      deriveRows(this.catalog, id, rows.map(toStoredSpan), logs.get(id) ?? noLogs),
    );
    await this.removeEntries([...spans.keys()]);
    await withRows(
      this.sql,
      traceColumns(this.projectId),
      traces,
      (names, select) => `
      with fresh as (${select}), counted as (${countTraces("fresh", 1)})
      update traces t set (${names}) = row(${names.replaceAll(/\w+/g, "fresh.$&")}), unsettled = false
      from fresh where t.trace_id = fresh.trace_id and t.project_id = fresh.project_id and t.trace_id = any($2::uuid[])`,
    );
    await this.insertEntries(traces);
  }

  /** Takes these locked traces out of the entries and the counts. */
  async removeEntries(traceIds: string[]): Promise<void> {
    const { sql, projectId } = this;
    const [bounds] = await sql<{ first: Date | null; last: Date | null }[]>`
      with stale as (select * from traces where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[])),
      counted as (${sql.unsafe(countTraces("stale", -1))})
      select min(start_time) as first, max(last_entry_time) as last from stale`;
    if (!bounds?.first) return;
    await sql`
      with removed as (
        delete from entries
        where project_id = ${projectId} and trace_id = any(${traceIds}::uuid[]) and start_time between ${bounds.first} and ${bounds.last}
        returning *
      ) ${sql.unsafe(countEntries("removed", -1))}`;
  }

  private async insertEntries(traces: DerivedRows[]): Promise<void> {
    await withRows(
      this.sql,
      entryColumns(this.projectId),
      traces.flatMap((trace) => trace.entries),
      (names, select) =>
        `with added as (${select}), stored as (insert into entries (${names}) select * from added) ${countEntries("added", 1)}`,
    );
  }
}
