import { p95Latencies } from "@/db/alerts/call-facts";
import type { QueryScope } from "@/db/queries/scope";
import { tallyCalls } from "@/db/queries/tally";
import { BACKTEST_DAYS, backtest, type History, planBacktest } from "@/lib/alerts/backtest";
import { NO_CALLS, type Totals } from "@/lib/alerts/measurement";
import type { Backtest } from "@/lib/alerts/schemas/rule";
import { countedFilter, filtersByEnding } from "@/lib/alerts/scope";
import { type RuleCondition, ruleSentence } from "@/lib/alerts/wording";
import { spendOf } from "@/lib/prices/cost";
import { denominatorOf, NO_VALUE } from "@/lib/traces/filter";
import { totalOf } from "@/lib/traces/rates";
import type { Question } from "./meter";

/** A question's totals step by step, for charts and replays. */
export async function measureHistory(scope: QueryScope, question: Question, bucketMs: number): Promise<History> {
  const { metric, window, group_by = null } = question;
  const filter = { ...countedFilter(question), time: window };
  const by = group_by ? [group_by] : [];
  const [counted, all, latencies] = await Promise.all([
    tallyCalls(scope, filter, { by, bucketMs }),
    filtersByEnding(filter) ? tallyCalls(scope, denominatorOf(filter), { by, bucketMs }) : null,
    metric === "p95_latency" ? p95Latencies(scope, filter, group_by, bucketMs) : [],
  ]);

  const history: History = new Map();
  function totalsAt(group: string | null, bucket: Date): Totals {
    const steps = history.get(group ?? NO_VALUE) ?? new Map<number, Totals>();
    const totals = steps.get(+bucket) ?? { ...NO_CALLS };
    history.set(group ?? NO_VALUE, steps.set(+bucket, totals));
    return totals;
  }
  for (const row of all ?? counted) totalsAt(group_by ? row[group_by] : "", row.bucket).calls += row.count;
  for (const row of counted) {
    const totals = totalsAt(group_by ? row[group_by] : "", row.bucket);
    totals.count += row.count;
    const usd = metric === "cost" ? spendOf([row]).usd : null;
    if (usd !== null) totals.amount = (totals.amount ?? 0) + usd;
  }
  for (const { group, bucket, p95 } of latencies) totalsAt(group, bucket).amount = p95;
  return history;
}

/** How the rule would have behaved over the last days. */
export async function previewRule(scope: QueryScope, rule: RuleCondition): Promise<Backtest> {
  const recent = { ...denominatorOf(countedFilter(rule)), time: { range: `${BACKTEST_DAYS}d` } };
  const groups = await tallyCalls(scope, recent, { by: rule.group_by ? [rule.group_by] : [] });
  const plan = planBacktest(rule, scope.now, { calls: totalOf(groups), groups: groups.length });
  const history = await measureHistory(scope, { ...rule, window: plan.window }, plan.stepMs);
  return { sentence: ruleSentence(rule), ...backtest(plan, history) };
}
