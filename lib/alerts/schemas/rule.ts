import { z } from "zod";
import { nameOrOwn } from "@/lib/model/dimension-schema";
import { FREE_TEXT_KEYS } from "@/lib/model/dimensions";
import { parseFilter } from "@/lib/model/filter";
import { MOMENTS } from "@/lib/model/time-range";
import { COUNT_UNITS } from "@/lib/model/units";
import { CAUSE_KEYS } from "@/lib/outcome/names";
import { defaultMinCalls, RULE_DEFAULTS } from "../defaults";
import { withChannels } from "../draft";
import { hasUsual, isRate, METRIC_INFO } from "../metrics";
import { DIRECTIONS, DOUBTS, GROUP_KEYS, METRICS, RULE_STATES, SEVERITIES } from "../names";
import { filtersByEnding } from "../scope";
import { MAX_CHANNELS } from "./channel";
import { isoTime, oneOf, scopeField, typedLine, wholeNumber } from "./fields";

const DAY_MINUTES = 1440;
const HOLD_ERROR = "Use a number of minutes from 0 to 1,440.";

const fields = z.strictObject({
  name: typedLine("the rule a name", 120),
  metric: oneOf(METRICS),
  direction: oneOf(DIRECTIONS).describe("below is for call_count alone"),
  threshold: z
    .number("Give a threshold, as a number.")
    .min(0, "A threshold cannot be negative.")
    .max(1e12, "That threshold is too large.")
    .describe("0 to 1 for a rate, milliseconds for p95_latency, US dollars for cost. Not needed for silence"),
  window_minutes: wholeNumber(1, DAY_MINUTES),
  min_calls: wholeNumber(0, 1_000_000_000).describe(
    "With fewer calls (or runs, for a rule on runs) in the window, it neither fires nor resolves",
  ),
  for_minutes: z.number(HOLD_ERROR).min(0, HOLD_ERROR).max(DAY_MINUTES, HOLD_ERROR).describe("The hold before firing"),
  resolve_after_seconds: wholeNumber(0, 86_400).describe("The hold before resolving"),
  delay_seconds: wholeNumber(0, 3600)
    .nullable()
    .describe(
      "The window ends this long ago, to let exporters catch up. Null is two evaluation intervals, from 5 to 60 seconds",
    ),
  repeat_minutes: wholeNumber(0, 7 * DAY_MINUTES).describe("Between reminders. 0 sends none"),
  only_if_unusual: z
    .boolean("Use true or false.")
    .describe("For a rate: it must also be well above the day before. For silence: traffic must have been steady"),
  once_per_incident: z
    .boolean("Use true or false.")
    .describe("Skips a channel that has heard of the same incident from another alert, at least as severe"),
  severity: oneOf(SEVERITIES),
  group_by: nameOrOwn(GROUP_KEYS).nullable(),
  filter: scopeField,
  enabled: z.boolean("Use true or false."),
  channel_ids: z
    .array(z.string("Give a channel's id."), "Give a list of channel ids.")
    .max(MAX_CHANNELS, `Use at most ${MAX_CHANNELS} channels.`)
    .transform((ids) => [...new Set(ids)])
    .readonly(),
});

export type RuleFields = z.infer<typeof fields>;

export const rulePatch = fields.partial();
export const ruleEdit = rulePatch.extend({
  channel_changes: z
    .record(z.string(), z.boolean("Use true or false."), "Give channel ids, each with true or false.")
    .optional()
    .describe("Adds (true) or removes (false) channels by id, and leaves the others as they are"),
});
export type RulePatch = z.infer<typeof ruleEdit>;
export const ruleBody = rulePatch.extend({ name: fields.shape.name, metric: fields.shape.metric });
export const previewBody = rulePatch.extend({ metric: fields.shape.metric });

const wholeRule = fields.superRefine(({ metric, direction, threshold, only_if_unusual, filter: query }, context) => {
  const wrong = (field: keyof RuleFields, message: string): void =>
    context.addIssue({ code: "custom", path: [field], message });
  const filter = parseFilter(query);
  const { outcome, label, ofRuns } = METRIC_INFO[metric];
  if (isRate(metric) && threshold > 1) wrong("threshold", "A rate runs from 0 to 1, which is 0% to 100%.");
  if (only_if_unusual && !hasUsual(metric)) wrong("only_if_unusual", "This is for a rate, or for silence.");
  if (direction === "below" && metric !== "call_count")
    wrong("direction", "Only call_count can be watched from below.");
  if (direction === "below" && threshold === 0) wrong("threshold", "No count is below 0. For no calls, use silence.");
  if (outcome && filter.outcome.some((other) => other !== outcome)) {
    wrong("filter", `${label} counts only outcome=${outcome}. Remove the outcome, or use the metric matching_rate.`);
  }
  if (filter.ending.length > 0 && !ofRuns) {
    wrong(
      "filter",
      `${label} measures calls, and ending picks runs. Remove the ending, or use the metric matching_rate.`,
    );
  }
  if (metric === "bad_run_rate" && filter.ending.some((other) => other !== "bad" && other !== "any")) {
    wrong("filter", `${label} counts every bad ending. Remove the ending, or use the metric matching_rate.`);
  }
  if (metric === "matching_rate" && !filtersByEnding(filter)) {
    wrong("filter", "Say which calls to count, with outcome, cause, error_kind or impact, or which runs, with ending.");
  }
});

/** Fills in the defaults and checks the fields against each other. Throws a ZodError that names each wrong one. */
export function completeRule(given: z.infer<typeof ruleBody>): RuleFields {
  const implied = { min_calls: defaultMinCalls(given.metric), ...(given.metric === "silence" && { threshold: 0 }) };
  return wholeRule.parse({ ...RULE_DEFAULTS, ...implied, ...given });
}

export function patchRule(rule: Rule, { channel_changes = {}, ...patch }: RulePatch): RuleFields {
  const present = Object.fromEntries(fields.keyof().options.map((field) => [field, rule[field]]));
  return wholeRule.parse({
    ...present,
    ...patch,
    channel_ids: withChannels(patch.channel_ids ?? rule.channel_ids, channel_changes),
  });
}

export const measurementSchema = z.object({
  from: isoTime,
  to: isoTime,
  at: z.enum(MOMENTS).describe("The moment that placed a call in the window"),
  value: z.number().nullable(),
  count: z
    .int()
    .describe("The calls that were counted. Under bad_run_rate or an ending, all of these are finished runs"),
  calls: z.int().describe("All calls in scope, however they ended"),
  not_reported: z.int().describe("Those of `calls` that did not say how they ended"),
  known: z
    .object({
      value: z.number().nullable().describe("For a rate"),
      count: z.int(),
      calls: z.int(),
      weighted: z.number().optional().describe("Where spans were sampled, the sum of these calls' weights"),
    })
    .nullable()
    .describe("The same among the calls with a known ending. Null when no unknown ending could change the value"),
  evidence_calls: z
    .int()
    .describe("Those of `calls` that can show health: where the value depends on the finish, those that report one"),
  unpriced_share: z.number().describe("For a cost, the share of the tokens that have no price. 1 if none are reported"),
  weighted: z
    .object({ count: z.number(), calls: z.number(), count_squares: z.number(), calls_squares: z.number() })
    .optional()
    .describe(
      "Where spans were sampled, the sums of their weights and of their squares. A rate, cost or p95 is then an estimate",
    ),
  cause: z.enum(CAUSE_KEYS).nullable(),
});
export type Measurement = z.infer<typeof measurementSchema>;

export const ruleSchema = z
  .object({
    id: z.uuid(),
    ...fields.shape,
    filter: z.string(),
    channel_ids: z.array(z.uuid()),
    state: z.enum(RULE_STATES),
    error: z.string().nullable().describe("Why the last evaluation failed"),
    evaluated_at: isoTime.nullable(),
    reading: measurementSchema
      .extend({
        group: z.string(),
        cannot_judge: z.enum(DOUBTS).nullable().describe("Why it shows neither a breach nor health"),
      })
      .nullable()
      .describe("The last measurement, of the worst group if there are groups"),
    overflowed_fields: z
      .array(nameOrOwn(FREE_TEXT_KEYS))
      .describe(
        "Fields of its filter or grouping under which it may have missed spans in the last day: see `overflows` of the coverage",
      ),
    created_at: isoTime,
  })
  .meta({ id: "AlertRule" });
export type ShownRule = z.infer<typeof ruleSchema>;
export type Rule = Omit<ShownRule, "overflowed_fields">;

export const backtestSchema = z.object({
  metric: z.enum(METRICS),
  unit: z.enum(COUNT_UNITS).describe("What `calls` counts"),
  sentence: z.string().describe("The rule in words"),
  from: isoTime,
  to: isoTime,
  step_minutes: z.int().describe("How often the rule was replayed"),
  firings: z.array(z.object({ group: z.string(), from: isoTime, to: isoTime.nullable() })),
  approximate: z
    .boolean()
    .describe("There were too many calls for finer steps, so the window was rounded up to whole hours"),
  threshold: z.number().describe("As replayed: that of a count or a cost grows with a rounded window"),
  calls: z.int(),
  unjudged_hours: z.int().describe("Hours in which a window had enough calls, but too few known endings or prices"),
  points: z
    .array(z.object({ time: isoTime, value: z.number().nullable() }))
    .describe("The worst value that the rule could have acted on, hour by hour"),
});
export type Backtest = z.infer<typeof backtestSchema>;
