// A block is all the counts of one stretch of time, under no filter, as one run of numbers. Adding up a week of them
// takes Postgres hundreds of milliseconds and the app a few, and only the newest change, so the app keeps them in memory.
import { HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { groupingOf } from "@/lib/model/series-groups";
import type { SeriesTable } from "@/lib/model/series-table";
import { BAD_ENDINGS } from "@/lib/outcome/endings";
import type { Sql } from "../core/connect";
import { ENTRY_SUMS, TALLIED_COLUMNS } from "./changes";
import { TRACE_GROUP_HEAD } from "./facet-counter";
import { type Fragment, joinSeries } from "./selection";
import { loadSeries } from "./series";
import { BARE_ROW_WIDTH, ENTRY_ROW_WIDTH } from "./tallier";

/** A block as Postgres gives it, with series by their ids. Some counts may be negative. */
export interface PackedBlock {
  startMs: number;
  numbers: string | null;
}

const SUMMED = { entries: TALLIED_COLUMNS, "bare entries": [] } as const;

export type EntryBlockKind = keyof typeof SUMMED;

/** Constant SQL for a row of a block of entry counts, which adds up rows of `entries`, each taken `times` times. */
export function packEntries(kind: EntryBlockKind, series: string, times = "1"): string {
  const sums = SUMMED[kind].map((column) => `coalesce(sum(${times} * (${ENTRY_SUMS[column]})::float8), 0)`);
  return `concat_ws(',', ${[series, `sum(${times})`, ...sums]})`;
}

/** Constant SQL for a group of a block of trace counts. */
export function packTraceGroup(byTrace: string, bySpan: string): string {
  return `concat_ws(',', ${byTrace}, ${bySpan}, cardinality(series), array_to_string(series, ','))`;
}

/** A row of a block of users: the series of runs that ended badly, a hash of their user or 0, and how many they are. */
export const USER_ROW_WIDTH = 3;

interface Layout {
  /** The stored counts that change whenever a block of this kind does. */
  counts: "entry_counts" | "trace_counts";
  changes: string;
  /** Packs a row of those counts, or of their changes. Null if a block is always made from the rows themselves. */
  stored: string | null;
  /** Packed `numbers` for the rows in a window. `within` is their project and time. */
  unstored(sql: Sql, projectId: number, window: TimeWindow, within: Fragment): Fragment;
  /** Visits the places that name a series. */
  eachSeries(block: Float64Array, visit: (at: number) => void): void;
  /** Where all rows have one width. */
  rowWidth?: number;
}

function firstOfEachRow(width: number): Layout["eachSeries"] {
  return (block, visit) => {
    for (let at = 0; at < block.length; at += width) visit(at);
  };
}

function usersOfBadRuns(sql: Sql, projectId: number, { from, to }: TimeWindow, within: Fragment): Fragment {
  const isBad = sql`s.project_id = ${projectId} and s.ending = any(${BAD_ENDINGS}::text[])`;
  const counted = sql`
    select series_id from entry_counts
    where project_id = ${projectId} and grain_minutes = ${(+to - +from) / MINUTE_MS} and bucket = ${from}
    union select series_id from entry_count_changes where project_id = ${projectId} and bucket >= ${from} and bucket < ${to}`;
  const badSeries = sql`select id from series s where s.id = any(array(${counted})) and (${isBad}) is true`;
  // Joined to their series, bad runs look common to the planner, and it reads through all the good ones.
  // A stretch of an hour or more is one bucket, whose counts tell which series to look up.
  const runs =
    +to - +from >= HOUR_MS
      ? sql`entries where series_id = any(array(${badSeries})) and start_time >= ${from} and start_time < ${to}`
      : sql`(select * from entries where ${within}) e ${joinSeries(sql, isBad)}`;
  return sql`
    select concat_ws(',', series_id, coalesce((hashtextextended(user_id, 0) >> 12) | 1, 0), count(*)) as numbers
    from ${runs} group by series_id, user_id`;
}

function entryLayout(kind: EntryBlockKind, rowWidth: number): Layout {
  return {
    counts: "entry_counts",
    changes: "entry_count_changes",
    stored: `concat_ws(',', ${["series_id", "entries", ...SUMMED[kind]]})`,
    unstored: (sql, _project, _window, within) =>
      sql`select ${sql.unsafe(packEntries(kind, "series_id"))} as numbers from entries where ${within} group by series_id`,
    eachSeries: firstOfEachRow(rowWidth),
    rowWidth,
  };
}

export type BlockKind = EntryBlockKind | "traces" | "users";

export const LAYOUTS: Record<BlockKind, Layout> = {
  entries: entryLayout("entries", ENTRY_ROW_WIDTH),
  "bare entries": entryLayout("bare entries", BARE_ROW_WIDTH),
  traces: {
    counts: "trace_counts",
    changes: "trace_count_changes",
    stored: packTraceGroup("traces", "traces"),
    unstored: (sql, _project, _window, within) => sql`
      select ${sql.unsafe(packTraceGroup("count(*)", "count(*)"))} as numbers from traces
      where ${within} and series <> '{}' group by series`,
    eachSeries(block: Float64Array, visit: (at: number) => void): void {
      for (let at = 0; at < block.length; ) {
        const end = at + TRACE_GROUP_HEAD + (block[at + 2] as number);
        for (at += TRACE_GROUP_HEAD; at < end; at++) visit(at);
      }
    },
  },
  users: {
    counts: "entry_counts",
    changes: "entry_count_changes",
    stored: null,
    unstored: usersOfBadRuns,
    eachSeries: firstOfEachRow(USER_ROW_WIDTH),
  },
};

/** Some buckets of the stored counts, in the order given. */
export async function readStored(
  sql: Sql,
  projectId: number,
  kind: BlockKind,
  buckets: { grain: number; startMs: number }[],
): Promise<PackedBlock[]> {
  const { counts, stored } = LAYOUTS[kind];
  if (buckets.length === 0 || !stored) return [];
  const places = JSON.stringify(buckets.map(({ grain, startMs }, position) => ({ grain, startMs, position })));
  return await sql<PackedBlock[]>`
    select place."startMs", (
      select string_agg(${sql.unsafe(stored)}, ',') from ${sql(counts)}
      where project_id = ${projectId} and grain_minutes = place.grain and bucket = to_timestamp(place."startMs" / 1000)
    ) as numbers
    from json_to_recordset(${places}::text::json) as place (grain int, "startMs" float8, position int)
    order by position`;
}

/** A stretch that no stored count is fine enough for, from the rows themselves. */
export async function readUnstored(
  sql: Sql,
  projectId: number,
  kind: BlockKind,
  window: TimeWindow,
): Promise<PackedBlock> {
  const within = sql`project_id = ${projectId} and start_time >= ${window.from} and start_time < ${window.to}`;
  const [read] = await sql<{ numbers: string | null }[]>`
    select string_agg(numbers, ',') as numbers from (${LAYOUTS[kind].unstored(sql, projectId, window, within)}) grouped`;
  return { startMs: +window.from, numbers: read?.numbers ?? null };
}

/** The changes that wait to be folded, a block for each minute. */
export function readPending(sql: Sql, projectId: number, kind: BlockKind, within: Fragment): Promise<PackedBlock[]> {
  const { changes, stored } = LAYOUTS[kind];
  return sql<PackedBlock[]>`
    select date_part('epoch', bucket) * 1000 as "startMs", string_agg(${sql.unsafe(stored ?? "null::text")}, ',') as numbers
    from ${sql(changes)} where project_id = ${projectId} and ${within} group by bucket`;
}

/** Puts together the rows that ended alike. Most tallies take or skip those together, which makes a pass twice as fast. */
function byEnding(block: Float64Array, rowWidth: number, table: SeriesTable): Float64Array {
  const { groupOf, members } = groupingOf(table, ["kind", "outcomes", "ending"])();
  const groupAt = (at: number): number => groupOf[Math.max(0, block[at] as number) | 0] ?? 0;
  const next = new Int32Array(members.length + 2);
  for (let at = 0; at < block.length; at += rowWidth) (next[groupAt(at) + 1] as number) += rowWidth;
  for (let group = 1; group < next.length; group++) (next[group] as number) += next[group - 1] as number;
  const sorted = new Float64Array(block.length);
  for (let at = 0; at < block.length; at += rowWidth) {
    const group = groupAt(at);
    const to = next[group] as number;
    for (let column = 0; column < rowWidth; column++) sorted[to + column] = block[at + column] as number;
    next[group] = to + rowWidth;
  }
  return sorted;
}

/** The block, with each series named by its position in the table, to which the new ones are added. */
export async function unpack(
  sql: Sql,
  table: SeriesTable,
  kind: BlockKind,
  { numbers }: PackedBlock,
): Promise<Float64Array> {
  const block = new Float64Array(JSON.parse(`[${numbers ?? ""}]`));
  const unknown: number[] = [];
  LAYOUTS[kind].eachSeries(block, (at) => {
    const position = table.positionOf(block[at] as number);
    if (position === undefined) unknown.push(at);
    else block[at] = position;
  });
  await loadSeries(sql, table, new Set(unknown.map((at) => block[at] as number)));
  // A series that was swept has only counts that add up to nothing. No filter passes a position that is in no table.
  for (const at of unknown) block[at] = table.positionOf(block[at] as number) ?? -1;
  const { rowWidth } = LAYOUTS[kind];
  return rowWidth ? byEnding(block, rowWidth, table) : block;
}
