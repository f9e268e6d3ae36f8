import { floorTo, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { NO_CALLS, type Totals } from "./measurement";
import { isRate } from "./metrics";
import type { Condition } from "./verdict";

// A window tells that a threshold was passed, and not when. Its steps do.

export type Breach = Omit<Condition, "min_calls"> & { windowMs: number };

/** Totals by the start of their step. A step without calls is left out. */
export type Steps = ReadonlyMap<number, Totals>;

/** How far one step is past its share of the threshold. */
function weigh(breach: Breach, totals: Totals, stepMs: number): { excess: number; breached: boolean } {
  const { metric, direction, threshold, windowMs } = breach;
  const { count, amount } = totals;
  const share = (threshold * stepMs) / windowMs;
  if (metric === "silence") return { excess: count > 0 ? Number.NEGATIVE_INFINITY : 1, breached: count === 0 };
  if (direction === "below") return { excess: share - count, breached: count < share };
  let excess = (metric === "cost" ? amount : count) - share;
  if (metric === "p95_latency") excess = amount > threshold ? count : -count;
  if (isRate(metric)) {
    const over = (part: "count" | "known_count", whole: "calls" | "known_calls"): number =>
      totals[part] + totals[`unseen_${part}`] - threshold * (totals[whole] + totals[`unseen_${whole}`]);
    const amongKnown = totals.hidden > 0 ? over("known_count", "known_calls") : Number.NEGATIVE_INFINITY;
    excess = Math.max(over("count", "calls"), amongKnown);
  }
  return { excess, breached: count > 0 && excess >= 0 };
}

/** The minute from which the most has piled up over the threshold. A whole window without a breach ends the search. */
export function firstMinuteOf(breach: Breach, minutes: Steps, { from, to }: TimeWindow): number | null {
  let [first, most, piled, lastBreach]: [number | null, number, number, number] = [null, -Infinity, 0, +to];
  for (let time = +floorTo(+to - 1, MINUTE_MS); time + MINUTE_MS > +from; time -= MINUTE_MS) {
    if (lastBreach - time > breach.windowMs + MINUTE_MS) break;
    const { excess, breached } = weigh(breach, minutes.get(time) ?? NO_CALLS, MINUTE_MS);
    piled += excess;
    if (!breached) continue;
    lastBreach = time;
    if (piled >= most && Number.isFinite(piled)) [first, most] = [time, piled];
  }
  return first;
}

/** Where the last step that was over the threshold ends. */
export function endOfBreach(breach: Breach, steps: Steps, stepMs: number, { from, to }: TimeWindow): number | null {
  for (let time = +floorTo(+to - 1, stepMs); time + stepMs > +from; time -= stepMs) {
    if (weigh(breach, steps.get(time) ?? NO_CALLS, stepMs).breached) return Math.min(+to, time + stepMs);
  }
  return null;
}
