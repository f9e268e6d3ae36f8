import { z } from "zod";
import type { AlertMessage } from "@/lib/alerts/message";
import type { Attempt } from "@/lib/alerts/schemas/channel";

export interface SendResult extends Pick<Attempt, "accepted" | "refused"> {
  ok: boolean;
  /** For the delivery log. It holds no secret and none of the receiver's own text. */
  result: string;
  /** Trying again cannot help. */
  final?: boolean;
  /** The receiver wants no more messages at all. */
  gone?: boolean;
  retryAfterMs?: number;
}

export interface Network {
  allowPrivate: boolean;
  /** Ends the attempt when its time is up. */
  signal: AbortSignal;
}

export interface Envelope {
  /** The same on every attempt. */
  id: string;
  message: AlertMessage;
  /** The channel's signing secret, if its type has one. */
  secret: string | null;
  now: Date;
  /** The attempts before this one. */
  attempts?: Attempt[];
}

/** What a channel needs in order to send. It always says where to. */
export type ChannelConfig = { url: string } | { host: string };

/** One type of channel. It only sends: what to send, and when to try again, is decided elsewhere. */
export interface ChannelSender<Config extends ChannelConfig = ChannelConfig> {
  config: z.ZodType<Config> & { shape: z.ZodRawShape };
  /** The least pause between two messages, by the service's rate limit. */
  paceMs: number;
  /** Whether it needs a signing secret of its own. */
  signs?: boolean;
  /** The fields that are never shown again. */
  secrets: string[];
  /** Where it sends, without anything secret. */
  target(config: Config): string;
  send(config: Config, envelope: Envelope, network: Network): Promise<SendResult>;
}

const URL_ERROR = "Give an http or https URL.";
export const httpUrl = z
  .url({ protocol: /^https?$/, error: URL_ERROR })
  .max(4000, "Use at most 4,000 characters.")
  .regex(/^\S*$/, "A URL cannot hold a space.");

export const urlConfig = z.strictObject({ url: httpUrl });

/** The path of an incoming webhook's URL is its password. */
export function hostOf({ url }: { url: string }): string {
  return new URL(url).host;
}
