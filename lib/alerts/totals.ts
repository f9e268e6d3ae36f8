import { isOneOf } from "@/lib/base/values";
import { ENDING_KEYS } from "@/lib/model/dimensions";
import type { TraceFilter } from "@/lib/model/filter";
import { seriesMatcher } from "@/lib/model/matcher";
import { totalOf } from "@/lib/model/rates";
import { endingsOf, unitOf } from "@/lib/model/units";
import { UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import { outcomeBits } from "@/lib/outcome/bits";
import { RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { CHIPS, ERROR_KINDS, type Outcome } from "@/lib/outcome/names";
import { type Spending, spendOf } from "@/lib/prices/cost";
import { sumOf } from "@/lib/stats/lists";
import { type Counted, isSampled, squaresOf, weightOf } from "@/lib/stats/weights";
import { type EndingValues, NO_WEIGHTS, type Totals } from "./measurement";
import type { Metric } from "./names";
import { filtersByEnding } from "./scope";

export type CountRow = EndingValues & Spending & Counted;

/** These show in a span's status, whether or not its sender reports finishes. */
const STOPPED: Outcome[] = ["failed", "cancelled", "guardrail"];
const WITHOUT_FINISH = [...UNKNOWN_OUTCOMES, ...STOPPED];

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

type RowTest = (row: EndingValues) => boolean;

/** How to tell what is known of the rows that a filter is held against. */
interface Knowledge {
  /** One that reports no ending could be one that the filter would count. */
  canHide: boolean;
  /** It is in the second figure. */
  isKnown: RowTest;
  isReported: RowTest;
  /** It can show health. */
  hasFinish: RowTest;
  ranToItsEnd: RowTest;
}

function knowledgeOfCalls(filter: TraceFilter): Knowledge {
  return {
    canHide: needsFinish(filter),
    // Failures are seen among all calls. Set against only those that report a finish, a few would look like a flood.
    isKnown: without(countsFailuresToo(filter) ? WITHOUT_FINISH : UNKNOWN_OUTCOMES),
    isReported: without(UNKNOWN_OUTCOMES),
    hasFinish: without(WITHOUT_FINISH),
    ranToItsEnd: without(STOPPED),
  };
}

/** Only a last word that reports its finish gives these. The other endings show without one. */
const BY_FINISH: RunEnding[] = RUN_ENDINGS.filter((ending) => ending === "answered" || isOneOf(CHIPS, ending));

function knowledgeOfRuns(filter: TraceFilter): Knowledge {
  const counted = endingsOf(filter);
  const byFinish = counted.filter((ending) => BY_FINISH.includes(ending));
  const isReported: RowTest = ({ ending }) => ending !== "unknown";
  const ranToItsEnd: RowTest = ({ ending }) => !isOneOf(STOPPED, ending);
  return {
    canHide: byFinish.length > 0 && !counted.includes("unknown") && needsFinish(filter),
    isKnown: byFinish.length < counted.length ? ({ ending }) => isOneOf(BY_FINISH, ending) : isReported,
    isReported,
    hasFinish: (row) => isReported(row) && ranToItsEnd(row),
    ranToItsEnd,
  };
}

function knowledgeOf(filter: TraceFilter): Knowledge {
  return unitOf(filter) === "run" ? knowledgeOfRuns(filter) : knowledgeOfCalls(filter);
}

/** Whether a call or run whose ending is not known could be one that the filter would count. */
export function canHideFrom(filter: TraceFilter): boolean {
  return knowledgeOf(filter).canHide;
}

function addedWeights(rows: CountRow[], counted: CountRow[], isKnown: RowTest): typeof NO_WEIGHTS {
  if (!isSampled(rows)) return NO_WEIGHTS;
  const unseen = (some: CountRow[]): number => sumOf(some, (row) => weightOf(row) - row.count);
  const squares = (some: CountRow[]): number => sumOf(some, (row) => squaresOf(row) - row.count);
  return {
    unseen_calls: unseen(rows),
    unseen_count: unseen(counted),
    unseen_known_calls: unseen(rows.filter(isKnown)),
    unseen_known_count: unseen(counted.filter(isKnown)),
    squares_calls: squares(rows),
    squares_count: squares(counted),
  };
}

/** Adds up the counts of all calls or runs in scope. Evaluations, previews and charts share it, so that they agree. */
export function totalizer(metric: Metric, filter: TraceFilter): (rows: CountRow[], p95?: number) => Totals {
  const isCounted = seriesMatcher(filter, ENDING_KEYS);
  const { canHide, isKnown, isReported, hasFinish, ranToItsEnd } = knowledgeOf(filter);
  return (rows, p95) => {
    const [calls, counted] = [totalOf(rows), rows.filter(isCounted)];
    const where = (test: RowTest, among = rows): number => totalOf(among.filter(test));
    const spend = metric === "cost" ? spendOf(counted) : null;
    return {
      calls,
      count: totalOf(counted),
      amount: spend ? (spend.usd ?? 0) : (p95 ?? 0),
      not_reported: calls - where(isReported),
      hidden: canHide ? calls - where(isReported) : 0,
      known_calls: where(isKnown),
      known_count: where(isKnown, counted),
      evidence_calls: canHide ? where(hasFinish) : calls,
      billed_calls: spend ? where(ranToItsEnd, counted) : 0,
      tokens: spend?.tokens ?? 0,
      unpriced_tokens: spend?.unpricedTokens ?? 0,
      ...addedWeights(rows, counted, isKnown),
    };
  };
}
