import { z } from "zod";
import { CHANNEL_TYPES } from "@/lib/alerts/channel-kinds";
import { issueEventsField } from "@/lib/alerts/schemas/channel";
import { typedLine } from "@/lib/alerts/schemas/fields";
import { CHANNEL_SENDERS } from ".";

const common = {
  name: typedLine("the channel a name", 120),
  enabled: z.boolean("Use true or false.").optional(),
  issue_events: issueEventsField.optional(),
};

const addToRules = z.boolean("Use true or false.").optional().describe("Also adds it to every existing rule");

const [first, ...others] = CHANNEL_TYPES.map((type) =>
  z.strictObject({ type: z.literal(type), ...common, add_to_rules: addToRules, ...CHANNEL_SENDERS[type].config.shape }),
);

export const channelBody = z.discriminatedUnion(
  "type",
  [first as NonNullable<typeof first>, ...others],
  `Use one of: ${CHANNEL_TYPES.join(", ")}.`,
);

export const channelPatch = z
  .looseObject({
    name: common.name.optional(),
    enabled: common.enabled,
    issue_events: common.issue_events,
    rotate_secret: z.boolean("Use true or false.").optional().describe("Gives a webhook a new signing secret"),
  })
  .describe("Any field of the channel's type. A secret that is left out is kept");

export type ChannelBody = z.infer<typeof channelBody>;
export type ChannelPatch = z.infer<typeof channelPatch>;
