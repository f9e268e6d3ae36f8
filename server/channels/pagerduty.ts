import { z } from "zod";
import type { AlertMessage } from "@/lib/alerts/message";
import { typedLine } from "@/lib/alerts/schemas/fields";
import { judgeReply, postJson } from "./post";
import { type ChannelSender, hostOf, httpUrl, type SendResult } from "./sender";
import { clip } from "./text";

const schema = z.strictObject({
  routing_key: typedLine("the integration key", 200).regex(/^\S*$/, "A key cannot hold a space."),
  url: httpUrl
    .default("https://events.pagerduty.com/v2/enqueue")
    .describe("In the EU: https://events.eu.pagerduty.com/v2/enqueue"),
});

const SUMMARY_LENGTH = 1024;
// With long names, the whole list would pass the limit of 512 KB.
const LISTED_ISSUES = 10;

function trigger({ title, lines, links, data, news, timestamp }: AlertMessage): object {
  const facts = data ?? (news && { ...news, issues: news.issues.slice(0, LISTED_ISSUES) });
  return {
    event_action: "trigger",
    client: "Lastword",
    client_url: links.at(-1)?.url,
    links: links.map(({ label, url }) => ({ href: url, text: label })),
    payload: {
      summary: clip(`${title}. ${lines[0]}`, SUMMARY_LENGTH),
      source: facts ? `Lastword, project ${facts.project}` : "Lastword",
      severity: data?.severity ?? (news ? "warning" : "info"),
      timestamp,
      class: data?.cause ?? undefined,
      component: data?.group ?? undefined,
      custom_details: { message: lines.join("\n"), ...facts },
    },
  };
}

// https://developer.pagerduty.com/docs/events-api-v2-overview
export const PAGERDUTY: ChannelSender<z.infer<typeof schema>> = {
  config: schema,
  paceMs: 500,
  secrets: ["routing_key"],
  target: hostOf,
  async send({ url, routing_key }, { id, message }, network): Promise<SendResult> {
    const dedup_key = `lastword-${message.data?.alert_id ?? id}`;
    const post = async (event: object): Promise<SendResult> =>
      judgeReply(await postJson(url, JSON.stringify({ routing_key, dedup_key, ...event }), network));
    if (message.type !== "alert.resolved") {
      const triggered = await post(trigger(message));
      // A test closes the page that it opens.
      if (message.type !== "alert.test" || !triggered.ok) return triggered;
    }
    return post({ event_action: "resolve" });
  },
};
