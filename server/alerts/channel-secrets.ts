import type { ChannelRow } from "@/db/alerts/channels";
import type { ChannelConfig } from "../channels/sender";
import { purposeKey, type SecretSettings, seal, unseal } from "../runtime/secrets";
import type { Settings } from "../runtime/settings";

const PURPOSE = "channels";

export const UNREADABLE = "Its secrets were encrypted under another SECRET_KEY. Enter them again, or restore that key";

export interface ChannelSecrets {
  config: ChannelConfig;
  /** A webhook's signing secret. */
  secret: string | null;
}

export function sealChannel(settings: SecretSettings, secrets: ChannelSecrets): string {
  return seal(purposeKey(settings, PURPOSE), JSON.stringify(secrets));
}

/** Null when it was sealed under another key. */
export function unsealChannel(settings: SecretSettings, { sealed }: ChannelRow): ChannelSecrets | null {
  return JSON.parse(unseal(purposeKey(settings, PURPOSE), sealed) ?? "null");
}

export function allowsPrivate({ mode, allowPrivateChannels }: Settings): boolean {
  return mode === "local" || allowPrivateChannels;
}
