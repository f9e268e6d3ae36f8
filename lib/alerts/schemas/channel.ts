import { z } from "zod";
import { ISSUE_EVENTS } from "@/lib/issues/types";
import { CHANNEL_TYPES } from "../channel-kinds";
import { DELIVERY_STATES, MESSAGE_TYPES } from "../names";
import { isoTime, oneOf } from "./fields";

export const MAX_CHANNELS = 100;

export const issueEventsField = z
  .array(oneOf(ISSUE_EVENTS), `Give a list of: ${ISSUE_EVENTS.join(", ")}.`)
  .max(ISSUE_EVENTS.length, "Name each at most once.")
  .describe("What it is told about issues. new: a new issue has reached a user");

export const channelSchema = z.object({
  id: z.uuid(),
  type: z.enum(CHANNEL_TYPES),
  name: z.string(),
  enabled: z.boolean(),
  issue_events: issueEventsField,
  target: z.string().describe("Where it sends, without anything secret"),
  settings: z.record(z.string(), z.unknown()).describe("The fields that are not secret"),
  health: z
    .enum(["untried", "ok", "failing", "unreadable"])
    .describe("unreadable: its secrets were encrypted under another SECRET_KEY"),
  last_error: z.string().nullable(),
  last_delivered_at: isoTime.nullable(),
  held_since: isoTime.nullable().describe("Set by a restore: it is sent no alert until deliveries are resumed"),
  created_at: isoTime,
});
export type Channel = z.infer<typeof channelSchema>;

export const savedChannelSchema = channelSchema.extend({
  secret: z.string().nullable().describe("A webhook's new signing secret. It is never shown again"),
});
export type SavedChannel = z.infer<typeof savedChannelSchema>;

export const attemptSchema = z.object({
  time: isoTime,
  ok: z.boolean(),
  result: z.string(),
  accepted: z.array(z.string()).optional().describe("When an email missed some recipients: those who have it"),
  refused: z.array(z.string()).optional().describe("Those who were refused for good"),
});
export type Attempt = z.infer<typeof attemptSchema>;

export const deliverySchema = z.object({
  id: z.uuid().describe("Also the webhook-id header"),
  channel_id: z.uuid(),
  channel_name: z.string(),
  incident_id: z.uuid().nullable(),
  issue_id: z.string().nullable().describe("Set when it is about one issue"),
  type: z.enum(MESSAGE_TYPES),
  title: z.string(),
  state: z.enum(DELIVERY_STATES),
  attempts: z.array(attemptSchema),
  created_at: isoTime,
  next_attempt_at: isoTime.nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;

export const releaseSchema = z.object({
  channels: z.int().describe("Those that were held"),
  queued: z.int().describe("Messages that now go out"),
  dropped: z.int().describe("Messages that were out of date"),
});
export type Release = z.infer<typeof releaseSchema>;

export const deliveryQuery = z.object({
  channel_id: z.string().optional(),
  state: oneOf(DELIVERY_STATES).optional(),
  cursor: z.coerce.number("Give a next_cursor.").int("Give a next_cursor.").optional(),
});
