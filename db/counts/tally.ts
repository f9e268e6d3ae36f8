import type { EntryKind, Series } from "@/lib/model/entries";
import type { TraceFilter } from "@/lib/model/filter";
import { caughtUpNames, dimensionNamed, isOwnName } from "@/lib/model/own-dimensions";
import { positionMatcher } from "@/lib/model/series-groups";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { QueryScope } from "../core/scope";
import { type CountQuery, readEntryCounts } from "./entry-counts";
import { expiredUntil } from "./expired";
import { withCountedNames } from "./renames";
import { select } from "./selection";
import { searchTest } from "./series";
import { BARE_ROW_WIDTH, ENTRY_ROW_WIDTH, Tallier, type Tally } from "./tallier";
import { tallyEach } from "./tally-each";
import { weigh } from "./weigh";

export type { Tally };

export interface TallyOptions<By extends keyof Series> extends Pick<CountQuery, "bucketMs" | "history" | "bare"> {
  /** Grouping by `outcomes` gives a bit set: see `outcomesOf`. */
  by: By[];
  /** What to count: calls unless stated. A filter on `ending` matches only runs. */
  unit?: EntryKind | EntryKind[];
  /** Gives each operation by its own name, also where that would find more as a filter. */
  plainNames?: boolean;
  /** Gives an own dimension's values as series have them, though some of a value's entries may be under `(other)`. */
  asFiled?: boolean;
}

/** Counts what matches a filter, exactly, with its tokens and cost. Those of sampled spans are weighted. */
export async function tallyEntries<By extends keyof Series>(
  scope: QueryScope,
  filter: TraceFilter,
  { by, unit = "call", bucketMs, history, bare, plainNames, asFiled }: TallyOptions<By>,
): Promise<Tally<By>[]> {
  const sql = scope.db.reader;
  const allRuns = unit === "run" && filter.ending.length === 0;
  const counted: TraceFilter = allRuns ? { ...filter, ending: ["any"] } : filter;
  const own = (by as string[])
    .filter(isOwnName)
    .map((name) => dimensionNamed<never>(scope.project, name, [], "group_by"));
  const selection = await select(scope, counted, own);
  const kinds = [unit].flat();
  const also = await searchTest(scope, selection, kinds);
  const series = sql`${selection.seriesCondition} and s.kind = any(${kinds}::text[])`;
  const grouped = [...by, "weight" as const];
  const columns = grouped.map((column) =>
    isOwnName(column) ? sql`s.own ->> ${column}::text` : sql`s.${sql(column as string)}`,
  );
  let tallier: Tallier<By | "weight"> | undefined;
  // Where the filter has the entries read in any case, once is enough.
  const skipsSeries =
    !asFiled && own.some((name) => selection.entryCondition !== null || !caughtUpNames(scope.project).includes(name));
  if (!skipsSeries)
    await readEntryCounts(scope, selection, { series, columns, bucketMs, history, bare }, (table) => {
      const isCounted = positionMatcher(table, counted, { kinds, also });
      tallier = new Tallier(table, grouped, isCounted, bare ? BARE_ROW_WIDTH : ENTRY_ROW_WIDTH);
      return tallier.add.bind(tallier);
    });
  const filed = tallier?.finish() ?? [];
  const hasOverflow = own.some((name) => filed.some((tally) => tally[name as By] === OVERFLOW_VALUE));
  const isPastEntries = hasOverflow && history && (await expiredUntil(scope, filter.time));
  const needsEntries = skipsSeries || (hasOverflow && !asFiled && !isPastEntries);
  const tallies: Tally<By>[] = weigh(
    needsEntries ? await tallyEach(scope, selection, grouped, { series, bucketMs }) : filed,
    by,
  );
  if (plainNames || !by.includes("operation" as By)) return tallies;
  return withCountedNames(scope, tallies as (Tally<By> & Pick<Series, "operation">)[], "operation");
}
