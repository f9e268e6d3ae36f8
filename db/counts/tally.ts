import type { EntryKind, Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { positionMatcher } from "@/lib/model/series-groups";
import type { StoredSeries } from "@/lib/model/series-table";
import type { QueryScope } from "../core/scope";
import { type CountQuery, readEntryCounts } from "./entry-counts";
import { withCountedNames } from "./renames";
import { select } from "./selection";
import { searchTest } from "./series";
import { Tallier, type Tally } from "./tallier";
import { weigh } from "./weigh";

export type { Tally };

export interface TallyOptions<By extends keyof Series> extends Pick<CountQuery, "bucketMs" | "history"> {
  /** Grouping by `outcomes` gives a bit set: see `outcomesOf`. */
  by: By[];
  /** What to count: calls unless stated. A filter on `ending` matches only runs. */
  unit?: EntryKind | EntryKind[];
  /** Gives each operation by its own name, also where that would find more as a filter. */
  plainNames?: boolean;
}

/** Counts what matches a filter, exactly, with its tokens and cost. Those of sampled spans are weighted. */
export async function tallyEntries<By extends keyof Series>(
  scope: QueryScope,
  filter: TraceFilter,
  { by, unit = "call", bucketMs, history, plainNames }: TallyOptions<By>,
): Promise<Tally<By>[]> {
  const sql = scope.db.reader;
  const allRuns = unit === "run" && filter.ending.length === 0;
  const counted: TraceFilter = allRuns ? { ...filter, ending: ["any"] } : filter;
  const selection = await select(scope, counted);
  const kinds = [unit].flat();
  const isSearched = await searchTest(scope, selection);
  const series = sql`${selection.seriesCondition} and s.kind = any(${kinds}::text[])`;
  const grouped = [...by, "weight" as const];
  const columns = grouped.map((column) => sql`s.${sql(column as string)}`);
  let tallier: Tallier<By | "weight"> | undefined;
  await readEntryCounts(scope, selection, { series, columns, bucketMs, history }, (table) => {
    const passes = positionMatcher(table, counted, kinds);
    tallier = new Tallier(table, grouped, (at) => passes(at) && isSearched(table.rows[at] as StoredSeries));
    return tallier.add.bind(tallier);
  });
  const tallies: Tally<By>[] = weigh(tallier?.finish() ?? [], by);
  if (plainNames || !by.includes("operation" as By)) return tallies;
  return withCountedNames(scope, tallies as (Tally<By> & Pick<Series, "operation">)[], "operation");
}
