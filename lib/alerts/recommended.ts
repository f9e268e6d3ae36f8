import { CHIPS } from "@/lib/outcome/names";
import { RULE_DEFAULTS, SENSIBLE } from "./defaults";
import { METRIC_INFO } from "./metrics";
import { METRICS, type Metric } from "./names";
import type { RuleFields } from "./schemas/rule";
import { normalizeScope } from "./scope";

function recommend(metric: Metric, fields?: Partial<RuleFields>): RuleFields {
  return { ...RULE_DEFAULTS, ...SENSIBLE, name: METRIC_INFO[metric].label, metric, once_per_incident: true, ...fields };
}

const CHIP_RATES = CHIPS.flatMap((chip) => METRICS.filter((metric) => METRIC_INFO[metric].outcome === chip));

/** Of those that fire together the first speaks, so calls come before the runs that they spoil. */
const RECOMMENDED: RuleFields[] = [
  ...CHIP_RATES.map((metric) => recommend(metric)),
  recommend("error_rate"),
  recommend("bad_run_rate"),
  recommend("matching_rate", {
    name: "Outcomes no longer reported",
    filter: normalizeScope("outcome=not_reported,likely_truncated"),
    only_if_unusual: true,
  }),
  // No reminders, since a service that was retired never recovers.
  recommend("silence", {
    name: "Traffic stopped",
    threshold: 0,
    min_calls: 1,
    only_if_unusual: true,
    repeat_minutes: 0,
  }),
];

type Question = Pick<RuleFields, "metric" | "filter">;

function asksTheSame(rule: Question, other: Question): boolean {
  return rule.metric === other.metric && rule.filter === other.filter;
}

/** Those whose question no rule asks of the whole project. A paused rule counts, which is how one is declined. */
export function missingRecommendations(existing: Question[]): RuleFields[] {
  return RECOMMENDED.filter((wanted) => !existing.some((rule) => asksTheSame(rule, wanted)));
}

/** Whether it was added as a recommended rule, and still goes by that name. */
export function isRecommended(rule: Question & Pick<RuleFields, "name">): boolean {
  return RECOMMENDED.some((one) => one.name === rule.name && asksTheSame(one, rule));
}
