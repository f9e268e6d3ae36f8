import type { AlertMessage } from "@/lib/alerts/message";
import type { ChannelType } from "@/lib/alerts/names";
import type { ChannelConfig } from "@/lib/alerts/schemas/channel";

export interface SendResult {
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
}

/** One type of channel. It only sends: what to send, and when to try again, is decided elsewhere. */
export interface ChannelSender<Type extends ChannelType = ChannelType> {
  /** The least pause between two messages, by the service's rate limit. */
  paceMs: number;
  /** Whether it needs a signing secret of its own. */
  signs?: boolean;
  /** The fields that are never shown again. */
  secrets: string[];
  /** Where it sends, without anything secret. */
  target(config: ChannelConfig<Type>): string;
  send(config: ChannelConfig<Type>, envelope: Envelope, network: Network): Promise<SendResult>;
}

/** The path of an incoming webhook's URL is its password. */
export function hostOf({ url }: { url: string }): string {
  return new URL(url).host;
}
