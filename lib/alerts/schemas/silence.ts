import { z } from "zod";
import { isoTime, typedLine, wholeNumber } from "./fields";

export const LONGEST_SILENCE_MINUTES = 30 * 1440;

export const silenceBody = z.strictObject({
  rule_id: z.string("Give a rule's id.").nullish().describe("Leave it out to silence every rule"),
  group: typedLine("a group", 1000).nullish().describe("One service, model or operation of a grouped rule"),
  minutes: wholeNumber(1, LONGEST_SILENCE_MINUTES).optional(),
  ends_at: z.iso.datetime({ offset: true, error: "Use ISO 8601, such as 2026-01-31T14:00:00Z." }).optional(),
  reason: z.string("Give a reason as text.").trim().max(500, "Use at most 500 characters.").default(""),
});

export const silenceSchema = z.object({
  id: z.uuid(),
  rule_id: z.uuid().nullable(),
  group: z.string().nullable(),
  renamed_groups: z
    .array(z.string())
    .optional()
    .describe("In a list: the operations that `group` was renamed to, which it covers too"),
  reason: z.string(),
  author: z.string().nullable(),
  created_at: isoTime,
  ends_at: isoTime,
});
export type Silence = z.infer<typeof silenceSchema>;
export type SilenceBody = z.infer<typeof silenceBody>;
