import type { ChannelType } from "@/lib/alerts/channel-kinds";
import { errorCode, UserError } from "@/lib/base/user-error";
import { DISCORD } from "./discord";
import { EMAIL } from "./email";
import { PAGERDUTY } from "./pagerduty";
import { ProxyRefusal } from "./proxy";
import type { ChannelConfig, ChannelSender, Envelope, SendResult } from "./sender";
import { SLACK } from "./slack";
import { TEAMS } from "./teams";
import { WEBHOOK } from "./webhook";

export const CHANNEL_SENDERS: Record<ChannelType, ChannelSender> = {
  webhook: WEBHOOK,
  slack: SLACK,
  pagerduty: PAGERDUTY,
  email: EMAIL,
  discord: DISCORD,
  teams: TEAMS,
};

export const SEND_TIMEOUT_MS = 15_000;

const NETWORK_ERRORS: Record<string, string> = {
  ENOTFOUND: "The host name was not found",
  EAI_AGAIN: "The host name could not be looked up",
  ECONNREFUSED: "The connection was refused",
  ECONNRESET: "The connection was closed before an answer",
};

/** Never throws. An error's message may quote the URL, so only its code is passed on. */
export async function sendMessage(
  type: ChannelType,
  config: ChannelConfig,
  envelope: Envelope,
  { allowPrivate, timeoutMs = SEND_TIMEOUT_MS }: { allowPrivate: boolean; timeoutMs?: number },
): Promise<SendResult> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    return await CHANNEL_SENDERS[type].send(config, envelope, { allowPrivate, signal });
  } catch (error) {
    if (error instanceof UserError) return { ok: false, result: error.message, final: true };
    if (error instanceof ProxyRefusal) return { ok: false, result: error.message };
    if (signal.aborted) return { ok: false, result: `No answer within ${timeoutMs / 1000} seconds` };
    const code = errorCode(error) ?? "no error code";
    return { ok: false, result: NETWORK_ERRORS[code] ?? `The connection failed (${code})` };
  }
}
