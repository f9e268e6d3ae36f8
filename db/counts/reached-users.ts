import type { Series } from "@/lib/model/entries";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { totalOf } from "@/lib/model/rates";
import { groupingOf, positionMatcher } from "@/lib/model/series-groups";
import type { SeriesTable, StoredSeries } from "@/lib/model/series-table";
import { endingsOf } from "@/lib/model/units";
import { isBadEnding } from "@/lib/outcome/endings";
import type { QueryScope } from "../core/scope";
import { USER_ROW_WIDTH } from "./blocks";
import { oncePerScope } from "./once-per-scope";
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

const badRunsOnce = oncePerScope<number>();

function countBadRuns(scope: QueryScope, { time }: TraceFilter): Promise<number> {
  return badRunsOnce(scope, JSON.stringify(time), async () =>
    totalOf(await tallyEntries(scope, filterWith({ time, ending: ["bad"] }), { by: [], unit: "run" })),
  );
}

/** A `Set` would make an object of each hash, and take ten times as long. These are odd, so 0 is a free place. */
function countDistinct(hashes: number[]): number {
  const places = new Float64Array(2 ** Math.ceil(Math.log2(2 * hashes.length + 1)));
  const mask = places.length - 1;
  let distinct = 0;
  for (const hash of hashes) {
    let at = (hash >> 1) & mask;
    while (places[at] !== 0 && places[at] !== hash) at = (at + 1) & mask;
    if (places[at] === 0) distinct++;
    places[at] = hash;
  }
  return distinct;
}

/**
 * The distinct users of the runs that ended badly and pass a filter, in each group that `groupsOf` puts their series in
 * by their values in `by`. Null where blocks cannot tell, and the entries must be read.
 */
export async function recallReachedUsers<Group, By extends keyof Series>(
  scope: QueryScope,
  filter: TraceFilter,
  by: By[],
  groupsOf: (series: Pick<Series, By>) => Group[],
): Promise<Map<Group, ReachedUsers> | null> {
  const endings = endingsOf(filter);
  if (filter.at !== "start" || endings.length === 0 || !endings.every(isBadEnding)) return null;
  const selection = await select(scope, filter);
  if (selection.entryCondition) return null;
  const [badRuns, also] = await Promise.all([countBadRuns(scope, filter), searchTest(scope, selection, ["run"])]);
  if (badRuns > MOST_BAD_RUNS) return null;

  type Found = { users: number[]; anonymous: number };
  const found = new Map<Group, Found>();
  function foundFor(series: Series): Found[] {
    return groupsOf(series).map((group) => {
      if (!found.has(group)) found.set(group, { users: [], anonymous: 0 });
      return found.get(group) as Found;
    });
  }
  function begin(table: SeriesTable): AddBlock {
    const passes = positionMatcher(table, filter, { kinds: ["run"], also });
    const grouping = groupingOf(table, by);
    const byValues = new Array<Found[]>(grouping().members.length);
    return (_, block) => {
      passes.catchUp();
      const { groupOf, members } = grouping();
      for (let at = 0; at < block.length; at += USER_ROW_WIDTH) {
        const position = (block[at] as number) | 0;
        if (position < 0 || !passes.at(position)) continue;
        const values = groupOf[position] as number;
        byValues[values] ??= foundFor(members[values] as StoredSeries);
        for (const own of byValues[values]) {
          if (block[at + 1] === 0) own.anonymous += block[at + 2] as number;
          else own.users.push(block[at + 1] as number);
        }
      }
    };
  }
  const { retained } = selection;
  const parts = cutUnstored(splitByGrain(retained, scope.now), retained.from);
  await readBlocks(scope, { kind: "users", parts, correction: null, own: [], begin });
  return new Map(
    [...found].map(([group, { users, anonymous }]) => [group, { users: countDistinct(users), anonymous }]),
  );
}
