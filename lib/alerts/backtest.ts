import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { countBelow } from "@/lib/stats/lists";
import { type Proportion, remainder, sumProportions } from "@/lib/stats/proportion";
import { type Downtimes, isInterrupted, stretched } from "./downtime";
import { nextPhase, type Phase, QUIET } from "./machine";
import { countedShare, NO_CALLS, NO_WEIGHTS, type Totals, toCounts, type Values, valuesFrom } from "./measurement";
import { addsUp } from "./metrics";
import type { Backtest } from "./schemas/rule";
import { countedUnit } from "./scope";
import { type Inquiry, isBackToUsual, isUnusual } from "./unusual";
import { isDrained, judge, judgedValue, judgeRecovery, watchesAbsence } from "./verdict";
import type { RuleCondition } from "./wording";

export const BACKTEST_DAYS = 7;

/** For each group, its totals by the start of each step. */
export type TotalsOverTime = Map<string, Map<number, Totals>>;

export interface BacktestPlan {
  window: TimeWindow;
  stepMs: number;
  /** The rule to replay. It differs from the one asked about only when `approximate`. */
  rule: RuleCondition;
  approximate: boolean;
}

/** Past these, fine steps would read or replay too much for someone who is waiting. */
const MOST_CALLS = 1_500_000;
const MOST_STEPS = 250_000;

/** The nearest rule that hourly counts can answer. */
function hourly(rule: RuleCondition): RuleCondition {
  const window_minutes = Math.ceil(rule.window_minutes / 60) * 60;
  const growth = window_minutes / rule.window_minutes;
  const threshold = addsUp(rule.metric) ? rule.threshold * growth : rule.threshold;
  return { ...rule, window_minutes, threshold };
}

/** Steps divide the rule's window, so that each replayed window is exact. Percentiles cannot be added up, so theirs is whole. */
export function planBacktest(asked: RuleCondition, now: Date, size: { calls: number; groups: number }): BacktestPlan {
  const stepOf = ({ metric, window_minutes }: RuleCondition, steps: number[]): number =>
    metric === "p95_latency"
      ? window_minutes
      : (steps.find((step) => window_minutes % step === 0 && step <= window_minutes / 3) ?? steps.at(-1) ?? 1);
  const fine = stepOf(asked, [60, 15, 5, 1]);
  const tooBig = size.calls > MOST_CALLS || (size.groups * BACKTEST_DAYS * 1440) / fine > MOST_STEPS;
  const rule = tooBig ? hourly(asked) : asked;
  const stepMs = (tooBig ? stepOf(rule, [60]) : fine) * MINUTE_MS;
  // The step in progress is included: what has just happened is usually why the rule is being written.
  const window = { from: floorTo(+now - BACKTEST_DAYS * DAY_MS, stepMs), to: new Date(+floorTo(now, stepMs) + stepMs) };
  return { window, stepMs, rule, approximate: rule.window_minutes !== asked.window_minutes };
}

const TOTALS_KEYS = Object.keys(NO_CALLS) as (keyof Totals)[];
const UNSAMPLED_KEYS = TOTALS_KEYS.filter((key) => !(key in NO_WEIGHTS));

/** The rule's window at the end of each step, from the group's first call on, with the evidence that the step brought. */
function* slide(plan: BacktestPlan, steps: Map<number, Totals>): Generator<[number, Values, number]> {
  const { rule } = plan;
  const windowMs = rule.window_minutes * MINUTE_MS;
  const sum = { ...NO_CALLS };
  const keys = [...steps.values()].some((step) => step.unseen_calls > 0) ? TOTALS_KEYS : UNSAMPLED_KEYS;
  const add = (totals: Totals, sign: number): void => {
    for (const key of keys) sum[key] += sign * totals[key];
  };
  // A step that is not over would look like a drop in calls.
  const end = +plan.window.to - (watchesAbsence(rule) ? plan.stepMs : 0);
  const first = Math.min(...steps.keys());
  for (let start = first; start < end; start += plan.stepMs) {
    const entering = steps.get(start) ?? NO_CALLS;
    add(steps.get(start - windowMs) ?? NO_CALLS, -1);
    // Or rounding would leave a little of what has gone.
    if (sum.count === 0) sum.amount = 0;
    add(entering, 1);
    if (watchesAbsence(rule) && start - first < windowMs) continue;
    yield [start + plan.stepMs, valuesFrom(rule.metric, sum), entering.evidence_calls];
  }
}

/** Answers from running totals, since every step may ask about a whole day. */
function answerer(steps: Map<number, Totals>): (inquiry: Inquiry<boolean>) => boolean {
  const sorted = [...steps].sort(([a], [b]) => a - b);
  const starts = sorted.map(([start]) => start);
  const none = sumProportions([]);
  let sum = none;
  const sums = sorted.map(([, totals]) => {
    sum = sumProportions([sum, countedShare(totals)]);
    return sum;
  });
  const before = (time: Date): Proportion => sums[countBelow(starts, +time) - 1] ?? none;
  return (inquiry) => {
    let step = inquiry.next();
    while (!step.done) {
      const [from, to] = [before(step.value.from), before(step.value.to)];
      step = inquiry.next(toCounts(remainder(to, from)));
    }
    return step.value;
  };
}

/** Whether calls are lacking over a whole window of uptime, and not only for those that Lastword may have missed. */
function* isAbsent(rule: RuleCondition, window: TimeWindow, values: Values, downtimes: Downtimes): Inquiry<boolean> {
  if (isInterrupted(downtimes, window.to)) return false;
  return judge(rule, { ...values, ...(yield stretched(downtimes, window)) }) === "bad";
}

/** Replays a rule over past calls, with the verdicts and the state machine that the evaluator uses. */
export function backtest(
  plan: BacktestPlan,
  history: TotalsOverTime,
  downtimes: Downtimes = [],
): Omit<Backtest, "sentence"> {
  const { rule, approximate } = plan;
  const iso = (ms: number): string => new Date(ms).toISOString();
  const windowTo = (ms: number): TimeWindow => ({
    from: new Date(ms - rule.window_minutes * MINUTE_MS),
    to: new Date(ms),
  });
  const worse = watchesAbsence(rule) ? Math.min : Math.max;
  const worst = new Map<number, number>();
  const firings: Backtest["firings"] = [];
  const unjudged = new Set<number>();
  const busySteps = new Set([...history.values()].flatMap((steps) => [...steps.keys()]));
  const mayMissCalls = watchesAbsence(rule) && downtimes.length > 0;
  let calls = 0;
  for (const [group, steps] of history) {
    let phase: Phase = QUIET;
    let atFiring: Values | undefined;
    let [firedAt, breachedAt, wasDrained] = [0, 0, false];
    const answer = rule.only_if_unusual || mayMissCalls ? answerer(steps) : null;
    const news = { sinceLastBreach: 0, sinceFiring: 0 };
    for (const step of steps.values()) calls += step.calls;
    for (const [time, values, entered] of slide(plan, steps)) {
      const value = judgedValue(rule, values);
      let verdict = judge(rule, values);
      const hour = +floorTo(time - 1, HOUR_MS);
      if (value !== null && (verdict === "bad" || verdict === "good"))
        worst.set(hour, worse(worst.get(hour) ?? value, value));
      if (mayMissCalls && verdict === "bad" && !answer?.(isAbsent(rule, windowTo(time), values, downtimes)))
        verdict = "downtime";
      if (answer && rule.only_if_unusual && verdict === "bad") {
        if (phase.name !== "firing")
          verdict = answer(isUnusual(rule, windowTo(time), values, downtimes)) ? "bad" : "unknown";
        else if (answer(isBackToUsual(rule, windowTo(firedAt), values))) verdict = "good";
      }
      news.sinceLastBreach = verdict === "bad" ? 0 : news.sinceLastBreach + entered;
      news.sinceFiring = phase.name === "firing" ? news.sinceFiring + entered : 0;
      if (phase.name === "firing" && atFiring && verdict === "good")
        verdict = judgeRecovery(rule, atFiring, values, news);
      if (verdict === "bad") breachedAt = time;
      const drained = phase.name === "firing" && !!atFiring && isDrained(rule, atFiring, values, time - breachedAt);
      const busy =
        busySteps.has(time - plan.stepMs) &&
        (values.calls === 0 || busySteps.has(time - rule.window_minutes * MINUTE_MS));
      if (drained ? busy : wasDrained && verdict === "bad") verdict = "lapsed";
      wasDrained = drained;
      if (verdict === "blind") unjudged.add(hour);
      const step = nextPhase(phase, verdict, rule, time);
      phase = step.phase;
      if (step.event === "fired") [atFiring, firedAt] = [values, time];
      if (step.event === "fired") firings.push({ group, from: iso(time), to: null });
      else if (step.event) Object.assign(firings.at(-1) ?? {}, { to: iso(time) });
    }
  }
  const { from, to } = plan.window;
  const firstHour = +floorTo(from, HOUR_MS);
  const hours = Array.from(
    { length: Math.ceil((+to - firstHour) / HOUR_MS) },
    (_, index) => firstHour + index * HOUR_MS,
  );
  return {
    metric: rule.metric,
    unit: countedUnit(rule),
    from: from.toISOString(),
    to: to.toISOString(),
    step_minutes: plan.stepMs / MINUTE_MS,
    firings: firings.sort((a, b) => a.from.localeCompare(b.from)),
    approximate,
    threshold: rule.threshold,
    calls,
    unjudged_hours: unjudged.size,
    points: hours.map((hour) => ({ time: iso(hour), value: worst.get(hour) ?? null })),
  };
}
