import { listFiringAlerts } from "@/db/alerts/alerts";
import type { Database } from "@/db/core/connect";
import type { QueryScope } from "@/db/core/scope";
import { findProject } from "@/db/projects/projects";
import { METRICS } from "@/lib/alerts/names";
import { completeRule, type RuleFields } from "@/lib/alerts/schemas/rule";
import { evaluateRules } from "@/server/alerts/evaluate";
import { previewRule } from "@/server/alerts/history";
import { createRule, removeRule } from "@/server/alerts/rules";
import { createLog } from "@/server/runtime/log";
import { readSettings } from "@/server/runtime/settings";
import { figure } from "./report";

const RULES = 100;
const PASSES = 10;
const WINDOWS_MINUTES = [5, 15, 30, 60, 5];
const THRESHOLDS = { call_count: 5000, p95_latency: 20_000, cost: 100 };

/** Every metric, over four windows, filtered and grouped in turn. A few rates watch a whole day. */
function ruleAt(index: number): RuleFields {
  const metric = METRICS[index % METRICS.length];
  const origins = [
    "",
    `service=service-${index % 20}`,
    `model=model-${index % 30}`,
    `service=service-${index % 20}&provider=openai`,
  ];
  const [origin, group_by] =
    index % 7 < 4 ? [origins[index % 7], null] : ["", (["service", "model", "operation"] as const)[(index % 7) - 4]];
  return completeRule({
    name: `Rule ${index}`,
    metric,
    threshold: THRESHOLDS[metric] ?? 0.05,
    window_minutes: index % 24 === 0 ? 1440 : WINDOWS_MINUTES[index % WINDOWS_MINUTES.length],
    filter: metric === "matching_rate" ? `cause=rate_limit&${origin}` : origin,
    group_by,
  });
}

async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return Math.round(performance.now() - start);
}

/** Times whole evaluations, from reading the rules to saving their states and alerts. */
export async function reportAlertRules(db: Database): Promise<void> {
  const context = { db, settings: readSettings({}), log: createLog("warn") };
  const [{ now }] = await db.reader`select max(start_time) as now from entries`;
  const scope = { db, now, project: await findProject(db, "default") } as QueryScope;
  const rules = [];
  for (let index = 0; index < RULES; index++) rules.push(await createRule(scope, ruleAt(index)));
  const passes: number[] = [];
  for (let pass = PASSES; pass > 0; pass--)
    passes.push(await elapsedMs(() => evaluateRules(context, new Date(+now - pass * 15_000))));
  const [first, sorted] = [passes[0], passes.toSorted((a, b) => a - b)];
  figure(`Evaluating ${RULES} alert rules, ms`, `first ${first}, p50 ${sorted[PASSES / 2]}, slowest ${sorted.at(-1)}`);
  figure("  alerts firing", (await listFiringAlerts(scope)).length);
  for (const rule of rules) await removeRule(scope, context.settings, rule.id);
  for (const filter of ["", "service=service-7"]) {
    const rule = completeRule({ name: "Preview", metric: "truncated_rate", threshold: 0.05, filter });
    figure(
      `Replaying a rule over 7 days, ${filter || "all calls"}, ms`,
      await elapsedMs(() => previewRule(scope, rule)),
    );
  }
}
