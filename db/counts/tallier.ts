import { fromKeys } from "@/lib/base/tables";
import type { Series } from "@/lib/model/entries";
import { type SeriesDigest, type SeriesTable, type StoredSeries, withRoom } from "@/lib/model/series-table";
import type { Spending } from "@/lib/prices/cost";
import type { Counted } from "@/lib/stats/weights";

/** A row of a block of entry counts: a series, its entries, and the four sums of `Spending`. */
export const ENTRY_ROW_WIDTH = 6;
const MEASURES = ENTRY_ROW_WIDTH - 1;
const EPOCH = new Date(0);

interface TallyMeasures extends Spending, Counted {
  /** The bucket's start, or 1970 without `bucketMs`. */
  bucket: Date;
}

export type Tally<By extends keyof Series> = Pick<Series, By> & TallyMeasures;

type Branches = Map<unknown, Branches | number>;

/** Numbers the combinations of values that series have in some columns. */
class Grouping<By extends keyof Series> implements SeriesDigest {
  readonly groupOf: number[] = [];
  /** For each group, an empty tally. Copying one is several times as fast as merging two objects. */
  readonly blanks: Tally<By>[] = [];
  private readonly root: Branches = new Map();

  constructor(private readonly columns: By[]) {}

  add(series: StoredSeries): void {
    let [branches, key]: [Branches, unknown] = [this.root, null];
    for (const column of this.columns) {
      if (!branches.has(key)) branches.set(key, new Map());
      branches = branches.get(key) as Branches;
      key = series[column];
    }
    if (!branches.has(key)) {
      const measures = { bucket: EPOCH, count: 0, input_tokens: 0, output_tokens: 0, cost_nanos: 0, priced_tokens: 0 };
      const values = fromKeys(this.columns, (column) => series[column]) as unknown as Pick<Series, By>;
      branches.set(key, this.blanks.push({ ...measures, ...values }) - 1);
    }
    this.groupOf.push(branches.get(key) as number);
  }
}

/** Adds up blocks of entry counts, which must come in order of time. */
export class Tallier<By extends keyof Series> {
  private readonly tallies: Tally<By>[] = [];
  private readonly grouping: () => Grouping<By>;
  /** For each series: 0 until it is met, -1 if it is not counted, and else its group plus one. */
  private places = new Int32Array(0);
  /** Of the bucket in hand. */
  private sums = new Float64Array(0);
  private isMet = new Int8Array(0);
  private met: number[] = [];
  private bucketMs = 0;

  constructor(
    private readonly table: SeriesTable,
    by: By[],
    private readonly isCounted: (series: StoredSeries) => boolean,
  ) {
    this.grouping = table.digest(`by ${by}`, () => new Grouping(by));
  }

  add(bucketMs: number, block: Float64Array): void {
    if (bucketMs !== this.bucketMs) this.closeBucket();
    this.bucketMs = bucketMs;
    const { groupOf, blanks } = this.grouping();
    const { rows } = this.table;
    this.places = withRoom(this.places, rows.length);
    this.sums = withRoom(this.sums, blanks.length * MEASURES);
    this.isMet = withRoom(this.isMet, blanks.length);
    const { places, sums, isMet, met } = this;
    for (let at = 0; at < block.length; at += ENTRY_ROW_WIDTH) {
      const position = (block[at] as number) | 0;
      if (position < 0) continue;
      if (places[position] === 0)
        places[position] = this.isCounted(rows[position] as StoredSeries) ? (groupOf[position] as number) + 1 : -1;
      const group = (places[position] as number) - 1;
      if (group < 0) continue;
      if (isMet[group] === 0) {
        isMet[group] = 1;
        met.push(group);
      }
      const first = group * MEASURES;
      (sums[first] as number) += block[at + 1] as number;
      (sums[first + 1] as number) += block[at + 2] as number;
      (sums[first + 2] as number) += block[at + 3] as number;
      (sums[first + 3] as number) += block[at + 4] as number;
      (sums[first + 4] as number) += block[at + 5] as number;
    }
  }

  finish(): Tally<By>[] {
    this.closeBucket();
    return this.tallies;
  }

  private closeBucket(): void {
    const { sums, isMet } = this;
    const { blanks } = this.grouping();
    const bucket = new Date(this.bucketMs);
    for (const group of this.met) {
      const at = group * MEASURES;
      if (sums[at] !== 0) {
        const tally = { ...(blanks[group] as Tally<By>) };
        tally.bucket = bucket;
        tally.count = sums[at] as number;
        tally.input_tokens = sums[at + 1] as number;
        tally.output_tokens = sums[at + 2] as number;
        tally.cost_nanos = sums[at + 3] as number;
        tally.priced_tokens = sums[at + 4] as number;
        this.tallies.push(tally);
      }
      for (let measure = 0; measure < MEASURES; measure++) sums[at + measure] = 0;
      isMet[group] = 0;
    }
    this.met = [];
  }
}
