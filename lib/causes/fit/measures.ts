import { formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { outcomeBits } from "@/lib/outcome/bits";
import { CHIPS, type Outcome } from "@/lib/outcome/names";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { bestOf, quantilesOf } from "@/lib/stats/lists";
import {
  formatProportion,
  formatShare,
  type Proportion,
  proportionOf,
  remainder,
  shareOf,
  sumProportions,
} from "@/lib/stats/proportion";
import { type Counted, countedAt, type Weighed, weightOfAll } from "@/lib/stats/weights";
import type { CallGroup, CallRecord } from "./types";

export function has({ outcomes }: Pick<CallRecord, "outcomes">, ...any: Outcome[]): boolean {
  return (outcomes & outcomeBits(any)) !== 0;
}

export function isCut(call: Pick<CallRecord, "outcomes">): boolean {
  return has(call, "truncated", "likely_truncated");
}

/** The model wrote all that it meant to. Below its limit, that holds where no ending was reported too. */
export function isComplete(call: CallRecord): boolean {
  return (
    Boolean(call.output) &&
    !has(call, ...CHIPS, "likely_truncated", "failed", "finish_error", "incomplete", "cancelled")
  );
}

// Each measure below goes by weight, so that a sampler that favours one ending does not decide a diagnosis.

/** Those that pass a test, of all. */
export function rateAmong<Item extends Weighed>(items: readonly Item[], test: (item: Item) => boolean): Proportion {
  const counted = ({ weight }: Item): Counted => countedAt(weight, 1);
  return proportionOf(items.filter(test).map(counted), items.map(counted));
}

export function most<Item extends Weighed>(items: readonly Item[], test: (item: Item) => boolean): boolean {
  return shareOf(rateAmong(items, test)) > 0.5;
}

function proportionAmong(some: readonly Weighed[], all: readonly Weighed[]): Proportion {
  const chosen = new Set(some);
  return rateAmong(all, (item) => chosen.has(item));
}

export function shareAmong(some: readonly Weighed[], all: readonly Weighed[]): number {
  return shareOf(proportionAmong(some, all));
}

/** "30%", or "≈30%". */
export function percentAmong(some: readonly Weighed[], all: readonly Weighed[]): string {
  return formatShare(proportionAmong(some, all));
}

/** "This call", "12 of 40 calls", or "≈98% (5 of the 15 that arrived) of calls". */
export function partOf(some: readonly Weighed[], all: readonly Weighed[], noun: string, word = "This"): string {
  if (all.length === 1) return `${word} ${noun}`;
  const part = proportionAmong(some, all);
  return part.weighted ? `${formatProportion(part)} of ${noun}s` : `${someOf(some.length, all.length)} ${noun}s`;
}

export function inPart(some: readonly Weighed[], all: readonly Weighed[], noun: string): string {
  return `In ${partOf(some, all, noun, "this")}`;
}

export function groupOf(label: string, outcome: Outcome, calls: readonly CallRecord[]): CallGroup {
  return { label, outcome, calls: calls.length, weight: weightOfAll(calls) };
}

/** Of the values that are known. */
export function percentile<Item extends Weighed>(
  items: readonly Item[],
  measure: (item: Item) => number | null | undefined,
  share: number,
): number | undefined {
  const values = items.flatMap((item) => {
    const value = measure(item) ?? null;
    return value === null ? [] : [{ value, weight: item.weight ?? 1 }];
  });
  return quantilesOf(values, [share])[0];
}

/** The most frequent value, and what share of all has it. */
export function commonest<Item extends Weighed, Value>(
  items: readonly Item[],
  valueFor: (item: Item) => Value,
): { value: Value; share: number } | undefined {
  const best = bestOf(groupBy(items, valueFor), ([, group]) => weightOfAll(group));
  return best && { value: best[0], share: shareAmong(best[1], items) };
}

/** "12 of 40". */
export function someOf(count: number, total: number): string {
  return `${formatNumber(count)} of ${formatNumber(total)}`;
}

/** Where a rate most clearly steps up: the first position of the worse side. Undefined if it never rises. */
export function steepestRise(steps: readonly Proportion[]): { at: number; evidence: number } | undefined {
  let earlier = sumProportions([]);
  const all = sumProportions(steps);
  let best: { at: number; evidence: number } | undefined;
  steps.forEach((step, at) => {
    const evidence = evidenceOfHigher(remainder(all, earlier), earlier);
    if (step.total > 0 && evidence > (best?.evidence ?? 0)) best = { at, evidence };
    earlier = sumProportions([earlier, step]);
  });
  return best;
}
