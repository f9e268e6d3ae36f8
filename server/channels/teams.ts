import { type AlertMessage, type MessageTone, toneOf } from "@/lib/alerts/message";
import { judgeReply, postJson } from "./post";
import { type ChannelSender, hostOf, urlConfig } from "./sender";
import { clip, unlinked } from "./text";

// With these, the largest card stays under the limit of 28 KB.
const LINE_LENGTH = 800;
const LINK_LENGTH = 5000;

const COLORS: Record<MessageTone, string> = {
  bad: "Attention",
  good: "Good",
  neutral: "Default",
};

/** A TextBlock would be read as Markdown. A TextRun is not. */
function block(text: string, style: object = {}): object {
  return { type: "RichTextBlock", inlines: [{ type: "TextRun", text: clip(unlinked(text), LINE_LENGTH), ...style }] };
}

function payload(message: AlertMessage): object {
  const { title, lines, links } = message;
  const content = {
    type: "AdaptiveCard",
    version: "1.4",
    body: [
      block(title, { weight: "Bolder", size: "Medium", color: COLORS[toneOf(message)] }),
      ...lines.map((line) => block(line)),
    ],
    actions: links
      .filter(({ url }) => url.length <= LINK_LENGTH)
      .map(({ label, url }) => ({ type: "Action.OpenUrl", title: label, url })),
    msteams: { width: "Full" },
  };
  return { type: "message", attachments: [{ contentType: "application/vnd.microsoft.card.adaptive", content }] };
}

// https://learn.microsoft.com/microsoftteams/platform/webhooks-and-connectors/how-to/add-incoming-webhook
export const TEAMS: ChannelSender<{ url: string }> = {
  config: urlConfig,
  paceMs: 250,
  secrets: ["url"],
  target: hostOf,
  send: async ({ url }, { message }, network) =>
    judgeReply(await postJson(url, JSON.stringify(payload(message)), network)),
};
