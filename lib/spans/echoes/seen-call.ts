import type { Classification } from "@/lib/outcome/classify";
import { sawWholeEnding } from "../facts";
import { libraryOf } from "../library";
import { anthropicSdk } from "../senders/anthropic-sdk";
import { isProxy } from "../senders/litellm";
import type { StoredLog, StoredSpan } from "../types";

/** Stored and joined to its span as a log record is, so that each trace is still derived alone. */
export type EchoNote = StoredLog & { traceId: string };

export interface SeenCall {
  traceId: string;
  span: StoredSpan;
  resourceId: number;
  library: string;
  /** Anthropic's client may also find a span open that the other library keeps out of, as LangSmith does. A proxy starts
   * a trace of its own unless it is sent a `traceparent`. */
  mayBeEcho: boolean;
  counts?: string;
  verdict?: Classification;
  /** Those that were made for it, or for its echoes. */
  notes?: EchoNote[];
  isEcho?: true;
  /** The libraries whose echoes it counts for. */
  echoedBy?: string[];
}

/** The pairs of places, each a library in its process as far as the resource tells, that were seen to record one call. */
export type KnownPairs = Set<string>;

export function seenCall(traceId: string, span: StoredSpan, resourceId: number): SeenCall {
  const mayBeEcho = span.parentSpanId === null || span.facts.sender === anthropicSdk.key || isProxy(span.facts);
  return { traceId, span, resourceId, library: libraryOf(span.facts), mayBeEcho };
}

export const isRoot = ({ span }: SeenCall): boolean => span.parentSpanId === null;

/** It sees every call that its client makes, so another library's call of that model is among them. */
export function watchesClient({ span: { facts } }: SeenCall): boolean {
  return facts.sender === anthropicSdk.key || sawWholeEnding(facts);
}

/** The calls that come from one place have twins or do not. Anthropic's client under a parent is another place. */
function placeOf(call: SeenCall): string {
  return `${call.resourceId} ${call.library} ${call.span.facts.provider} ${call.mayBeEcho && !isRoot(call)}`;
}

export const pairOf = (...calls: SeenCall[]): string => String(calls.map(placeOf).sort());
