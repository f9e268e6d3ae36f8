import { Webhook } from "standardwebhooks";
import { judgeReply, postJson } from "./post";
import { type ChannelSender, hostOf, type SendResult, urlConfig } from "./sender";

const GONE = 410;

// https://github.com/standard-webhooks/standard-webhooks/blob/main/spec/standard-webhooks.md
export const WEBHOOK: ChannelSender<{ url: string }> = {
  config: urlConfig,
  paceMs: 0,
  signs: true,
  secrets: ["url"],
  target: hostOf,
  async send({ url }, { id, message, secret, now }, network): Promise<SendResult> {
    const { type, timestamp, data, news, lines } = message;
    const body = JSON.stringify({ type, timestamp, data: data ?? news ?? { summary: lines.join(" ") } });
    const reply = await postJson(url, body, network, {
      "webhook-id": id,
      "webhook-timestamp": String(Math.floor(+now / 1000)),
      "webhook-signature": new Webhook(secret ?? "").sign(id, now, body),
    });
    // A receiver in the middle of a deployment may answer anything, so only this one status is final.
    return { ...judgeReply(reply), final: reply.status === GONE, gone: reply.status === GONE };
  },
};
