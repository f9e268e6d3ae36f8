import { firstStep } from "@/lib/causes";
import { causeLabel } from "@/lib/model/filter-terms";
import { causeHref, href, tracesHref } from "@/lib/model/links";
import { type CountUnit, callsBehind } from "@/lib/model/units";
import type { CauseKey } from "@/lib/outcome/names";
import { incidentHref, measuredFilter } from "./links";
import { formatLimit, formatValue } from "./metrics";
import type { MessageType, Metric, Resolution, Severity } from "./names";
import type { Alert } from "./schemas/incident";
import type { Measurement } from "./schemas/rule";
import { countedUnit } from "./scope";
import { alertName, describeMeasurement, describeOrigin, formatUtc, oneLine, RESOLUTION_LABELS } from "./wording";

/** The facts of an alert. This is a webhook's `data`, so fields may be added but never renamed. */
export interface AlertData {
  rule_id: string;
  metric: Metric;
  /** What `count` and `calls` count. */
  unit: CountUnit;
  value: number | null;
  count: number;
  calls: number;
  /** Spans were sampled, so a rate, cost or p95 is weighted. The counts are of what arrived. */
  estimated: boolean;
  known: Measurement["known"];
  unpriced_share: number;
  cause: CauseKey | null;
  link: string;
  alert_id: string;
  incident_id: string;
  project: string;
  rule_name: string;
  severity: Severity;
  threshold: number;
  group: string | null;
  from: string;
  to: string;
  since: string;
  usual: number | null;
  summary: string;
  what_changed: string | null;
  first_step: string | null;
  fix_link: string | null;
  incident_link: string;
  reminder: boolean;
  resolution: Resolution | null;
}

/** A webhook's `data` for the `issue.*` types, under the same promise. */
export interface IssueNews {
  project: string;
  summary: string;
  link: string;
  /** `issues` lists only the worst of a great many. */
  total: number;
  issues: {
    id: string;
    title: string;
    cause: CauseKey;
    service: string | null;
    environment: string | null;
    operation: string | null;
    first_seen: string;
    reached_user: number;
    users: number;
    rise: { from: string; count: number; total: number; baseline: number } | null;
    owner: string | null;
    ticket_url: string | null;
    link: string;
  }[];
}

/** What every channel is given. All its text is plain and may hold senders' names: each channel escapes it. */
export interface AlertMessage {
  type: MessageType;
  timestamp: string;
  title: string;
  lines: string[];
  links: { label: string; url: string }[];
  /** Null unless it is about an alert. */
  data: AlertData | null;
  news?: IssueNews;
}

export interface Site {
  publicUrl: string;
  project: string;
}

function summarize(alert: Alert, now: string): string {
  const limit = alert.metric === "silence" ? "" : `, threshold ${formatLimit(alert.metric, alert.threshold)}`;
  const measured = describeMeasurement(alert, alert.latest) + limit;
  const since = formatUtc(alert.since, now);
  if (alert.resolution === "recovered") return `Recovered: ${measured}. It began at ${since}`;
  if (alert.resolution)
    return `${RESOLUTION_LABELS[alert.resolution]}. No recovery was seen. Last measured: ${measured}`;
  const usual = alert.usual === null ? "" : formatValue(alert.metric, alert.usual, countedUnit(alert));
  return `${measured}${usual && `, usually ${usual}${alert.latest.known?.value ? " of all" : ""}`}, since ${since}`;
}

function dataOf(alert: Alert, { publicUrl, project }: Site, now: string): AlertData {
  const { rule_id, metric, cause, incident_id, rule_name, severity, threshold, since, usual, resolution } = alert;
  const { value, count, calls, known, unpriced_share, weighted, from, to } = alert.latest;
  return {
    ...{ rule_id, metric, unit: countedUnit(alert), value, count, calls, known, unpriced_share, cause },
    estimated: weighted !== undefined,
    link: publicUrl + tracesHref(project, measuredFilter(alert, alert.latest)),
    ...{ alert_id: alert.id, incident_id, project, rule_name, severity, threshold, group: alert.group || null },
    ...{ from, to, since, usual, summary: summarize(alert, now), what_changed: alert.what_changed },
    first_step: cause && (alert.first_step ?? firstStep(cause)),
    fix_link: cause && publicUrl + causeHref(project, cause, callsBehind(measuredFilter(alert, alert.last_breach))),
    incident_link: publicUrl + incidentHref(project, incident_id),
    reminder: !resolution && alert.notified_at !== null,
    resolution,
  };
}

/** Built from names, numbers and our own advice, so it can hold no prompt, answer or error text. */
export function alertMessage(alert: Alert, site: Site, now: Date): AlertMessage {
  const timestamp = now.toISOString();
  const data = dataOf(alert, site, timestamp);
  const firing = !data.resolution;
  const origin = describeOrigin(alert);
  const ended = data.resolution === "recovered" ? "Resolved" : "Closed";
  const status = firing ? (data.reminder ? "Still firing" : "Firing") : ended;
  const lines = [
    data.summary,
    firing && data.what_changed,
    firing && data.cause && `Fix for ${causeLabel(data.cause)}: ${data.first_step}`,
    `Project ${site.project}${origin && `, ${origin}`}. Severity ${data.severity}`,
  ];
  return {
    type: firing ? "alert.firing" : "alert.resolved",
    timestamp,
    title: oneLine(`${status}: ${alertName(data)}`),
    lines: lines.flatMap((line) => (line ? [oneLine(line).replace(/\.?$/, ".")] : [])),
    links: [
      { label: "Traces", url: data.link },
      ...(firing && data.fix_link ? [{ label: "How to fix", url: data.fix_link }] : []),
      { label: "Incident", url: data.incident_link },
    ],
    data,
  };
}

/** The first message of an alert that cannot be judged just now: its last breach, and how old that is. */
export function lateMessage(alert: Alert, site: Site, now: Date): AlertMessage {
  const message = alertMessage({ ...alert, latest: alert.last_breach }, site, now);
  const measured = formatUtc(alert.last_breach.to, message.timestamp);
  const age = `That was measured at ${measured}. Too little is known since to tell whether it has recovered.`;
  return { ...message, lines: message.lines.toSpliced(1, 0, age) };
}

export function testMessage(channelName: string, { publicUrl, project }: Site, now: Date): AlertMessage {
  return {
    type: "alert.test",
    timestamp: now.toISOString(),
    title: `Test from Lastword: ${channelName}`,
    lines: [`Nothing is wrong. Alerts of project ${project} that use this channel will arrive here.`],
    links: [{ label: "Alert rules", url: publicUrl + href("/alerts", project) }],
    data: null,
  };
}

export type MessageTone = "bad" | "good" | "neutral";

/** Every ending has the type `alert.resolved`, on which receivers close their own. Only a recovery is good news. */
export function toneOf({ type, data, news }: AlertMessage): MessageTone {
  if (type === "alert.firing" || news) return "bad";
  return data?.resolution === "recovered" ? "good" : "neutral";
}
