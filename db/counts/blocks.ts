// A block is all the counts of one stretch of time, under no filter, as one run of numbers. Adding up a week of them
// takes Postgres hundreds of milliseconds and the app a few, and only the newest change, so the app keeps them in memory.
import type { TimeWindow } from "@/lib/base/time";
import type { SeriesTable } from "@/lib/model/series-table";
import type { Sql } from "../core/connect";
import { ENTRY_SUMS, TALLIED_COLUMNS } from "./changes";
import { TRACE_GROUP_HEAD } from "./facet-counter";
import type { Fragment } from "./selection";
import { loadSeries } from "./series";
import { ENTRY_ROW_WIDTH } from "./tallier";

/** A block as Postgres gives it, with series by their ids. Some counts may be negative. */
export interface PackedBlock {
  startMs: number;
  numbers: string | null;
}

/** Constant SQL for a row of a block of entry counts, which adds up rows of `entries`, each taken `times` times. */
export function packEntries(series: string, times = "1"): string {
  const sums = TALLIED_COLUMNS.map((column) => `coalesce(sum(${times} * (${ENTRY_SUMS[column]})::float8), 0)`);
  return `concat_ws(',', ${series}, sum(${times}), ${sums})`;
}

/** Constant SQL for a group of a block of trace counts. */
export function packTraceGroup(byTrace: string, bySpan: string): string {
  return `concat_ws(',', ${byTrace}, ${bySpan}, cardinality(series), array_to_string(series, ','))`;
}

interface Layout {
  /** The table of the changes that wait to be folded. */
  changes: string;
  /** Packs a row of the counts, or of the changes. */
  stored: string;
  /** Packed rows that add up what is counted. */
  counted: { row: string; from: string; by: string };
  /** Visits the places that name a series. */
  eachSeries(block: Float64Array, visit: (at: number) => void): void;
}

const LAYOUTS = {
  entry_counts: {
    changes: "entry_count_changes",
    stored: `concat_ws(',', series_id, entries, ${TALLIED_COLUMNS})`,
    counted: { row: packEntries("series_id"), from: "entries", by: "series_id" },
    eachSeries(block: Float64Array, visit: (at: number) => void): void {
      for (let at = 0; at < block.length; at += ENTRY_ROW_WIDTH) visit(at);
    },
  },
  trace_counts: {
    changes: "trace_count_changes",
    stored: packTraceGroup("traces", "traces"),
    counted: { row: packTraceGroup("count(*)", "count(*)"), from: "traces", by: "series having series <> '{}'" },
    eachSeries(block: Float64Array, visit: (at: number) => void): void {
      for (let at = 0; at < block.length; ) {
        const end = at + TRACE_GROUP_HEAD + (block[at + 2] as number);
        for (at += TRACE_GROUP_HEAD; at < end; at++) visit(at);
      }
    },
  },
} satisfies Record<string, Layout>;

export type CountsTable = keyof typeof LAYOUTS;

/** Some buckets of the stored counts, in the order given. */
export async function readStored(
  sql: Sql,
  projectId: number,
  counts: CountsTable,
  buckets: { grain: number; startMs: number }[],
): Promise<PackedBlock[]> {
  if (buckets.length === 0) return [];
  const places = JSON.stringify(buckets.map(({ grain, startMs }, position) => ({ grain, startMs, position })));
  return await sql<PackedBlock[]>`
    select place."startMs", (
      select string_agg(${sql.unsafe(LAYOUTS[counts].stored)}, ',') from ${sql(counts)}
      where project_id = ${projectId} and grain_minutes = place.grain and bucket = to_timestamp(place."startMs" / 1000)
    ) as numbers
    from (
      select * from json_to_recordset(${places}::text::json) as place (grain int, "startMs" float8, position int) order by position
    ) place
    order by position`;
}

/** A stretch that no stored count is fine enough for, from the rows themselves. */
export async function readUnstored(
  sql: Sql,
  projectId: number,
  counts: CountsTable,
  { from, to }: TimeWindow,
): Promise<PackedBlock> {
  const { row, from: rows, by } = LAYOUTS[counts].counted;
  const [read] = await sql<{ numbers: string | null }[]>`
    select string_agg(numbers, ',') as numbers from (
      select ${sql.unsafe(row)} as numbers from ${sql(rows)}
      where project_id = ${projectId} and start_time >= ${from} and start_time < ${to} group by ${sql.unsafe(by)}
    ) grouped`;
  return { startMs: +from, numbers: read?.numbers ?? null };
}

/** The changes that wait to be folded, a block for each minute. */
export function readPending(
  sql: Sql,
  projectId: number,
  counts: CountsTable,
  within: Fragment,
): Promise<PackedBlock[]> {
  const { changes, stored } = LAYOUTS[counts];
  return sql<PackedBlock[]>`
    select date_part('epoch', bucket) * 1000 as "startMs", string_agg(${sql.unsafe(stored)}, ',') as numbers
    from ${sql(changes)} where project_id = ${projectId} and ${within} group by bucket`;
}

/** The block, with each series named by its position in the table, to which the new ones are added. */
export async function unpack(
  sql: Sql,
  table: SeriesTable,
  counts: CountsTable,
  { numbers }: PackedBlock,
): Promise<Float64Array> {
  const block = new Float64Array(JSON.parse(`[${numbers ?? ""}]`));
  const unknown: number[] = [];
  LAYOUTS[counts].eachSeries(block, (at) => {
    const position = table.positionOf(block[at] as number);
    if (position === undefined) unknown.push(at);
    else block[at] = position;
  });
  if (unknown.length === 0) return block;
  await loadSeries(sql, table, new Set(unknown.map((at) => block[at] as number)));
  // A series that was swept has only counts that add up to nothing. No filter passes a position that is in no table.
  for (const at of unknown) block[at] = table.positionOf(block[at] as number) ?? -1;
  return block;
}
