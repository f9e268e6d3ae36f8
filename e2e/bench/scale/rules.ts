import { GROUP_KEYS, METRICS } from "@/lib/alerts/names";
import { evaluateRules } from "@/lib/server/alerts/evaluate";
import { createLog } from "@/lib/server/log";
import { readSettings } from "@/lib/server/settings";
import { figure } from "./report";
import type { Target } from "./target";

const WINDOWS_MINUTES = [5, 15, 30, 60, 15, 5, 1440];
const THRESHOLDS: Record<string, number> = { call_count: 1e9, p95_latency: 60_000, cost: 1000, silence: 0 };

/** Every metric, five windows, a filter of its own on most, and a quarter grouped. */
function ruleNumber(n: number): object {
  const metric = METRICS[n % METRICS.length];
  const scope = [
    `service=service-${n % 20}`,
    `model=model-${n % 30}`,
    "",
    "environment=production",
    `operation=POST /api/operation-${n}`,
  ][n % 5];
  return {
    name: `Rule ${n}`,
    metric,
    threshold: THRESHOLDS[metric] ?? 0.2,
    window_minutes: WINDOWS_MINUTES[n % WINDOWS_MINUTES.length],
    filter: metric === "matching_rate" ? `cause=rate_limit&${scope}` : scope,
    group_by: Math.floor(n / 3) % 4 === 0 ? GROUP_KEYS[n % GROUP_KEYS.length] : null,
  };
}

export async function reportRules({ url, db }: Target, count: number): Promise<void> {
  for (let n = 0; n < count; n++) {
    const request = {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: JSON.stringify(ruleNumber(n)),
    };
    const response = await fetch(`${url}/api/v1/alert-rules`, request);
    if (!response.ok) throw new Error(await response.text());
  }
  const passes: number[] = [];
  while (passes.length < 5) {
    const began = performance.now();
    await evaluateRules({ db, settings: readSettings({}), log: createLog("warn") }, new Date());
    passes.push(Math.round(performance.now() - began));
  }
  const [{ measured }] =
    await db.writer`select count(*)::int as measured from alert_rules where state <> 'error' and evaluated_at is not null`;
  if (measured !== count) throw new Error(`Only ${measured} rules were evaluated`);
  figure(`Five passes over ${count} rules, ms`, passes.join(", "));
  await db.writer`update alert_rules set enabled = false`;
}
