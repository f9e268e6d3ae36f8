import type { AlertMessage } from "@/lib/alerts/message";
import { judgeReply, postJson } from "./post";
import { type ChannelSender, hostOf, type SendResult } from "./sender";
import { clip } from "./text";

const SUMMARY_LENGTH = 1024;

function trigger({ title, lines, links, data, timestamp }: AlertMessage): object {
  return {
    event_action: "trigger",
    client: "Lastword",
    client_url: links.at(-1)?.url,
    links: links.map(({ label, url }) => ({ href: url, text: label })),
    payload: {
      summary: clip(`${title}. ${lines[0]}`, SUMMARY_LENGTH),
      source: data ? `Lastword, project ${data.project}` : "Lastword",
      severity: data?.severity ?? "info",
      timestamp,
      class: data?.cause ?? undefined,
      component: data?.group ?? undefined,
      custom_details: { message: lines.join("\n"), ...data },
    },
  };
}

// https://developer.pagerduty.com/docs/events-api-v2-overview
export const PAGERDUTY: ChannelSender<"pagerduty"> = {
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
      if (message.type === "alert.firing" || !triggered.ok) return triggered;
    }
    return post({ event_action: "resolve" });
  },
};
