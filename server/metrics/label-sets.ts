import { DAY_MS } from "@/lib/base/time";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";

/** A service, an environment, and a model or an operation. */
export type LabelValues = [string, string, string];

/** Past this many sets the last label is `(other)`, and past the second limit all are. */
const MOST_EXACT = 100;
const MOST_SETS = 150;
const FORGOTTEN_AFTER_MS = DAY_MS;

export interface LabelSet {
  values: LabelValues;
  /** By outcome. */
  totals: Map<string, number>;
  /** It has been in a scrape, so that `rate()` will see its next step. */
  isShown: boolean;
  usedMs: number;
}

/** One project's counters of calls, or of runs. Senders choose the values, so their number is limited. */
export class LabelSets {
  private readonly sets = new Map<string, LabelSet>();

  /** The set that these values are counted in. */
  use(values: LabelValues, now: Date): LabelSet {
    const choices: [LabelValues, number][] = [
      [values, MOST_EXACT],
      [[values[0], values[1], OVERFLOW_VALUE], MOST_SETS],
    ];
    const [chosen]: [LabelValues, number?] = choices.find(
      ([choice, most]) => this.sets.has(JSON.stringify(choice)) || this.sets.size < most,
    ) ?? [[OVERFLOW_VALUE, OVERFLOW_VALUE, OVERFLOW_VALUE]];
    const key = JSON.stringify(chosen);
    const set = this.sets.get(key) ?? { values: chosen, totals: new Map(), isShown: false, usedMs: 0 };
    this.sets.set(key, set);
    set.usedMs = +now;
    return set;
  }

  /** For a scrape. A set that has long been idle gives up its place. */
  show(now: Date): LabelSet[] {
    for (const [key, set] of this.sets) {
      if (+now - set.usedMs > FORGOTTEN_AFTER_MS) this.sets.delete(key);
      set.isShown = true;
    }
    return [...this.sets.values()];
  }
}
