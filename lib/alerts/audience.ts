import { MINUTE_MS } from "@/lib/base/time";
import { SEVERITIES } from "./names";
import type { Alert } from "./schemas/incident";
import type { Rule } from "./schemas/rule";
import type { RuleVerdict } from "./verdict";

export interface Told {
  alert_id: string | null;
  channel_id: string;
}

/** A firing alert at one evaluation. */
export interface Standing {
  alert: Alert;
  verdict: RuleVerdict;
  /** It counts more than at the evaluation before, which a window that is only draining never does. */
  growing: boolean;
  acknowledged: boolean;
  /** The other alerts of its incident, ended or not. */
  siblings: Alert[];
}

/** The channels that are due a message. */
export interface Audience {
  first: string[];
  reminded: string[];
}

/** Once a channel has heard that the other alert ended, this one is news if its trouble goes on. */
function speaksFor(other: Alert, { alert, verdict, growing }: Standing): boolean {
  if (SEVERITIES.indexOf(other.severity) < SEVERITIES.indexOf(alert.severity)) return false;
  return !other.resolved_at || verdict !== "bad" || !(growing || alert.latest.from >= other.resolved_at);
}

/** Each channel hears of an alert once, however late it comes to the rule, and is then reminded with the others. */
export function audienceOf(
  rule: Pick<Rule, "channel_ids" | "repeat_minutes" | "once_per_incident">,
  standing: Standing,
  knows: (channelId: string, alert: Alert) => boolean,
  now: number,
): Audience {
  const { alert, verdict, acknowledged, siblings } = standing;
  const covering = rule.once_per_incident ? siblings.filter((other) => speaksFor(other, standing)) : [];
  const isNews = (id: string): boolean => ![alert, ...covering].some((one) => knows(id, one));
  const waitedMs = now - Date.parse(alert.notified_at ?? alert.fired_at);
  const remind =
    verdict === "bad" && !acknowledged && rule.repeat_minutes > 0 && waitedMs >= rule.repeat_minutes * MINUTE_MS;
  return {
    // One that looks recovered is about to end.
    first: verdict === "good" ? [] : rule.channel_ids.filter(isNews),
    reminded: remind ? rule.channel_ids.filter((id) => knows(id, alert)) : [],
  };
}
