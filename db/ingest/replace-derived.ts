import { DAY_MS, floorTo, MINUTE_MS } from "@/lib/base/time";
import { type Columns, copyRows, withRows } from "../core/bulk";
import type { Sql } from "../core/connect";
import { entryCountChanges } from "../counts/changes";
import { type DerivedRows, traceColumns } from "./derived-rows";
import { type EntryRow, entryChangeColumns, entryColumns, groupForCounts } from "./entry-rows";
import { STAMP_NEWS } from "./news-times";
import { anyTrace, type TraceRow } from "./read-stored";
import type { Digests } from "./trace-memory";

const [NIL_ID, MAX_ID] = ["0".repeat(32), "f".repeat(32)];

export const ID_AND_VERSION = `replace(trace_id::text, '-', '') as "traceId", xmin::text as version`;
export type Versioned = Pick<TraceRow, "traceId" | "version">;

export interface Replacement {
  stored: TraceRow;
  digests: Digests;
  /** Null takes the trace out of the entries and the counts, and leaves its row. */
  fresh: DerivedRows | null;
}

export async function insertEntries(sql: Sql, projectId: number, entries: EntryRow[]): Promise<void> {
  await copyRows(sql, "entries", entryColumns(projectId), entries);
  await copyRows(sql, "entry_count_changes", entryChangeColumns(projectId), groupForCounts(entries));
}

/** Of these traces' entries, those with one of the digests or with none. */
async function deleteEntries(sql: Sql, projectId: number, traces: TraceRow[], digests: number[]): Promise<void> {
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

/** Puts what was just derived for locked traces in place of what is stored. An entry that is the same stays. */
export async function replaceDerived(
  sql: Sql,
  projectId: number,
  replacements: Replacement[],
  isNews: boolean,
): Promise<Versioned[]> {
  const [losing, lost, added]: [TraceRow[], number[], EntryRow[]] = [[], [], []];
  for (const { stored, digests, fresh } of replacements) {
    const stale = new Set(digests);
    for (const digest of fresh?.unchanged ?? []) stale.delete(digest);
    for (const entry of fresh?.entries ?? [])
      if (entry.digest === null || !stale.delete(entry.digest)) added.push(entry);
    if (stale.size > 0) losing.push(stored);
    for (const digest of stale) if (digest !== null) lost.push(digest);
  }
  const columns = traceColumns(projectId);
  const updates = Object.keys(columns)
    .filter((name) => name !== "arrived_at")
    .map((name) => `${name} = excluded.${name}`)
    .concat(isNews ? STAMP_NEWS : []);
  const [written] = await Promise.all([
    withRows<DerivedRows, Versioned>(
      sql,
      columns,
      replacements.flatMap(({ fresh }) => fresh ?? []),
      (names, select) => `
        insert into traces (${names}) ${select} on conflict (trace_id, project_id)
        do update set ${updates.join(", ")} returning ${ID_AND_VERSION}`,
    ),
    deleteEntries(sql, projectId, losing, lost),
    recountTraces(sql, projectId, replacements),
  ]);
  await insertEntries(sql, projectId, added);
  return written;
}
