import { z } from "zod";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { EVENT_KINDS, INCIDENT_STATES, METRICS, RESOLUTIONS, SEVERITIES } from "../names";
import { isoTime, oneOf, scopeField, typedLine } from "./fields";
import { measurementSchema } from "./rule";

const title = typedLine("the incident a title", 200);

export const incidentBody = z.strictObject({
  title,
  severity: oneOf(SEVERITIES).default("warning"),
  filter: scopeField.default(""),
  cause: oneOf(CAUSE_KEYS).nullish().describe("Found from the filter's calls unless given"),
  started_at: z.iso.datetime({ offset: true, error: "Use ISO 8601, such as 2026-01-31T14:00:00Z." }).optional(),
});

export const incidentPatch = z.strictObject({
  title: title.optional(),
  severity: oneOf(SEVERITIES).optional(),
  state: oneOf(INCIDENT_STATES).optional().describe("open reopens a resolved incident"),
});

export const noteBody = z.strictObject({
  text: z.string("Write a note.").trim().min(1, "Write a note.").max(10_000, "Use at most 10,000 characters."),
});

/** Why a value is high, as far as the calls can tell. */
export const explanationSchema = z.object({
  onset: isoTime.nullable(),
  usual: z.number().nullable().describe("The value over the 24 hours before"),
  rise: z.string().nullable().describe("What rose, where and when, in a sentence"),
  incomplete: z.boolean().describe("A query failed, so what is missing may yet exist"),
  fix: z.string().nullable().describe("The id of the fix that fits the calls, where one could be told"),
  mix: z
    .object({ sentence: z.string(), fixes: z.array(z.string()) })
    .optional()
    .describe("Where some calls need one fix and the rest another: their shares, and the ids of those fixes"),
  findings: z.array(z.object({ sentence: z.string(), filter: z.string().describe("A query string for its traces") })),
});
export type Explanation = z.infer<typeof explanationSchema>;

export const figuresSchema = z.object({
  total: measurementSchema.describe("From the onset to the end, or to the present"),
  traces: z.int(),
  users: z.int(),
  sessions: z.int(),
  at_least: z.boolean().describe("There were too many calls to read, so traces, users and sessions are lower bounds"),
  reached_user: z.int().describe("Counted calls that no retry made up for"),
  repaired: z.int(),
  bad_runs: z.int().optional().describe("The runs that ended badly in this way, which is what reached users"),
  cost: z.number().nullable().describe("Of the counted calls, in US dollars"),
  unpriced_tokens: z.int().optional().describe("Their tokens that `cost` leaves out, for want of a price"),
  ended_at: isoTime.optional().describe("After a recovery: the end of its last minute over the threshold"),
  bucket_ms: z.int(),
  points: z.array(
    z.object({
      time: isoTime,
      value: z.number().nullable(),
      count: z.int(),
      calls: z.int(),
      unknown: z.int().optional(),
      weighted: measurementSchema.shape.weighted,
    }),
  ),
});
export type Figures = z.infer<typeof figuresSchema>;

/** One stretch of firing, of one group of one rule. It keeps what it needs of the rule, which may change or go. */
export const alertSchema = z.object({
  id: z.uuid(),
  incident_id: z.uuid(),
  rule_id: z.uuid().describe("The rule may since have been deleted"),
  rule_name: z.string(),
  severity: z.enum(SEVERITIES),
  metric: z.enum(METRICS),
  threshold: z.number(),
  filter: z.string().describe("The rule's filter, narrowed to the group"),
  group: z.string().describe("Empty unless the rule is grouped"),
  former_groups: z.array(z.string()).describe("The provisional operations under which its calls were counted"),
  cause: z.enum(CAUSE_KEYS).nullable(),
  since: isoTime.describe("The onset of the rise, else when its calls began to pass the threshold"),
  usual: z.number().nullable(),
  what_changed: z.string().nullable(),
  first_step: z.string().nullable().describe("The fix that fits its calls, where one could be told"),
  at_firing: measurementSchema,
  last_breach: measurementSchema,
  latest: measurementSchema,
  fired_at: isoTime,
  notified_at: isoTime.nullable(),
  resolved_at: isoTime.nullable(),
  resolution: z.enum(RESOLUTIONS).nullable(),
});
export type Alert = z.infer<typeof alertSchema>;

export const eventSchema = z.object({
  id: z.int(),
  time: isoTime,
  kind: z.enum(EVENT_KINDS),
  author: z.string().nullable(),
  text: z.string(),
});
export type IncidentEvent = z.infer<typeof eventSchema>;

export const incidentSchema = z.object({
  id: z.uuid(),
  title: z.string(),
  state: z.enum(INCIDENT_STATES),
  severity: z.enum(SEVERITIES),
  cause: z.enum(CAUSE_KEYS).nullable(),
  metric: z.enum(METRICS),
  filter: z.string(),
  threshold: z.number().nullable().describe("Null when it was opened by hand"),
  started_at: isoTime.describe("Where its figures begin"),
  opened_at: isoTime,
  resolved_at: isoTime.nullable(),
  resolution: z.enum(RESOLUTIONS).nullable().describe("Why it ended. Only recovered says that things are better"),
  explanation: explanationSchema.nullable(),
  figures: figuresSchema.nullable().describe("Kept after the spans have expired"),
});
export type Incident = z.infer<typeof incidentSchema>;

export const incidentDetailSchema = incidentSchema.extend({
  alerts: z.array(alertSchema),
  timeline: z.array(eventSchema),
});
export type IncidentDetail = z.infer<typeof incidentDetailSchema>;

export type IncidentBody = z.infer<typeof incidentBody>;
export type IncidentPatch = z.infer<typeof incidentPatch>;
