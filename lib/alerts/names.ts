import { leadWith } from "@/lib/base/tables";
import { ALERT_GROUP_KEYS, type AlertGroupKey } from "@/lib/model/dimensions";
import type { OwnName } from "@/lib/model/own-dimensions";
import { RATE_NAMES } from "@/lib/model/rates";
import type { CountUnit } from "@/lib/model/units";

// Stored, and used by scripts: add to these lists, never rename.

export const METRICS = [
  ...RATE_NAMES,
  "bad_run_rate",
  "matching_rate",
  "call_count",
  "p95_latency",
  "cost",
  "silence",
] as const;
export type Metric = (typeof METRICS)[number];

export const DIRECTIONS = ["above", "below"] as const;
export type Direction = (typeof DIRECTIONS)[number];

/** Least serious first. */
export const SEVERITIES = ["info", "warning", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

export type GroupKey = AlertGroupKey | OwnName;
export const GROUP_KEYS: AlertGroupKey[] = leadWith(["service"], ALERT_GROUP_KEYS);

export const RULE_STATES = ["ok", "pending", "firing", "no_data", "error"] as const;
export type RuleState = (typeof RULE_STATES)[number];

export const RULE_STATE_LABELS: Record<RuleState, string> = {
  ok: "OK",
  pending: "Pending",
  firing: "Firing",
  no_data: "Cannot judge",
  error: "Error",
};

/** Why a measurement shows neither a breach nor health. */
export const DOUBTS = ["too_few_calls", "endings_unknown", "prices_unknown", "not_unusual", "downtime"] as const;
export type Doubt = (typeof DOUBTS)[number];

export const DOUBT_LABELS: Record<Doubt, (unit: CountUnit) => string> = {
  too_few_calls: (unit) => `Too few ${unit}s to judge`,
  endings_unknown: () => "Too few say how they ended to judge",
  prices_unknown: () => "Too little of the cost is known to judge",
  not_unusual: () => "Nothing shows that this is unusual here",
  downtime: () => "Lastword could not take spans in for a while, so some may be missing",
};

/** Why an alert ended. Only `recovered` says that things are better. */
export const RESOLUTIONS = [
  "recovered",
  "by_hand",
  "rule_changed",
  "no_traffic",
  "attribute_removed",
  "merged",
] as const;
export type Resolution = (typeof RESOLUTIONS)[number];

export const INCIDENT_STATES = ["open", "acknowledged", "resolved"] as const;
export type IncidentState = (typeof INCIDENT_STATES)[number];

export const INCIDENT_STATE_LABELS: Record<IncidentState, string> = {
  open: "Open",
  acknowledged: "Acknowledged",
  resolved: "Resolved",
};

export const EVENT_KINDS = [
  "opened",
  "alert_fired",
  "alert_renamed",
  "alert_resolved",
  "acknowledged",
  "note",
  "resolved",
  "reopened",
  "closed",
] as const;
export type EventKind = (typeof EVENT_KINDS)[number];

export const SEVERITY_LABELS: Record<Severity, string> = { info: "Info", warning: "Warning", critical: "Critical" };

export const EVENT_LABELS: Record<EventKind, string> = {
  opened: "Opened",
  alert_fired: "Alert fired",
  alert_renamed: "Alert renamed",
  alert_resolved: "Alert ended",
  acknowledged: "Acknowledged",
  note: "Note",
  resolved: "Resolved",
  reopened: "Reopened",
  closed: "Closed",
};

export const MESSAGE_TYPES = [
  "alert.firing",
  "alert.resolved",
  "alert.test",
  "issue.new",
  "issue.regressed",
  "issue.escalated",
] as const;
export type MessageType = (typeof MESSAGE_TYPES)[number];

export const DELIVERY_STATES = ["pending", "delivered", "failed"] as const;
export type DeliveryState = (typeof DELIVERY_STATES)[number];
