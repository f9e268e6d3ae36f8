import { escapeMarkdown } from "@/lib/alerts/markdown";
import { type AlertMessage, type MessageTone, toneOf } from "@/lib/alerts/message";
import { judgeReply, postJson } from "./post";
import { type ChannelSender, hostOf, type SendResult, urlConfig } from "./sender";
import { clip, unlinked } from "./text";

const TITLE_LENGTH = 256;
const DESCRIPTION_LENGTH = 4096;
const LINE_LENGTH = 500;

const COLORS: Record<MessageTone, number> = {
  bad: 0xe5383f,
  good: 0x13733c,
  neutral: 0x2559d6,
};

function literal(text: string, length: number): string {
  return clip(escapeMarkdown(unlinked(text)), length).replace(/(?<!\\)\\+…$/, "…");
}

function payload(message: AlertMessage): object {
  const { title, lines, links, timestamp } = message;
  let description = `${lines.map((line) => literal(line, LINE_LENGTH)).join("\n")}\n`;
  // The incident's link is short and leads to the others, so it must be the last to be left out.
  let row = "";
  for (const { label, url } of links.toReversed()) {
    const longer = `[${label}](${url})${row && ` · ${row}`}`;
    if (description.length + longer.length < DESCRIPTION_LENGTH) row = longer;
  }
  description += `\n${row}`;
  return {
    // A phone's notification shows the content and not the embed.
    content: literal(title, TITLE_LENGTH),
    allowed_mentions: { parse: [] },
    embeds: [{ description, color: COLORS[toneOf(message)], timestamp }],
  };
}

// https://discord.com/developers/docs/resources/webhook#execute-webhook
export const DISCORD: ChannelSender<{ url: string }> = {
  config: urlConfig,
  paceMs: 500,
  secrets: ["url"],
  target: hostOf,
  async send(config, { message }, network): Promise<SendResult> {
    const url = new URL(config.url);
    // Without this, a message that Discord could not save is still answered with success.
    url.searchParams.set("wait", "true");
    const reply = await postJson(url.href, JSON.stringify(payload(message)), network);
    const seconds = /"retry_after":\s*(\d+(?:\.\d+)?)/.exec(reply.body)?.[1];
    return judgeReply(seconds ? { ...reply, retryAfterMs: Number(seconds) * 1000 } : reply);
  },
};
