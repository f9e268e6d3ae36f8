import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { totalOf } from "@/lib/model/rates";
import { positionMatcher } from "@/lib/model/series-groups";
import type { SeriesTable, StoredSeries } from "@/lib/model/series-table";
import { endingsOf } from "@/lib/model/units";
import { isBadEnding } from "@/lib/outcome/endings";
import type { QueryScope } from "../core/scope";
import { USER_ROW_WIDTH } from "./blocks";
import { cutUnstored, splitByGrain } from "./segments";
import { select } from "./selection";
import { searchTest } from "./series";
import { type AddBlock, readBlocks } from "./shared-read";
import { tallyEntries } from "./tally";

/** Of the whole project in the range, since blocks know no filter. */
const MOST_BAD_RUNS = 400_000;

export interface ReachedUsers {
  users: number;
  /** The runs that name no user. */
  anonymous: number;
}

/**
 * The distinct users of the runs that ended badly and pass a filter, in each group that `groupsOf` puts their series in.
 * Null where blocks cannot tell, and the entries must be read.
 */
export async function recallReachedUsers<Group>(
  scope: QueryScope,
  filter: TraceFilter,
  groupsOf: (series: StoredSeries) => Group[],
): Promise<Map<Group, ReachedUsers> | null> {
  const endings = endingsOf(filter);
  if (filter.at !== "start" || endings.length === 0 || !endings.every(isBadEnding)) return null;
  const selection = await select(scope, filter);
  if (selection.entryCondition) return null;
  const [badRuns, isSearched] = await Promise.all([
    tallyEntries(scope, filterWith({ time: filter.time, ending: ["bad"] }), { by: [], unit: "run" }),
    searchTest(scope, selection),
  ]);
  if (totalOf(badRuns) > MOST_BAD_RUNS) return null;

  type Found = { users: Set<number>; anonymous: number };
  const found = new Map<Group, Found>();
  function foundFor(series: StoredSeries): Found[] {
    if (!isSearched(series)) return [];
    return groupsOf(series).map((group) => {
      if (!found.has(group)) found.set(group, { users: new Set(), anonymous: 0 });
      return found.get(group) as Found;
    });
  }
  function begin(table: SeriesTable): AddBlock {
    const passes = positionMatcher(table, filter, ["run"]);
    const bySeries = new Map<number, Found[]>();
    return (_, block) => {
      for (let at = 0; at < block.length; at += USER_ROW_WIDTH) {
        const position = (block[at] as number) | 0;
        if (position < 0 || !passes(position)) continue;
        if (!bySeries.has(position)) bySeries.set(position, foundFor(table.rows[position] as StoredSeries));
        for (const own of bySeries.get(position) as Found[]) {
          if (block[at + 1] === 0) own.anonymous += block[at + 2] as number;
          else own.users.add(block[at + 1] as number);
        }
      }
    };
  }
  const { retained } = selection;
  const parts = cutUnstored(splitByGrain(retained, scope.now), retained.from);
  await readBlocks(scope, { kind: "users", parts, correction: null, own: [], begin });
  return new Map([...found].map(([group, { users, anonymous }]) => [group, { users: users.size, anonymous }]));
}
