import { DIMENSIONS, FACET_KEYS } from "./dimensions";
import type { EntryKind, Series } from "./entries";
import type { TraceFilter } from "./filter";
import { keysInUse, seriesMatcher } from "./matcher";
import type { SeriesDigest, SeriesTable, StoredSeries } from "./series-table";

type Branches = Map<unknown, Branches | number>;

/** Numbers the combinations of values that series have in some columns. */
export class Grouping implements SeriesDigest {
  readonly groupOf: number[] = [];
  /** One series of each group. */
  readonly members: StoredSeries[] = [];
  private readonly root: Branches = new Map();

  constructor(private readonly columns: readonly (keyof Series)[]) {}

  add(series: StoredSeries): void {
    let branches = this.root;
    let key: unknown = null;
    for (const column of this.columns) {
      if (!branches.has(key)) branches.set(key, new Map());
      branches = branches.get(key) as Branches;
      key = series[column];
    }
    if (!branches.has(key)) branches.set(key, this.members.push(series) - 1);
    this.groupOf.push(branches.get(key) as number);
  }
}

export function groupingOf(table: SeriesTable, columns: readonly (keyof Series)[]): () => Grouping {
  return table.digest(`by ${columns.toSorted()}`, () => new Grouping(columns));
}

/** Whether the series at a position is of these kinds and passes the filter. Series that it cannot tell apart are judged once. */
export function positionMatcher(
  table: SeriesTable,
  filter: TraceFilter,
  kinds: EntryKind[],
): (position: number) => boolean {
  const columns = keysInUse(filter, FACET_KEYS).flatMap((key): (keyof Series)[] => [
    ...(key === "outcome" ? [] : [key]),
    ...(DIMENSIONS[key].bits ? (["outcomes"] as const) : []),
    ...(key === "operation" ? (["former_operation"] as const) : []),
  ]);
  const grouping = groupingOf(table, [...new Set(["kind" as const, ...columns])]);
  const passes = seriesMatcher(filter, FACET_KEYS);
  const { groupOf, members } = grouping();
  const verdicts: (boolean | undefined)[] = new Array(members.length);
  return (position) => {
    if (position >= groupOf.length) grouping();
    const group = groupOf[position] as number;
    const member = members[group] as StoredSeries;
    verdicts[group] ??= kinds.includes(member.kind) && passes(member);
    return verdicts[group];
  };
}
