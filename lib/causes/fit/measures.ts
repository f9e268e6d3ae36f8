import { formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { outcomeBits } from "@/lib/outcome/bits";
import { CHIPS, type Outcome } from "@/lib/outcome/names";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { bestOf, quantilesOf, sumOf } from "@/lib/stats/lists";
import {
  formatProportion,
  type Proportion,
  proportionOf,
  remainder,
  shareOf,
  sumProportions,
} from "@/lib/stats/proportion";
import { type Counted, countedAt } from "@/lib/stats/weights";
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

/** The calls that pass a test, of all, with their weights. */
export function rateAmong(calls: readonly CallRecord[], test: (call: CallRecord) => boolean): Proportion {
  const counted = ({ weight }: CallRecord): Counted => countedAt(weight, 1);
  return proportionOf(calls.filter(test).map(counted), calls.map(counted));
}

function proportionAmong(some: readonly CallRecord[], all: readonly CallRecord[]): Proportion {
  const chosen = new Set(some);
  return rateAmong(all, (call) => chosen.has(call));
}

/** By weight, so that a sampler that favours one ending does not decide the diagnosis. */
export function shareAmong(some: readonly CallRecord[], all: readonly CallRecord[]): number {
  return shareOf(proportionAmong(some, all));
}

/** "This call", "12 of 40 calls", or "≈98% (5 of the 15 that arrived) of calls". */
export function partOf(some: readonly CallRecord[], all: readonly CallRecord[], noun: string): string {
  if (all.length === 1) return `This ${noun}`;
  const part = proportionAmong(some, all);
  return part.weighted ? `${formatProportion(part)} of ${noun}s` : `${someOf(some.length, all.length)} ${noun}s`;
}

export function groupOf(label: string, outcome: Outcome, calls: readonly CallRecord[]): CallGroup {
  return { label, outcome, calls: calls.length, weight: sumOf(calls, ({ weight = 1 }) => weight) };
}

/** Of the values that are known. */
export function percentile(values: readonly (number | null)[], share: number): number | undefined {
  return quantilesOf(
    values.flatMap((value) => (value === null ? [] : [{ value, weight: 1 }])),
    [share],
  )[0];
}

/** The most frequent value, and what share of all has it. */
export function commonest<Value>(values: readonly Value[]): { value: Value; share: number } | undefined {
  const best = bestOf(
    groupBy(values, (value) => value),
    ([, group]) => group.length,
  );
  return best && { value: best[0], share: best[1].length / values.length };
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
