import type { Series } from "@/lib/traces/entries";
import type { TraceFilter } from "@/lib/traces/filter";
import type { Sql } from "../connect";
import { ENTRY_COUNT_WIDTH, inSnapshot, visitBlocks } from "../counts/blocks";
import { TOKEN_COLUMNS } from "../counts/changes";
import { countSources } from "./count-sources";
import type { QueryScope } from "./scope";
import { type Fragment, joined, select } from "./selection";
import { groupSeries } from "./series";

export interface TallyOptions<By extends keyof Series> {
  /** Grouping by `outcomes` gives a bit set: see `outcomesOf`. */
  by: By[];
  /** Also group by time, in buckets aligned to UTC. Whole minutes, hours or days are the cheapest. */
  bucketMs?: number;
  /** Calls unless stated. Add `step` for failed tools and embeddings. */
  kinds?: Series["kind"][];
  /** Reach past the retention into the hourly counts, whose traces can no longer be listed. */
  history?: boolean;
}

export interface TallyMeasures {
  /** The bucket's start, or 1970 without `bucketMs`. */
  bucket: Date;
  count: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
}

export type Tally<By extends keyof Series> = Pick<Series, By> & TallyMeasures;

/** The tallies of the series that share their values, by the bucket's start. */
interface Group<By extends keyof Series> {
  values: Pick<Series, By>;
  tallies: Map<number, Tally<By>>;
}

function tallyRows<By extends keyof Series>(
  sql: Sql,
  rows: Fragment,
  seriesCondition: Fragment,
  { by, bucketMs }: TallyOptions<By>,
): Promise<Tally<By>[]> {
  const bucket = bucketMs
    ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', c.bucket, 'epoch')`
    : sql`'epoch'::timestamptz`;
  const groups = [sql`${bucket} as bucket`, ...by.map((column) => sql`s.${sql(column as string)}`)];
  return sql<Tally<By>[]>`
    select ${joined(sql, groups, ",")}, sum(entries::float8) as count,
      ${sql.unsafe(TOKEN_COLUMNS.map((column) => `coalesce(sum(${column}::float8), 0) as ${column}`).join(", "))}
    from (${rows}) c join series s on s.id = c.series_id
    where ${seriesCondition}
    group by ${sql.unsafe(groups.map((_, index) => index + 1).join(", "))}`;
}

function addBlock<By extends keyof Series>(
  groupOf: Map<number, Group<By>>,
  startMs: number,
  block: Float64Array,
): void {
  for (let at = 0; at < block.length; at += ENTRY_COUNT_WIDTH) {
    const group = groupOf.get(block[at] as number);
    if (!group) continue;
    let tally = group.tallies.get(startMs);
    if (!tally) {
      const tokens = { input_tokens: 0, output_tokens: 0, cache_read_tokens: 0, cache_write_tokens: 0 };
      tally = Object.assign({ bucket: new Date(startMs), count: 0, ...tokens }, group.values);
      group.tallies.set(startMs, tally);
    }
    tally.count += block[at + 1] as number;
    tally.input_tokens += block[at + 2] as number;
    tally.output_tokens += block[at + 3] as number;
    tally.cache_read_tokens += block[at + 4] as number;
    tally.cache_write_tokens += block[at + 5] as number;
  }
}

/** Counts the calls that match a filter, exactly: from the stored counts where they fit, and the calls at the ragged edges. */
export async function tallyCalls<By extends keyof Series>(
  scope: QueryScope,
  filter: TraceFilter,
  options: TallyOptions<By>,
): Promise<Tally<By>[]> {
  const { by, bucketMs, kinds = ["call"] } = options;
  const selection = await select(scope, filter);
  const { segments, rows } = countSources(scope, selection, options);
  if (!rows) return [];
  const condition = scope.db.reader`${selection.seriesCondition} and s.kind = any(${kinds}::text[])`;
  if (segments.length === 0) return [...(await tallyRows(scope.db.reader, rows, condition, options))];

  return inSnapshot(scope.db, async (sql) => {
    const [loose, series] = await Promise.all([
      tallyRows(sql, rows, condition, options),
      groupSeries<Pick<Series, By>>(
        sql,
        condition,
        by.map((column) => sql`s.${sql(column as string)}`),
      ),
    ]);
    const keyOf = (values: Pick<Series, By>): string => JSON.stringify(by.map((column) => values[column]));
    const [groups, groupOf] = [new Map<string, Group<By>>(), new Map<number, Group<By>>()];
    for (const { values, ids } of series) {
      const group = { values, tallies: new Map() };
      groups.set(keyOf(values), group);
      for (const id of ids) groupOf.set(id, group);
    }
    for (const tally of loose) groups.get(keyOf(tally))?.tallies.set(+tally.bucket, tally);
    await visitBlocks(scope, sql, "entry_counts", groups.size > 0 ? segments : [], (startMs, block) =>
      addBlock(groupOf, bucketMs ? startMs - (startMs % bucketMs) : 0, block),
    );
    return [...groups.values()].flatMap(({ tallies }) => [...tallies.values()]).filter(({ count }) => count !== 0);
  });
}
