import type { Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { SeriesIndex } from "@/lib/model/series-index";
import type { Spending } from "@/lib/prices/cost";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { ENTRY_COUNT_WIDTH, inSnapshot, visitBlocks } from "./blocks";
import { TALLIED_COLUMNS } from "./changes";
import { countSources } from "./count-sources";
import { type Fragment, joined, select } from "./selection";
import { groupSeries, type SeriesGroup } from "./series";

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

export interface TallyMeasures extends Spending {
  /** The bucket's start, or 1970 without `bucketMs`. */
  bucket: Date;
  count: number;
}

export type Tally<By extends keyof Series> = Pick<Series, By> & TallyMeasures;

/** A bucket's count and token sums for each group of series that has any. */
type Sums = (number[] | undefined)[];
const MEASURES = ["count", ...TALLIED_COLUMNS] as const;

/** Each tally comes with the id of one of its series. */
function tallyRows<By extends keyof Series>(
  sql: Sql,
  rows: Fragment,
  seriesCondition: Fragment,
  { by, bucketMs }: TallyOptions<By>,
): Promise<(Tally<By> & { member: number })[]> {
  const bucket = bucketMs
    ? sql`date_bin(${bucketMs}::float8 * interval '1 millisecond', c.bucket, 'epoch')`
    : sql`'epoch'::timestamptz`;
  const groups = [sql`${bucket} as bucket`, ...by.map((column) => sql`s.${sql(column as string)}`)];
  return sql<(Tally<By> & { member: number })[]>`
    select ${joined(sql, groups, ",")}, min(s.id)::float8 as member, sum(entries::float8) as count,
      ${sql.unsafe(TALLIED_COLUMNS.map((column) => `coalesce(sum(${column}::float8), 0) as ${column}`).join(", "))}
    from (${rows}) c join series s on s.id = c.series_id
    where ${seriesCondition}
    group by ${sql.unsafe(groups.map((_, index) => index + 1).join(", "))}`;
}

function addBlock(sums: Sums, groups: SeriesIndex, block: Float64Array): void {
  for (let at = 0; at < block.length; at += ENTRY_COUNT_WIDTH) {
    const group = groups.positionOf(block[at] as number);
    if (group < 0) continue;
    sums[group] ??= [0, 0, 0, 0, 0];
    const own = sums[group];
    for (let measure = 0; measure < own.length; measure++)
      (own[measure] as number) += block[at + 1 + measure] as number;
  }
}

function talliesOf<By extends keyof Series>(
  byBucket: Map<number, Sums>,
  groups: SeriesGroup<Pick<Series, By>>[],
): Tally<By>[] {
  const tallies: Tally<By>[] = [];
  for (const [startMs, sums] of byBucket) {
    const bucket = new Date(startMs);
    groups.forEach(({ values }, group) => {
      if (!sums[group]?.[0]) return;
      const [count = 0, input_tokens = 0, output_tokens = 0, cost_nanos = 0, priced_tokens = 0] = sums[group];
      tallies.push({ bucket, count, input_tokens, output_tokens, cost_nanos, priced_tokens, ...values });
    });
  }
  return tallies;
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
  if (segments.length === 0) return await tallyRows(scope.db.reader, rows, condition, options);

  return inSnapshot(scope.db, async (sql) => {
    const [loose, series] = await Promise.all([
      tallyRows(sql, rows, condition, options),
      groupSeries<Pick<Series, By>>(
        sql,
        condition,
        by.map((column) => sql`s.${sql(column as string)}`),
      ),
    ]);
    const byBucket = new Map<number, Sums>();
    const sumsAt = (timeMs: number): Sums => {
      const startMs = bucketMs ? timeMs - (timeMs % bucketMs) : 0;
      if (!byBucket.has(startMs)) byBucket.set(startMs, new Array(series.length));
      return byBucket.get(startMs) as Sums;
    };
    const index = new SeriesIndex(series.map(({ ids }) => ids));
    for (const row of loose)
      sumsAt(+row.bucket)[index.positionOf(row.member)] = MEASURES.map((measure) => row[measure]);
    await visitBlocks(scope, sql, "entry_counts", series.length > 0 ? segments : [], (startMs, block) =>
      addBlock(sumsAt(startMs), index, block),
    );
    return talliesOf(byBucket, series);
  });
}
