import type { RuleRow } from "@/db/alerts/rules";
import { type Downtimes, downtimeIn, isInterrupted, stretched } from "@/lib/alerts/downtime";
import type { Reading } from "@/lib/alerts/groups";
import { addsUp } from "@/lib/alerts/metrics";
import { subjectOf } from "@/lib/alerts/scope";
import { judge, watchesAbsence } from "@/lib/alerts/verdict";
import type { TimeWindow } from "@/lib/base/time";
import type { Meter } from "./meter";

/**
 * Calls that arrived can always show a breach, or that traffic is back. Any other verdict waits until senders have caught up.
 * They may have dropped their calls instead, so a low count or sum must then also hold over a whole window of uptime.
 */
export async function allowForDowntime(
  meter: Meter,
  rule: RuleRow,
  window: TimeWindow,
  downtimes: Downtimes,
  readings: Reading[],
): Promise<Reading[]> {
  const [onMany, onFew] = watchesAbsence(rule) ? (["good", "bad"] as const) : (["bad", "good"] as const);
  const mayBeShort = (watchesAbsence(rule) || addsUp(rule.metric)) && downtimeIn(downtimes, window) > 0;
  async function stands({ group, verdict }: Reading): Promise<boolean> {
    if (verdict === onMany) return true;
    if (isInterrupted(downtimes, window.to)) return false;
    if (verdict !== onFew || !mayBeShort) return true;
    return judge(rule, await meter.whole(subjectOf(rule, group), stretched(downtimes, window))) === onFew;
  }
  const checked: Reading[] = [];
  for (const reading of readings) checked.push((await stands(reading)) ? reading : { ...reading, verdict: "downtime" });
  return checked;
}
