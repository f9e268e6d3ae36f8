import { DAY_MS, floorTo, MINUTE_MS } from "@/lib/base/time";
import { type Columns, copyRows, withRows } from "../core/bulk";
import type { Sql } from "../core/connect";
import type { NeedPartitions } from "../core/partitions";
import { entryCountChanges } from "../counts/changes";
import { type DerivedRows, traceColumns } from "./derived-rows";
import { type EntryRow, entryChangeColumns, entryColumns, groupForCounts } from "./entry-rows";
import { STAMP_NEWS } from "./news-times";
import { anyTrace, type TraceRow } from "./read-stored";
import type { Derived, Digests } from "./trace-memory";

const [NIL_ID, MAX_ID] = ["0".repeat(32), "f".repeat(32)];

export const ID_AND_VERSION = `replace(trace_id::text, '-', '') as "traceId", xmin::text as version`;
export type Versioned = Pick<TraceRow, "traceId" | "version">;

export interface Replacement {
  /** Absent for a new trace, which the statement that inserts it counts. */
  stored?: Derived;
  digests: Digests;
  /** Null takes the trace out of the entries and the counts, and leaves its row. */
  fresh: DerivedRows | null;
}

interface Transaction {
  sql: Sql;
  projectId: number;
  needPartitions: NeedPartitions;
}

/** Of these traces' entries, those with one of the digests or with none. */
async function deleteEntries(sql: Sql, projectId: number, traces: Derived[], digests: number[]): Promise<void> {
  if (traces.length === 0) return;
  // The times only choose partitions, and the plan must keep off their index. Whole days see to that where the statistics
  // are old. Where there are none, any range looks narrow, so the ids get one too.
  const from = floorTo(Math.min(...traces.map(({ startMs }) => startMs)), DAY_MS);
  const to = floorTo(Math.max(...traces.map(({ lastEntryMs }) => lastEntryMs)) + DAY_MS, DAY_MS);
  await sql`
    with removed as (
      delete from entries
      where trace_id = ${anyTrace(
        sql,
        traces.map(({ traceId }) => traceId),
      )}
        and start_time >= ${from} and start_time < ${to} and (project_id = ${projectId}) is true
        and trace_id between ${NIL_ID} and ${MAX_ID}
        and (digest is null or digest in (select unnest(${`{${digests}}`}::text::bigint[])))
      returning *
    ) ${sql.unsafe(entryCountChanges("removed", -1))}`;
}

interface TraceCountChange {
  bucketMs: number;
  series: string;
  traces: number;
}

async function recountTraces(sql: Sql, projectId: number, replacements: Replacement[]): Promise<void> {
  const changes = new Map<string, TraceCountChange>();
  const count = (startMs: number, series: string, traces: number): void => {
    const bucketMs = +floorTo(startMs, MINUTE_MS);
    const known = changes.get(bucketMs + series);
    if (known) known.traces += traces;
    else changes.set(bucketMs + series, { bucketMs, series, traces });
  };
  for (const { stored, fresh } of replacements) {
    if (!stored) continue;
    count(stored.startMs, stored.series, -1);
    if (fresh) count(fresh.summary.startTime.getTime(), `{${fresh.seriesIds}}`, 1);
  }
  const columns: Columns<TraceCountChange> = {
    project_id: ["int", () => projectId],
    bucket: ["epoch_ms", (change) => change.bucketMs],
    series: ["text", (change) => change.series, "?::bigint[]"],
    traces: ["int", (change) => change.traces],
  };
  const rows = [...changes.values()].filter(({ series, traces }) => traces !== 0 && series !== "{}");
  await withRows(sql, columns, rows, (names, select) => `insert into trace_count_changes (${names}) ${select}`);
}

/** Brings the entries and the counts of locked traces in line with what was just derived. An entry that is the same stays. */
export async function replaceEntries(
  { sql, projectId, needPartitions }: Transaction,
  replacements: Replacement[],
): Promise<void> {
  const [losing, lost, added]: [Derived[], number[], EntryRow[]] = [[], [], []];
  for (const { stored, digests, fresh } of replacements) {
    const stale = new Set(digests);
    for (const digest of fresh?.unchanged ?? []) stale.delete(digest);
    for (const entry of fresh?.entries ?? [])
      if (entry.digest === null || !stale.delete(entry.digest)) added.push(entry);
    if (stored && stale.size > 0) losing.push(stored);
    for (const digest of stale) if (digest !== null) lost.push(digest);
  }
  needPartitions(added.map(({ startMs }) => startMs));
  await Promise.all([deleteEntries(sql, projectId, losing, lost), recountTraces(sql, projectId, replacements)]);
  await copyRows(sql, "entries", entryColumns(projectId), added);
  await copyRows(sql, "entry_count_changes", entryChangeColumns(projectId), groupForCounts(added));
}

/** What an upsert of `traceColumns` sets in a row that is stored. */
export function traceUpdates({ isNews }: { isNews: boolean }): string {
  return Object.keys(traceColumns(0))
    .filter((name) => name !== "arrived_at")
    .map((name) => `${name} = excluded.${name}`)
    .concat(isNews ? STAMP_NEWS : [])
    .join(", ");
}

/** The same with their rows. */
export async function replaceDerived(
  transaction: Transaction,
  replacements: Replacement[],
  isNews: boolean,
): Promise<Versioned[]> {
  const written = await withRows<DerivedRows, Versioned>(
    transaction.sql,
    traceColumns(transaction.projectId),
    replacements.flatMap(({ fresh }) => fresh ?? []),
    (names, select) => `
      insert into traces (${names}) ${select} on conflict (trace_id, project_id)
      do update set ${traceUpdates({ isNews })} returning ${ID_AND_VERSION}`,
  );
  await replaceEntries(transaction, replacements);
  return written;
}
