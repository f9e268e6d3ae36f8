import type { MishandlingMark } from "@/lib/outcome/names";
import { SENDERS, senderByKey } from "../senders";
import type { SenderProfile } from "./profile";

/** What each sender can and cannot reveal. */
export const SENDER_PROFILES = SENDERS.map(({ key, profile }) => ({ key, ...profile })).sort(
  (one, other) => one.position - other.position,
);

export function senderProfile(key: string | null | undefined): SenderProfile {
  return senderByKey(key ?? undefined).profile;
}

/** Each completes "Needs…". Without this evidence a check stays silent. */
export const MISHANDLING_NEEDS: Record<MishandlingMark, string> = {
  tool_after_cutoff: "the name or id of the tool call on the truncated call, and a span for each tool that runs.",
  tool_call_dropped: "the provider's own finish word, the tool call in the output, and a parent span around the loop.",
  pause_abandoned: "the finish word `pause_turn`, which the AI SDK rewrites, and a parent span around the loop.",
  declined_retried: "the prompt or `lastword.request_hash` on both calls, in one trace. Only a keyed hash is stored.",
};
