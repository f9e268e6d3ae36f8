import { floorTo, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import type { SeriesTable } from "@/lib/model/series-table";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { type EntryBlockKind, type PackedBlock, packEntries } from "./blocks";
import { entriesCrossing, entryTime, hasFewEdges, inWindow } from "./entry-time";
import { cutUnstored, splitByGrain, type WindowPart } from "./segments";
import { type Fragment, joined, joinSeries, type Selection } from "./selection";
import { type AddBlock, type BlockRequest, readBlocks } from "./shared-read";

export interface CountQuery {
  /** On `series s`: which will be counted. Blocks may hold the others too. */
  series: Fragment;
  /** On `series s`: one series may be given the counts of others that have the same values in these. */
  columns: Fragment[];
  /** Also group by time, in buckets aligned to UTC. Whole minutes, hours or days are the cheapest. */
  bucketMs?: number;
  /** Reach past the retention into the hourly counts, whose traces can no longer be listed. */
  history?: boolean;
  /**
   * Leave out tokens and cost, which then read as 0. Such blocks take a third of the memory and load twice as fast,
   * but are kept beside the others, so this suits only a thread that never asks for those.
   */
  bare?: boolean;
}

function kindOf({ bare }: CountQuery): EntryBlockKind {
  return bare ? "bare entries" : "entries";
}

/** Past the retention only whole hours are left, so an end that lies there moves out to one. */
export function historyWindow({ window, retained, countedFromMs }: Selection): TimeWindow {
  const from = new Date(Math.max(+window.from, Math.min(countedFromMs, +retained.from)));
  const to = window.to > from ? window.to : from;
  if (from >= retained.from) return { from, to };
  const hourEnd = floorTo(+to + HOUR_MS - 1, HOUR_MS);
  return { from: floorTo(from, HOUR_MS), to: +hourEnd - HOUR_MS < +retained.from ? hourEnd : to };
}

export function bucketOf(sql: Sql, time: Fragment, bucketMs?: number): Fragment {
  if (!bucketMs) return sql`'epoch'::timestamptz`;
  return sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', ${time}, 'epoch')`;
}

/** Makes a block of each bucket's `numbers`. */
function asBlocks(sql: Sql, rows: Fragment): Fragment {
  return sql`
    select date_part('epoch', bucket) * 1000 as "startMs", string_agg(numbers, ',') as numbers
    from (${rows}) grouped group by bucket`;
}

/** Counts go by the start. An entry that ended across an edge is taken from where it began and added where it ended. */
function movedToTheirEnds(scope: QueryScope, selection: Selection, query: CountQuery): BlockRequest["correction"] {
  const { bucketMs } = query;
  const sql = scope.db.reader;
  const { from, to } = selection.retained;
  if (selection.at === "start" || from >= to) return null;
  const moves = sql`
    select ${bucketOf(sql, sql`move.time`, bucketMs)} as bucket, ${sql.unsafe(packEntries(kindOf(query), "series_id", "move.sign"))} as numbers
    from ${entriesCrossing(scope, selection, bucketMs)} e,
      unnest(array[e.start_time, ${entryTime(sql, selection)}], array[-1, 1]) as move (time, sign)
    where move.time >= ${from} and move.time < ${to}
    group by 1, series_id`;
  return { name: `${+from} ${+to} ${bucketMs}`, query: asBlocks(sql, moves) };
}

/** What the stored counts cannot answer is added up from the matching entries alone. */
async function readMatching(
  { db, project }: QueryScope,
  selection: Selection,
  window: TimeWindow,
  query: CountQuery,
): Promise<PackedBlock[]> {
  const { series, columns, bucketMs } = query;
  if (window.from >= window.to) return [];
  const sql = db.reader;
  const rows = sql`
    select ${bucketOf(sql, entryTime(sql, selection), bucketMs)} as bucket, ${sql.unsafe(packEntries(kindOf(query), "min(s.id)"))} as numbers
    from entries e ${joinSeries(sql, series)}
    where e.project_id = ${project.id} and ${inWindow(sql, selection, window)}
      and ${selection.entryCondition ?? sql`true`}
    group by ${joined(sql, [sql`1`, ...columns], ",")}`;
  return await sql<PackedBlock[]>`${asBlocks(sql, rows)}`;
}

/** The parts of the window that blocks serve. Whatever lies before them is read from the matching entries. */
function partsInBlocks({ now }: QueryScope, selection: Selection, { bucketMs, history }: CountQuery): WindowPart[] {
  const { retained, entryCondition, at } = selection;
  if (entryCondition) return [];
  const parts = splitByGrain(history ? historyWindow(selection) : retained, now, bucketMs);
  const [first] = parts;
  // Without buckets it is under two hours long, and its pieces serve all who ask.
  if (bucketMs && first && !first.grainMinutes && +first.to - +first.from > HOUR_MS) parts.shift();
  // Moving them to their ends would take a look at every entry.
  if (at === "end" && parts[0] && !history && !hasFewEdges({ from: parts[0].from, to: retained.to }, bucketMs))
    return [];
  return parts;
}

/**
 * The one reader of entry counts. It covers the selection's window exactly. What `begin` returns is given each block
 * with the start of its bucket, which is 0 without `bucketMs`, in order of time.
 */
export async function readEntryCounts(
  scope: QueryScope,
  selection: Selection,
  query: CountQuery,
  begin: (table: SeriesTable) => AddBlock,
): Promise<void> {
  const { retained } = selection;
  const { bucketMs } = query;
  const parts = partsInBlocks(scope, selection, query);
  const seam = new Date(Math.max(+(parts[0]?.from ?? retained.to), +retained.from));
  const own = await readMatching(scope, selection, { from: retained.from, to: parts[0] ? seam : retained.to }, query);
  if (own.length === 0 && parts.length === 0) return;
  const rest = { ...selection, retained: { from: seam, to: retained.to } };
  await readBlocks(scope, {
    kind: kindOf(query),
    parts: cutUnstored(parts, retained.from, bucketMs),
    correction: parts.length > 0 ? movedToTheirEnds(scope, rest, query) : null,
    own,
    begin(table: SeriesTable): AddBlock {
      const add = begin(table);
      return (startMs, block) => add(bucketMs ? startMs - (startMs % bucketMs) : 0, block);
    },
  });
}
