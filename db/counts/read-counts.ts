import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { type CountsTable, unpack, visitBlocks } from "./blocks";
import { entrySources } from "./entry-sources";
import type { WindowPart } from "./segments";
import type { Fragment, Selection } from "./selection";
import { groupSeries, idList, type SeriesGroup } from "./series";
import { traceSources } from "./trace-sources";

export interface CountQuery {
  table: CountsTable;
  /** On `series s`: which to count. Blocks hold the others too. */
  series: Fragment;
  /** On `series s`: what to group them by. */
  columns: Fragment[];
  /** Otherwise one series may be given the counts of others in its group. */
  eachSeries?: boolean;
  /** Also group by time, in buckets aligned to UTC. Whole minutes, hours or days are the cheapest. */
  bucketMs?: number;
  /** Reach past the retention into the hourly counts, whose traces can no longer be listed. */
  history?: boolean;
}

/** The two add up to a selection's window. */
export interface CountSources {
  /** What the stored counts cover. */
  segments: WindowPart[];
  /** A query for the rest, as `Unstored` rows. Null if the window is empty. */
  unstored: Fragment | null;
}

/** The ragged ends and the changes that wait in the queue, in the form of a block. Some counts are negative. */
interface Unstored {
  startMs: number;
  numbers: string | null;
  /** The series in it. Only for entries. */
  ids: number[];
}

/** Is given each block with the start of its bucket, which is 0 without `bucketMs`. */
type AddBlock = (startMs: number, block: Float64Array) => void;

const SOURCES = { entry_counts: entrySources, trace_counts: traceSources };

/**
 * The one reader of counts. It covers the selection's window exactly, with blocks in any order, and returns the groups
 * of series that it gave to `begin`.
 */
export async function readCounts<Values extends object>(
  scope: QueryScope,
  selection: Selection,
  query: CountQuery,
  begin: (groups: SeriesGroup<Values>[]) => AddBlock,
): Promise<SeriesGroup<Values>[]> {
  const { table, series, columns, bucketMs } = query;
  const { segments, unstored } = SOURCES[table](scope, selection, query);
  if (!unstored) return [];

  async function read(sql: Sql): Promise<SeriesGroup<Values>[]> {
    const reading = sql<Unstored[]>`${unstored}`.execute();
    // A filter on one user meets few of a project's series, so the others are not read.
    const met = segments.length === 0 && table === "entry_counts" && (await reading).flatMap(({ ids }) => ids);
    const wanted = met ? sql`${series} and s.id = any(${idList(sql, [...new Set(met)])})` : series;
    const [rows, groups] = await Promise.all([reading, groupSeries<Values>(sql, wanted, columns)]);
    if (groups.length === 0) return groups;
    const addBlock = begin(groups);
    const add: AddBlock = (startMs, block) => addBlock(bucketMs ? startMs - (startMs % bucketMs) : 0, block);
    for (const { startMs, numbers } of rows) add(startMs, unpack(numbers));
    await visitBlocks(scope, sql, table, segments, add);
    return groups;
  }

  // Blocks must be read in the same snapshot as the changes that wait for them, or a fold in between would count twice.
  const { reader } = scope.db;
  return await (segments.length > 0 ? reader.begin("isolation level repeatable read read only", read) : read(reader));
}
