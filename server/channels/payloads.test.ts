import { EmbedBuilder, embedLength } from "@discordjs/builders";
import AdaptiveCards from "adaptivecards/dist/adaptivecards.js";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { issueMessage, LISTED_IN_DATA } from "@/lib/alerts/issue-message";
import { alertMessage, testMessage } from "@/lib/alerts/message";
import { MESSAGE_TYPES, METRICS, RESOLUTIONS, SEVERITIES } from "@/lib/alerts/names";
import { ISSUE_EVENTS } from "@/lib/issues/types";
import { TEST_NOW, TEST_SITE, testAlert } from "@/testing/alerts";
import { startReceiver } from "@/testing/receiver";
import { sendMessage } from ".";

const text = (max: number) =>
  z
    .string()
    .max(max)
    .regex(/\S/)
    .refine((value) => value.isWellFormed(), "Half a character");
const link = z.url({ protocol: /^https?$/ }).regex(/^[!-~]+$/);

// Slack and PagerDuty publish no validator, so their limits are written out here.
// https://docs.slack.dev/reference/block-kit/blocks
const plainText = (max: number) =>
  z.strictObject({
    type: z.literal("plain_text"),
    emoji: z.boolean(),
    text: text(max).regex(/^(?:[^&<>]|&(?:amp|lt|gt);)+$/),
  });
const slackLink = z.strictObject({
  type: z.literal("mrkdwn"),
  verbatim: z.boolean(),
  text: text(3000).regex(/^<https:[^\s<>|]+\|[^<>|]+>$/),
});
const slackBlock = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("header"), text: plainText(150) }),
  z.strictObject({ type: z.literal("section"), text: plainText(3000) }),
  z.strictObject({ type: z.literal("context"), elements: z.array(slackLink).min(1).max(10) }),
]);
const slackMessage = z.object({ text: text(4000), blocks: z.array(slackBlock).min(1).max(50) });

// https://github.com/PagerDuty/api-schema, reference/events-v2, with the size limits of the Events API's guide.
const pagerDutyKeys = { routing_key: text(200), dedup_key: text(255).regex(/^lastword-(?!undefined|null)/) };
const pagerDutyEvent = z.discriminatedUnion("event_action", [
  z.strictObject({ ...pagerDutyKeys, event_action: z.literal("resolve") }),
  z.strictObject({
    ...pagerDutyKeys,
    event_action: z.literal("trigger"),
    client: z.string(),
    client_url: link,
    links: z.array(z.strictObject({ href: link, text: z.string() })),
    payload: z.strictObject({
      summary: text(1024),
      source: z.string().min(1),
      severity: z.enum(["critical", "error", "warning", "info"]),
      timestamp: z.iso.datetime(),
      class: z.string().optional(),
      component: z.string().optional(),
      group: z.string().optional(),
      custom_details: z.looseObject({}),
    }),
  }),
]);

const CHECKS = {
  slack: ({ json }) => slackMessage.parse(json),
  pagerduty({ json, body }) {
    pagerDutyEvent.parse(json);
    expect(Buffer.byteLength(body)).toBeLessThan(512_000);
  },
  discord({ json: { content, embeds } }) {
    text(2000).parse(content);
    const [{ description, color, timestamp }] = z.array(z.any()).length(1).parse(embeds);
    const embed = new EmbedBuilder().setDescription(description).setColor(color).setTimestamp(new Date(timestamp));
    expect(embed.toJSON()).toEqual(embeds[0]);
    expect(embedLength(embeds[0])).toBeLessThanOrEqual(6000);
    // A bracket or a space in an address would end its link early.
    expect(text(4096).parse(description).split("\n").at(-1)).toMatch(/^(?:\[[\w ]+\]\(https:[^\s()]+\)(?: · |$))+$/);
  },
  teams({ json, body }) {
    const [{ content }] = json.attachments;
    const card = new AdaptiveCards.AdaptiveCard();
    const context = new AdaptiveCards.SerializationContext(AdaptiveCards.Versions.v1_4);
    card.parse(content, context);
    const events = Array.from({ length: context.eventCount }, (_, n) => context.getEventAt(n));
    expect([...events, ...card.validateProperties().validationEvents].map(({ message }) => message)).toEqual([]);
    // The parser drops a property that it does not know without a word.
    expect(card.toJSON(context).body).toMatchObject(
      content.body.map(({ inlines: [{ text }] }) => ({ inlines: [{ text }] })),
    );
    z.array(z.object({ url: link }))
      .min(1)
      .max(6)
      .parse(content.actions);
    expect(Buffer.byteLength(body)).toBeLessThan(28_000);
  },
};

const NAMES = {
  plain: "checkout",
  markup: `<!channel> @everyone [a](https://x.example) *_~\`|# &amp; "q" (a) \\`,
  "control characters": "a\r\n\t\u0001\u001b[31m\u2028\u202eb",
  ...Object.fromEntries(
    ["x", "&", "\\", '"', "\u0001", "語", "😀", "a😀", "a.bc@", ")"].flatMap((part) =>
      [120, 250, 1000].map((count) => [`${JSON.stringify(part)} ${count} times`, part.repeat(count)]),
    ),
  ),
};

/** Every kind of message, with the name wherever a sender or a person can put one. */
function messagesWith(name: string) {
  // A filter takes no longer value.
  const value = name.slice(0, 1000);
  const filter = `${new URLSearchParams({ service: value, model: value, operation: value })}`;
  const named = { rule_name: name, group: name, what_changed: `${name} ${name}`, first_step: name, filter };
  const alerts = [
    {},
    { notified_at: TEST_NOW.toISOString() },
    { cause: null, usual: null, what_changed: null, group: "" },
    ...RESOLUTIONS.map((resolution) => ({ resolution })),
    ...(name === NAMES.plain
      ? [...METRICS.map((metric) => ({ metric })), ...SEVERITIES.map((severity) => ({ severity }))]
      : []),
  ];
  const issue = {
    ...{ id: "0123456789abcdef", cause: "output_truncated", service: value, environment: value, operation: value },
    ...{ firstSeen: TEST_NOW, triage: { state: "open" }, owner: value, ticketUrl: null, reached: 3, users: 2 },
  };
  return [
    ...ISSUE_EVENTS.flatMap((event) =>
      [1, LISTED_IN_DATA].map((total) => issueMessage(event, Array(total).fill(issue), total, TEST_SITE, TEST_NOW)),
    ),
    ...alerts.map((changes) => alertMessage(testAlert({ ...named, ...changes }), TEST_SITE, TEST_NOW)),
    testMessage(name, TEST_SITE, TEST_NOW),
  ];
}

test("every kind of message is tried", () => {
  expect(new Set(messagesWith(NAMES.plain).map(({ type }) => type))).toEqual(new Set(MESSAGE_TYPES));
});

describe.each(Object.keys(CHECKS))("%s would accept every message", (type) => {
  test.each(Object.entries(NAMES))("with a name of %s", async (_, name) => {
    await using receiver = await startReceiver();
    const [config, messages] = [{ url: receiver.url, routing_key: "R".repeat(32) }, messagesWith(name)];
    for (const message of messages) {
      const envelope = { id: "delivery-1", message, secret: null, now: TEST_NOW };
      expect(await sendMessage(type, config, envelope, { allowPrivate: true })).toMatchObject({ ok: true });
    }
    expect(receiver.received.length).toBeGreaterThanOrEqual(messages.length);
    for (const request of receiver.received) CHECKS[type](request);
  });
});
