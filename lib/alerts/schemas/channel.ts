import { z } from "zod";
import { CHANNEL_TYPES, type ChannelType, DELIVERY_STATES, MESSAGE_TYPES } from "../names";
import { isoTime, oneOf, typedLine, wholeNumber } from "./fields";

export const MAX_CHANNELS = 100;

const URL_ERROR = "Give an http or https URL.";
const url = z
  .url({ protocol: /^https?$/, error: URL_ERROR })
  .max(4000, "Use at most 4,000 characters.")
  .regex(/^\S*$/, "A URL cannot hold a space.");

const mailbox = z
  .string("Give an email address.")
  .trim()
  .pipe(
    z.email({ pattern: z.regexes.html5Email, error: "Give a plain address, such as oncall@example.com." }).max(254),
  );

const recipients = z
  .union(
    [z.string().transform((text) => text.split(/[,;\s]+/).filter(Boolean)), z.array(z.string())],
    "Give an address.",
  )
  .pipe(z.array(mailbox).min(1, "Give an address.").max(50, "Use at most 50 addresses."));

export const PAGERDUTY_URL = "https://events.pagerduty.com/v2/enqueue";

/** What each type of channel needs in order to send. */
export const CHANNEL_CONFIGS = {
  webhook: z.strictObject({ url }),
  slack: z.strictObject({ url }),
  discord: z.strictObject({ url }),
  teams: z.strictObject({ url }),
  pagerduty: z.strictObject({
    routing_key: typedLine("the integration key", 200).regex(/^\S*$/, "A key cannot hold a space."),
    url: url.default(PAGERDUTY_URL).describe("In the EU: https://events.eu.pagerduty.com/v2/enqueue"),
  }),
  email: z.strictObject({
    host: z
      .string("Give the SMTP server's name.")
      .trim()
      .pipe(z.union([z.ipv6(), z.hostname()], "Give a host name or an IP address, without a port.")),
    port: wholeNumber(1, 65_535).default(587),
    security: oneOf(["auto", "starttls", "tls", "none"])
      .default("auto")
      .describe("auto is tls on port 465, else starttls"),
    username: z.string().trim().max(500).default(""),
    password: z.string().max(500).default(""),
    from: mailbox,
    to: recipients,
  }),
} satisfies Record<ChannelType, z.ZodObject>;

export type ChannelConfig<Type extends ChannelType = ChannelType> = z.infer<(typeof CHANNEL_CONFIGS)[Type]>;

const common = { name: typedLine("the channel a name", 120), enabled: z.boolean("Use true or false.").optional() };

const addToRules = z.boolean("Use true or false.").optional().describe("Also adds it to every existing rule");

const [first, ...others] = CHANNEL_TYPES.map((type) =>
  z.strictObject({ type: z.literal(type), ...common, add_to_rules: addToRules, ...CHANNEL_CONFIGS[type].shape }),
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
    rotate_secret: z.boolean("Use true or false.").optional().describe("Gives a webhook a new signing secret"),
  })
  .describe("Any field of the channel's type. A secret that is left out is kept");

export const channelSchema = z.object({
  id: z.uuid(),
  type: z.enum(CHANNEL_TYPES),
  name: z.string(),
  enabled: z.boolean(),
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

export const attemptSchema = z.object({ time: isoTime, ok: z.boolean(), result: z.string() });
export type Attempt = z.infer<typeof attemptSchema>;

export const deliverySchema = z.object({
  id: z.uuid().describe("Also the webhook-id header"),
  channel_id: z.uuid(),
  channel_name: z.string(),
  incident_id: z.uuid().nullable(),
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

export type ChannelBody = z.infer<typeof channelBody>;
export type ChannelPatch = z.infer<typeof channelPatch>;

export const deliveryQuery = z.object({
  channel_id: z.string().optional(),
  state: oneOf(DELIVERY_STATES).optional(),
  cursor: z.coerce.number("Give a next_cursor.").int("Give a next_cursor.").optional(),
});
