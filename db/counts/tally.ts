import type { EntryKind, Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { SeriesIndex } from "@/lib/model/series-index";
import type { Spending } from "@/lib/prices/cost";
import type { Counted } from "@/lib/stats/weights";
import type { QueryScope } from "../core/scope";
import { ENTRY_COUNT_WIDTH } from "./blocks";
import { type CountQuery, readCounts } from "./read-counts";
import { withCountedNames } from "./renames";
import { select } from "./selection";
import { weigh } from "./weigh";

export interface TallyOptions<By extends keyof Series> extends Pick<CountQuery, "bucketMs" | "history"> {
  /** Grouping by `outcomes` gives a bit set: see `outcomesOf`. */
  by: By[];
  /** What to count: calls unless stated. A filter on `ending` matches only runs. */
  unit?: EntryKind | EntryKind[];
  /** Gives each operation by its own name, also where that would find more as a filter. */
  plainNames?: boolean;
}

interface TallyMeasures extends Spending, Counted {
  /** The bucket's start, or 1970 without `bucketMs`. */
  bucket: Date;
}

export type Tally<By extends keyof Series> = Pick<Series, By> & TallyMeasures;

/** A bucket's count and token sums for each group of series that has any. */
type Sums = (number[] | undefined)[];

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

/** Counts what matches a filter, exactly, with its tokens and cost. Those of sampled spans are weighted. */
export async function tallyEntries<By extends keyof Series>(
  scope: QueryScope,
  filter: TraceFilter,
  { by, unit = "call", bucketMs, history, plainNames }: TallyOptions<By>,
): Promise<Tally<By>[]> {
  const sql = scope.db.reader;
  const allRuns = unit === "run" && filter.ending.length === 0;
  const selection = await select(scope, allRuns ? { ...filter, ending: ["any"] } : filter);
  const series = sql`${selection.seriesCondition} and s.kind = any(${[unit].flat()}::text[])`;
  const columns = [...by, "weight"].map((column) => sql`s.${sql(column as string)}`);
  const query: CountQuery = { table: "entry_counts", series, columns, bucketMs, history };
  const byBucket = new Map<number, Sums>();
  const groups = await readCounts<Pick<Series, By | "weight">>(scope, selection, query, (found) => {
    const index = new SeriesIndex(found.map(({ ids }) => ids));
    return (startMs, block) => {
      if (!byBucket.has(startMs)) byBucket.set(startMs, new Array(found.length));
      addBlock(byBucket.get(startMs) as Sums, index, block);
    };
  });

  const byWeight: Tally<By | "weight">[] = [];
  for (const [startMs, sums] of byBucket) {
    const bucket = new Date(startMs);
    groups.forEach(({ values }, group) => {
      if (!sums[group]?.[0]) return;
      const [count = 0, input_tokens = 0, output_tokens = 0, cost_nanos = 0, priced_tokens = 0] = sums[group];
      byWeight.push({ bucket, count, input_tokens, output_tokens, cost_nanos, priced_tokens, ...values });
    });
  }
  const tallies = weigh(byWeight, by);
  if (plainNames || !by.includes("operation" as By)) return tallies;
  return withCountedNames(scope, tallies as (Tally<By> & Pick<Series, "operation">)[], "operation");
}
