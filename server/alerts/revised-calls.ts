import type { RuleRow } from "@/db/alerts/rules";
import type { QueryScope } from "@/db/core/scope";
import { readRevisions } from "@/db/ingest/revisions";
import type { Reading } from "@/lib/alerts/groups";
import { addsUp } from "@/lib/alerts/metrics";
import { subjectOf } from "@/lib/alerts/scope";
import { judge } from "@/lib/alerts/verdict";
import type { TimeWindow } from "@/lib/base/time";
import type { Meter } from "./meter";

/** While a window holds calls that were reclassified, a rule begins to fire only if the later calls breach it too. */
export async function discountRevisedCalls(
  scope: QueryScope,
  meter: Meter,
  rule: RuleRow,
  window: TimeWindow,
  readings: Reading[],
): Promise<Reading[]> {
  const firing = new Set(rule.groups.filter(({ phase }) => phase.name === "firing").map(({ group }) => group));
  const isNews = ({ group, verdict }: Reading): boolean => verdict === "bad" && !firing.has(group);
  if (rule.metric === "silence" || !readings.some(isNews)) return readings;
  const revisedUntil = (await readRevisions(scope))[rule.metric === "cost" ? "prices" : "endings"];
  if (revisedUntil <= +window.from) return readings;

  const rest = { from: new Date(revisedUntil), to: window.to };
  const share = (+rest.to - +rest.from) / (+window.to - +window.from);
  // A sum is held to the same pace, and a rate or a latency to the same threshold.
  const forRest = addsUp(rule.metric) ? { ...rule, threshold: rule.threshold * share } : rule;
  const checked: Reading[] = [];
  for (const reading of readings) {
    const stands =
      !isNews(reading) ||
      (share > 0 && judge(forRest, await meter.whole(subjectOf(rule, reading.group), rest)) === "bad");
    checked.push(stands ? reading : { ...reading, verdict: "unknown" });
  }
  return checked;
}
