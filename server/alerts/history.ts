import { p95Latencies } from "@/db/alerts/call-facts";
import { listDowntimes } from "@/db/alerts/uptime";
import type { QueryScope } from "@/db/core/scope";
import { tallyEntries } from "@/db/counts/tally";
import { BACKTEST_DAYS, backtest, planBacktest, type TotalsOverTime } from "@/lib/alerts/backtest";
import { ENDING_COLUMNS } from "@/lib/alerts/measurement";
import type { Backtest } from "@/lib/alerts/schemas/rule";
import { countedFilter } from "@/lib/alerts/scope";
import { type CountRow, totalizer } from "@/lib/alerts/totals";
import { type RuleCondition, ruleSentence } from "@/lib/alerts/wording";
import { NO_VALUE } from "@/lib/model/filter";
import { totalOf } from "@/lib/model/rates";
import { populationOf, unitOf } from "@/lib/model/units";
import { isSampled } from "@/lib/stats/weights";
import type { Question } from "./meter";

/** A question's totals step by step, for charts and replays. */
export async function measureHistory(scope: QueryScope, question: Question, bucketMs: number): Promise<TotalsOverTime> {
  const { metric, window, group_by = null } = question;
  const filter = { ...countedFilter(question), time: window };
  // Each further column multiplies the rows, and only those that the filter asks about are read.
  const endings = ENDING_COLUMNS.filter((column) => column === "outcomes" || filter[column].length > 0);
  const rows = await tallyEntries(scope, populationOf(filter), {
    by: group_by ? [...endings, group_by] : endings,
    bucketMs,
    unit: unitOf(filter),
  });
  const latencies =
    metric === "p95_latency"
      ? await p95Latencies(scope, filter, group_by, { bucketMs, weighted: isSampled(rows) })
      : [];
  const p95s = new Map(latencies.map(({ group, bucket, p95 }) => [`${+bucket} ${group ?? NO_VALUE}`, p95]));
  const groups = new Map<string, Map<number, CountRow[]>>();
  for (const row of rows) {
    const group = group_by ? (row[group_by] ?? NO_VALUE) : "";
    const steps = groups.get(group) ?? new Map<number, CountRow[]>();
    if (!steps.get(+row.bucket)?.push(row)) groups.set(group, steps.set(+row.bucket, [row]));
  }
  const totalsOf = totalizer(metric, filter);
  return new Map(
    [...groups].map(([group, steps]) => [
      group,
      new Map([...steps].map(([time, own]) => [time, totalsOf(own, p95s.get(`${time} ${group}`))])),
    ]),
  );
}

/** How the rule would have behaved over the last days. */
export async function previewRule(scope: QueryScope, rule: RuleCondition): Promise<Backtest> {
  const recent = { ...populationOf(countedFilter(rule)), time: { range: `${BACKTEST_DAYS}d` } };
  const groups = await tallyEntries(scope, recent, { by: rule.group_by ? [rule.group_by] : [], unit: unitOf(recent) });
  const plan = planBacktest(rule, scope.now, { calls: totalOf(groups), groups: groups.length });
  const history = await measureHistory(scope, { ...rule, window: plan.window }, plan.stepMs);
  return { sentence: ruleSentence(rule), ...backtest(plan, history, await listDowntimes(scope.db, scope.now)) };
}
