import { DIMENSIONS, FACET_KEYS, type FacetKey } from "./dimensions";
import type { EntryKind, Series } from "./entries";
import type { TraceFilter } from "./filter";
import { keysInUse, seriesMatcher } from "./matcher";
import { type SeriesDigest, type SeriesTable, type StoredSeries, withRoom } from "./series-table";

type Branches = Map<unknown, Branches | number>;

/** Numbers the combinations of values that series have in some columns. */
export class Grouping implements SeriesDigest {
  /** By position. It may have room to spare. */
  groupOf: Int32Array = new Int32Array(0);
  /** One series of each group. */
  readonly members: StoredSeries[] = [];
  private added = 0;
  private readonly root: Branches = new Map();

  constructor(private readonly columns: readonly (keyof StoredSeries)[]) {}

  add(series: StoredSeries): void {
    let branches = this.root;
    let key: unknown = null;
    for (const column of this.columns) {
      if (!branches.has(key)) branches.set(key, new Map());
      branches = branches.get(key) as Branches;
      key = series[column];
    }
    if (!branches.has(key)) branches.set(key, this.members.push(series) - 1);
    this.groupOf = withRoom(this.groupOf, this.added + 1);
    this.groupOf[this.added++] = branches.get(key) as number;
  }
}

export function groupingOf(table: SeriesTable, columns: readonly (keyof StoredSeries)[]): () => Grouping {
  return table.digest(`by ${columns.toSorted()}`, () => new Grouping(columns));
}

export type SeriesTest = (series: StoredSeries) => boolean;

const [UNJUDGED, FAILS, PASSES] = [0, 1, 2];

/** A test of the series at each position. Series that it cannot tell apart are judged once. */
export class PositionTest {
  private readonly grouping: () => Grouping;
  private groupOf: Int32Array = new Int32Array(0);
  private verdicts = new Int8Array(0);

  /** `columns` are all that `passes` looks at. */
  constructor(
    table: SeriesTable,
    columns: (keyof StoredSeries)[],
    private readonly passes: SeriesTest,
  ) {
    this.grouping = groupingOf(table, [...new Set(columns)]);
  }

  /** Belongs before each block, since the table may have grown for it. */
  catchUp(): void {
    const { groupOf, members } = this.grouping();
    this.groupOf = groupOf;
    this.verdicts = withRoom(this.verdicts, members.length);
  }

  /** 1 or 0, so that a loop can add it where a branch would be mispredicted for every other row. */
  at(position: number): number {
    const group = this.groupOf[position] as number;
    if (this.verdicts[group] === UNJUDGED) this.judge(group);
    return (this.verdicts[group] as number) - FAILS;
  }

  private judge(group: number): void {
    this.verdicts[group] = this.passes(this.grouping().members[group] as StoredSeries) ? PASSES : FAILS;
  }
}

interface PositionQuery {
  kinds: EntryKind[];
  /** The filters to apply: all unless stated. */
  keys?: readonly FacetKey[];
  /** A further test, which may look at any column. */
  also?: SeriesTest | null;
}

/** Whether the series at a position is of these kinds and passes the filter. */
export function positionMatcher(
  table: SeriesTable,
  filter: TraceFilter,
  { kinds, keys = FACET_KEYS, also }: PositionQuery,
): PositionTest {
  const columns = keysInUse(filter, keys).flatMap((key): (keyof Series)[] => [
    ...(key === "outcome" ? [] : [key]),
    ...(DIMENSIONS[key].bits ? (["outcomes"] as const) : []),
    ...(key === "operation" ? (["former_operation"] as const) : []),
  ]);
  const passes = seriesMatcher(filter, keys);
  return new PositionTest(
    table,
    also ? ["id"] : ["kind", ...columns],
    (series) => kinds.includes(series.kind) && passes(series) && (also?.(series) ?? true),
  );
}
