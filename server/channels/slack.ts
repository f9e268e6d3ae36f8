import type { KnownBlock, PlainTextElement } from "@slack/types";
import type { AlertMessage } from "@/lib/alerts/message";
import { judgeReply, postJson } from "./post";
import { type ChannelSender, hostOf, type SendResult, urlConfig } from "./sender";
import { clip, escapeMarkup, unlinked } from "./text";

const HEADER_LENGTH = 150;
const SECTION_LENGTH = 3000;

/** A cut must not leave half of an entity. */
function plain(text: string, length: number): PlainTextElement {
  return { type: "plain_text", emoji: false, text: clip(escapeMarkup(unlinked(text)), length).replace(/&\w*…$/, "…") };
}

function payload({ title, lines, links }: AlertMessage): object {
  const linkTexts = links
    .map(({ label, url }) => `<${escapeMarkup(url)}|${label}>`)
    .filter(({ length }) => length <= SECTION_LENGTH);
  return {
    // What a phone's notification shows.
    text: escapeMarkup(unlinked(clip(`${title}. ${lines[0]}`, 600))),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: "header", text: plain(title, HEADER_LENGTH) },
      ...lines.map((line) => ({ type: "section" as const, text: plain(line, SECTION_LENGTH) })),
      { type: "context", elements: linkTexts.map((text) => ({ type: "mrkdwn", verbatim: true, text })) },
    ] satisfies KnownBlock[],
  };
}

// https://docs.slack.dev/messaging/sending-messages-using-incoming-webhooks
export const SLACK: ChannelSender<{ url: string }> = {
  config: urlConfig,
  paceMs: 1000,
  secrets: ["url"],
  target: hostOf,
  async send({ url }, { message }, network): Promise<SendResult> {
    const reply = await postJson(url, JSON.stringify(payload(message)), network);
    const judged = judgeReply(reply);
    // Slack names the problem in a word, such as channel_is_archived.
    return !judged.ok && /^[a-z_]{1,40}$/.test(reply.body)
      ? { ...judged, result: `${judged.result}: ${reply.body}` }
      : judged;
  },
};
