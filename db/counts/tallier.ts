import type { Series } from "@/lib/model/entries";
import { type Grouping, groupingOf, type PositionTest } from "@/lib/model/series-groups";
import { type SeriesTable, withRoom } from "@/lib/model/series-table";
import type { Spending } from "@/lib/prices/cost";
import type { Counted } from "@/lib/stats/weights";

/** A row of a block of entry counts: a series, its entries, and the four sums of `Spending`. */
export const ENTRY_ROW_WIDTH = 6;
/** The same without the sums. */
export const BARE_ROW_WIDTH = 2;
const MEASURES = ENTRY_ROW_WIDTH - 1;
const EPOCH = new Date(0);

interface TallyMeasures extends Spending, Counted {
  /** The bucket's start, or 1970 without `bucketMs`. */
  bucket: Date;
}

export type Tally<By extends keyof Series> = Pick<Series, By> & TallyMeasures;

/** Adds up blocks of entry counts, which must come in order of time. */
export class Tallier<By extends keyof Series> {
  private readonly tallies: Tally<By>[] = [];
  private readonly grouping: () => Grouping;
  /** For each group that was met, an empty tally. Copying one is several times as fast as merging two objects. */
  private readonly blanks = new Map<number, Tally<By>>();
  /** Of the bucket in hand. */
  private sums = new Float64Array(0);
  private isMet = new Int8Array(0);
  private met: number[] = [];
  private bucketMs = 0;

  constructor(
    table: SeriesTable,
    private readonly by: By[],
    private readonly isCounted: PositionTest,
    private readonly rowWidth: number,
  ) {
    this.grouping = groupingOf(table, by);
  }

  add(bucketMs: number, block: Float64Array): void {
    if (bucketMs !== this.bucketMs) this.closeBucket();
    this.bucketMs = bucketMs;
    const { groupOf, members } = this.grouping();
    this.sums = withRoom(this.sums, members.length * MEASURES);
    this.isMet = withRoom(this.isMet, members.length);
    const { sums, isMet, met, isCounted, rowWidth } = this;
    isCounted.catchUp();
    for (let at = 0; at < block.length; at += rowWidth) {
      const position = (block[at] as number) | 0;
      if (position < 0 || !isCounted.at(position)) continue;
      const group = groupOf[position] as number;
      if (isMet[group] === 0) {
        isMet[group] = 1;
        met.push(group);
      }
      const first = group * MEASURES;
      (sums[first] as number) += block[at + 1] as number;
      if (rowWidth === BARE_ROW_WIDTH) continue;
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

  private blankOf(group: number): Tally<By> {
    const known = this.blanks.get(group);
    if (known) return known;
    const member = this.grouping().members[group] as Series;
    const blank = {
      bucket: EPOCH,
      count: 0,
      input_tokens: 0,
      output_tokens: 0,
      cost_nanos: 0,
      priced_tokens: 0,
    } as Tally<By>;
    for (const column of this.by) (blank as Record<By, unknown>)[column] = member[column] ?? null;
    this.blanks.set(group, blank);
    return blank;
  }

  private closeBucket(): void {
    const { sums, isMet } = this;
    const bucket = new Date(this.bucketMs);
    for (const group of this.met) {
      const at = group * MEASURES;
      if (sums[at] !== 0) {
        const tally = { ...this.blankOf(group) };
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
