import { sql } from "drizzle-orm";
import { bigint, boolean, customType, doublePrecision, integer, jsonb, pgTable, text, uuid } from "drizzle-orm/pg-core";
import type { ChannelType } from "@/lib/alerts/channel-kinds";
import type { TrackedGroup } from "@/lib/alerts/groups";
import type { AlertMessage } from "@/lib/alerts/message";
import type {
  DeliveryState,
  Direction,
  EventKind,
  GroupKey,
  IncidentState,
  Metric,
  Resolution,
  RuleState,
  Severity,
} from "@/lib/alerts/names";
import type { Attempt } from "@/lib/alerts/schemas/channel";
import type { Explanation, Figures } from "@/lib/alerts/schemas/incident";
import type { Measurement, Rule } from "@/lib/alerts/schemas/rule";
import type { IssueEvent } from "@/lib/issues/types";
import type { CauseKey } from "@/lib/outcome/names";

// Names and times are as in the API, so that a row needs no translating.

const isoTime = customType<{ data: string }>({
  dataType: () => "timestamptz",
  fromDriver: (value) => new Date(value as string).toISOString(),
});

export const channels = pgTable("channels", {
  id: uuid().primaryKey().defaultRandom(),
  project_id: integer().notNull(),
  type: text().$type<ChannelType>().notNull(),
  name: text().notNull(),
  enabled: boolean().notNull().default(true),
  target: text().notNull(),
  settings: jsonb().$type<Record<string, unknown>>().notNull(),
  sealed: text().notNull(),
  issue_events: text().array().$type<IssueEvent[]>().notNull().default([]),
  failures: integer().notNull().default(0),
  last_error: text(),
  last_delivered_at: isoTime(),
  held_since: isoTime(),
  renewed_at: isoTime().notNull().default(sql`'epoch'`),
  deleted_at: isoTime(),
  busy_until: isoTime().notNull().default(sql`'epoch'`),
  created_at: isoTime().notNull().default(sql`now()`),
});

export const alertRules = pgTable("alert_rules", {
  id: uuid().primaryKey().defaultRandom(),
  project_id: integer().notNull(),
  name: text().notNull(),
  metric: text().$type<Metric>().notNull(),
  direction: text().$type<Direction>().notNull(),
  threshold: doublePrecision().notNull(),
  window_minutes: integer().notNull(),
  min_calls: integer().notNull(),
  for_minutes: doublePrecision().notNull(),
  resolve_after_seconds: integer().notNull(),
  delay_seconds: integer(),
  repeat_minutes: integer().notNull(),
  only_if_unusual: boolean().notNull().default(false),
  once_per_incident: boolean().notNull().default(false),
  severity: text().$type<Severity>().notNull(),
  group_by: text().$type<GroupKey>(),
  filter: text().notNull(),
  enabled: boolean().notNull(),
  channel_ids: uuid().array().notNull(),
  version: bigint({ mode: "number" }).notNull().default(0),
  state: text().$type<RuleState>().notNull().default("no_data"),
  error: text(),
  reading: jsonb().$type<Rule["reading"]>(),
  groups: jsonb().$type<TrackedGroup[]>().notNull().default([]),
  evaluated_at: isoTime(),
  created_at: isoTime().notNull().default(sql`clock_timestamp()`),
});

export const silences = pgTable("silences", {
  id: uuid().primaryKey().defaultRandom(),
  project_id: integer().notNull(),
  rule_id: uuid(),
  group: text(),
  reason: text().notNull(),
  author: text(),
  created_at: isoTime().notNull(),
  ends_at: isoTime().notNull(),
});

export const incidents = pgTable("incidents", {
  id: uuid().primaryKey().defaultRandom(),
  project_id: integer().notNull(),
  title: text().notNull(),
  state: text().$type<IncidentState>().notNull(),
  severity: text().$type<Severity>().notNull(),
  cause: text().$type<CauseKey>(),
  metric: text().$type<Metric>().notNull(),
  filter: text().notNull(),
  threshold: doublePrecision(),
  started_at: isoTime().notNull(),
  opened_at: isoTime().notNull(),
  resolved_at: isoTime(),
  resolution: text().$type<Resolution>(),
  explanation: jsonb().$type<Explanation>(),
  figures: jsonb().$type<Figures>(),
  refresh_at: isoTime(),
});

export const incidentEvents = pgTable("incident_events", {
  id: bigint({ mode: "number" }).primaryKey().generatedByDefaultAsIdentity(),
  project_id: integer().notNull(),
  incident_id: uuid().notNull(),
  time: isoTime().notNull(),
  kind: text().$type<EventKind>().notNull(),
  author: text(),
  text: text().notNull(),
});

export const alerts = pgTable("alerts", {
  id: uuid().primaryKey().defaultRandom(),
  project_id: integer().notNull(),
  incident_id: uuid().notNull(),
  rule_id: uuid().notNull(),
  rule_name: text().notNull(),
  severity: text().$type<Severity>().notNull(),
  metric: text().$type<Metric>().notNull(),
  threshold: doublePrecision().notNull(),
  filter: text().notNull(),
  former_groups: text().array().notNull().default([]),
  group: text().notNull(),
  cause: text().$type<CauseKey>(),
  since: isoTime().notNull(),
  usual: doublePrecision(),
  what_changed: text(),
  first_step: text(),
  explained: boolean().notNull().default(false),
  at_firing: jsonb().$type<Measurement>().notNull(),
  last_breach: jsonb().$type<Measurement>().notNull(),
  latest: jsonb().$type<Measurement>().notNull(),
  fired_at: isoTime().notNull(),
  notified_at: isoTime(),
  resolved_at: isoTime(),
  resolution: text().$type<Resolution>(),
});

export const deliveries = pgTable("deliveries", {
  id: uuid().primaryKey().defaultRandom(),
  position: bigint({ mode: "number" }).generatedByDefaultAsIdentity(),
  project_id: integer().notNull(),
  channel_id: uuid().notNull(),
  alert_id: uuid(),
  message: jsonb().$type<AlertMessage>().notNull(),
  state: text().$type<DeliveryState>().notNull().default("pending"),
  attempts: jsonb().$type<Attempt[]>().notNull().default([]),
  created_at: isoTime().notNull(),
  next_attempt_at: isoTime(),
});
