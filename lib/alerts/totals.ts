import { isOneOf } from "@/lib/base/values";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import { totalOf } from "@/lib/model/rates";
import { outcomeBits } from "@/lib/outcome/bits";
import { ERROR_KINDS, type Outcome } from "@/lib/outcome/names";
import { type Spending, spendOf } from "@/lib/prices/cost";
import type { EndingValues, Totals } from "./measurement";
import type { Metric } from "./names";
import { filtersByEnding } from "./scope";

export type CountRow = EndingValues & Spending & { count: number };

/** The sender did not say how these ended. One that reached its limit without a word may well have been cut off. */
const UNREPORTED: Outcome[] = ["not_reported", "likely_truncated"];
/** These show in a span's status, whether or not its sender reports finishes. */
const STOPPED: Outcome[] = ["failed", "cancelled", "guardrail"];
const WITHOUT_FINISH = [...UNREPORTED, ...STOPPED];

/** Whether a call that reports no ending could be one that the filter would count. It cannot be a failed one. */
function needsFinish(filter: TraceFilter): boolean {
  const { outcome, cause, error_kind } = filter;
  if (!filtersByEnding(filter) || error_kind.length > 0 || outcome.includes("not_reported")) return false;
  if (outcome.length > 0 && outcome.every((one) => WITHOUT_FINISH.includes(one))) return false;
  return cause.length === 0 || !cause.every((one) => isOneOf(ERROR_KINDS, one));
}

function countsFailuresToo({ outcome, cause }: TraceFilter): boolean {
  if (outcome.length > 0) return outcome.some((one) => WITHOUT_FINISH.includes(one));
  return cause.length === 0 || cause.some((one) => isOneOf(ERROR_KINDS, one));
}

function without(outcomes: Outcome[]): (row: EndingValues) => boolean {
  const bits = outcomeBits(outcomes);
  return (row) => (row.outcomes & bits) === 0;
}

/** Adds up the counts of all calls in scope. Evaluations, previews and charts share it, so that they agree. */
export function totalizer(metric: Metric, filter: TraceFilter): (rows: CountRow[], p95?: number) => Totals {
  const [isCounted, canHide] = [seriesMatcher(filter, ENDING_KEYS), needsFinish(filter)];
  // Failures are seen among all calls. Set against only those that report a finish, a few would look like a flood.
  const isKnown = without(countsFailuresToo(filter) ? WITHOUT_FINISH : UNREPORTED);
  const [isReported, hasFinish, ranToItsEnd] = [without(UNREPORTED), without(WITHOUT_FINISH), without(STOPPED)];
  const saidSomething = without(["not_reported"]);
  return (rows, p95) => {
    const [calls, counted] = [totalOf(rows), rows.filter(isCounted)];
    const where = (test: (row: EndingValues) => boolean, among = rows): number => totalOf(among.filter(test));
    const spend = metric === "cost" ? spendOf(counted) : null;
    return {
      calls,
      count: totalOf(counted),
      amount: spend ? (spend.usd ?? 0) : (p95 ?? 0),
      not_reported: calls - where(saidSomething),
      hidden: canHide ? calls - where(isReported) : 0,
      known_calls: where(isKnown),
      known_count: where(isKnown, counted),
      evidence_calls: canHide ? where(hasFinish) : calls,
      billed_calls: spend ? where(ranToItsEnd, counted) : 0,
      tokens: spend?.tokens ?? 0,
      unpriced_tokens: spend?.unpricedTokens ?? 0,
    };
  };
}
