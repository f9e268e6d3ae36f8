import { Webhook } from "standardwebhooks";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { alertMessage, testMessage } from "@/lib/alerts/message";
import { TEST_NOW, TEST_SITE, testAlert } from "@/testing/alerts";
import { answer, type Receiver, startReceiver } from "@/testing/receiver";
import { sendMessage } from ".";

const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;
const MARKUP = "<!channel> <@U1> @everyone <https://x.example|a> [b](https://x.example) www.x.example <b>\n# c";

const messageOf = (changes = {}) => alertMessage(testAlert(changes), TEST_SITE, TEST_NOW);
const named = (name: string) =>
  messageOf({ group: name, what_changed: name, filter: `${new URLSearchParams({ service: name })}` });
const LONG = named("&😀*".repeat(64));
LONG.lines[1] = "<😀*".repeat(3000);

let receiver: Receiver;
beforeEach(async () => {
  receiver = await startReceiver();
});
afterEach(() => receiver[Symbol.asyncDispose]());

function send(type, message = messageOf(), timeoutMs?: number) {
  const envelope = { id: "delivery-1", message, secret: SECRET, now: new Date() };
  return sendMessage(type, { url: receiver.url, routing_key: "R0UT1NG" }, envelope, { allowPrivate: true, timeoutMs });
}

async function sent(type, message?) {
  expect(await send(type, message)).toMatchObject({ ok: true, result: "HTTP 200 OK" });
  return receiver.received.at(-1).json;
}

describe.each(["webhook", "slack", "pagerduty", "discord", "teams"])("%s", (type) => {
  test("says what is wrong and why, with links", async () => {
    await sent(type);
    const body = receiver.received[0].body.replaceAll("&amp;", "&").replaceAll("\\\\", "");
    for (const part of [
      "Truncated 21.9% (219 of 1,000 calls), threshold 5%, usually 0.8%, since 14:00 UTC",
      "max_tokens went from 1024 to 256",
      ...messageOf().links.map(({ url }) => url),
    ]) {
      expect(body).toContain(part);
    }
  });

  test("retries a rate limit when it is told to, and a server's error", async () => {
    receiver.answers.push(answer(429, { "retry-after": "7" }), answer(503, {}, "Quoting secret-path"));
    expect(await send(type)).toMatchObject({ ok: false, final: false, retryAfterMs: 7000 });
    expect(await send(type)).toMatchObject({ ok: false, final: false, result: "HTTP 503 Service Unavailable" });
  });

  test("follows no redirect", async () => {
    receiver.answers.push(answer(307, { location: receiver.url }));
    expect(await send(type)).toMatchObject({ ok: false, result: expect.stringContaining("not followed") });
    expect(receiver.received).toHaveLength(1);
  });
});

test("a receiver that never answers is given up on, and one that never stops is not read to the end", async () => {
  receiver.answers.push(() => {});
  expect(await send("webhook", undefined, 200)).toEqual({ ok: false, result: "No answer within 0.2 seconds" });
  receiver.answers.splice(0, 1, (response) => response.write("x".repeat(100_000)));
  expect((await send("webhook")).ok).toBe(true);
});

test("a webhook verifies as Standard Webhooks, and only 410 is final", async () => {
  await sent("webhook", named("naïve 😀"));
  const [{ body, headers }] = receiver.received;
  expect(headers).toMatchObject({ "webhook-id": "delivery-1", "content-length": String(Buffer.byteLength(body)) });
  expect(new Webhook(SECRET).verify(body, headers)).toMatchObject({
    type: "alert.firing",
    timestamp: TEST_NOW.toISOString(),
    data: { count: 219, calls: 1000 },
  });
  receiver.answers.push(answer(404), answer(410));
  expect([await send("webhook"), await send("webhook")]).toMatchObject([{ final: false }, { final: true, gone: true }]);
});

test("Slack gets names as text, within its limits, and its word for a refusal is logged", async () => {
  const { text, blocks } = await sent("slack", named(MARKUP));
  const texts = blocks.slice(0, -1).map((block) => block.text);
  expect(new Set(texts.map(({ type }) => type))).toEqual(new Set(["plain_text"]));
  for (const one of [text, ...texts.map(({ text }) => text)]) expect(one).not.toMatch(/[<>\n]|:\/\/|@\w|www\.x/);
  for (const { text } of blocks.at(-1).elements)
    expect(text).toMatch(/^<https:\/\/lastword\.example\.com\/[^<>|]+\|[\w ]+>$/);

  const [header, ...sections] = (await sent("slack", LONG)).blocks.slice(0, -1).map((block) => block.text.text);
  expect(header.length).toBeLessThanOrEqual(150);
  for (const section of sections) expect([section.length <= 3000, section.isWellFormed()]).toEqual([true, true]);

  receiver.answers.push(answer(410, {}, "channel_is_archived"));
  expect(await send("slack")).toMatchObject({ final: true, result: "HTTP 410 Gone: channel_is_archived" });
});

test("Discord gets no mentions or links from names, within its limits, and its own wait is heeded", async () => {
  const { content, embeds, allowed_mentions } = await sent("discord", named(MARKUP));
  expect(allowed_mentions).toEqual({ parse: [] });
  expect(receiver.received[0].path).toMatch(/\?wait=true$/);
  const prose = content + embeds[0].description.split("\n\n")[0];
  expect(prose).not.toMatch(/(?<!\\)[<[#]|:\/\/|@\w/);

  const long = await sent("discord", LONG);
  expect(long.content.length).toBeLessThanOrEqual(2000);
  expect(long.embeds[0].description.length).toBeLessThanOrEqual(4096);
  expect(long.embeds[0].description).toContain("[Incident](");

  receiver.answers.push(answer(429, {}, '{"message": "Slow down", "retry_after": 1.5}'));
  expect((await send("discord")).retryAfterMs).toBe(1500);
});

test("Teams gets an adaptive card with no Markdown, under 28 KB", async () => {
  const { type, attachments } = await sent("teams", named(MARKUP));
  expect([type, attachments[0].contentType]).toEqual(["message", "application/vnd.microsoft.card.adaptive"]);
  expect(new Set(attachments[0].content.body.map(({ inlines }) => inlines[0].type))).toEqual(new Set(["TextRun"]));
  await sent("teams", LONG);
  expect(Buffer.byteLength(receiver.received[1].body)).toBeLessThan(28_000);
});

test("PagerDuty's trigger and resolve share their keys, and a test closes its own page", async () => {
  const trigger = await sent("pagerduty", { ...LONG, title: "x".repeat(2000) });
  expect(trigger).toMatchObject({
    event_action: "trigger",
    routing_key: "R0UT1NG",
    payload: { severity: "warning", source: expect.any(String) },
  });
  expect(trigger.payload.summary).toHaveLength(1024);
  const { routing_key, dedup_key } = trigger;
  expect(await sent("pagerduty", messageOf({ resolution: "recovered" }))).toEqual({
    event_action: "resolve",
    routing_key,
    dedup_key,
  });

  await sent("pagerduty", testMessage("On call", TEST_SITE, TEST_NOW));
  expect(receiver.received.slice(2).map(({ json }) => `${json.event_action} ${json.dedup_key}`)).toEqual([
    "trigger lastword-delivery-1",
    "resolve lastword-delivery-1",
  ]);
  receiver.answers.push(answer(400));
  expect((await send("pagerduty")).final).toBe(true);
});
