import type { Failure } from "./failures";
import type { Model, ScriptedEnding } from "./models";
import type { Random, Weighted } from "./random";

export interface CallRequest {
  model: Model;
  prompt: string;
  inputTokens: number;
  /** The part of the input that the provider has cached. */
  cachedTokens?: number;
  maxTokens: number;
  /** Median and spread of the length that the model would write, were there no limit. */
  answer: readonly [median: number, spread: number];
  reasoning?: readonly [median: number, spread: number];
  stream?: boolean;
  /** The tool that the model will ask for. */
  tool?: string;
  attempt?: number;
  /** What may go wrong, and how often. A cut-off is not among these: it follows from the length and the limit. */
  risks?: Weighted<Failure | ScriptedEnding>;
}

export interface Completion {
  ending: ScriptedEnding;
  id: string;
  outputTokens: number;
  reasoningTokens: number;
  firstTokenMs: number;
  durationMs: number;
  toolCall?: { id: string; name: string };
}

export interface ProviderFailure {
  ending: "failed";
  failure: Failure;
  retryAfterMs?: number;
  durationMs: number;
}

export type ProviderReply = Completion | ProviderFailure;

/** How much of the intended output is written before an ending stops it. */
const SHARE_WRITTEN: Partial<Record<ScriptedEnding, number>> = {
  empty: 0,
  prompt_blocked: 0,
  refusal: 0.08,
  output_blocked: 0.3,
  stream_cut: 0.5,
};

function reject(random: Random, failure: Failure): ProviderFailure {
  return {
    ending: "failed",
    failure,
    retryAfterMs: failure.kind === "rate_limit" ? random.integer(1, 6) * 1000 : undefined,
    durationMs: failure.afterMs ? random.around(failure.afterMs, 0.001) : random.around(160, 0.5),
  };
}

/** What a provider would answer. */
export function simulateReply(random: Random, request: CallRequest): ProviderReply {
  const { model, maxTokens, tool } = request;
  const mishap = random.maybe(request.risks ?? []);
  if (typeof mishap === "object") return reject(random, mishap);

  const share = (mishap && SHARE_WRITTEN[mishap]) ?? 1;
  const thought = request.reasoning ? Math.ceil(random.around(...request.reasoning) * share) : 0;
  const wanted = thought + Math.ceil(random.around(...request.answer) * share);
  const outputTokens = Math.min(wanted, maxTokens);
  const ending = mishap ?? (wanted >= maxTokens ? "length" : tool ? "tool" : "stop");
  const firstTokenMs = random.around(model.firstTokenMs + request.inputTokens / 60);
  return {
    ending,
    id: random.hex(24),
    outputTokens,
    reasoningTokens: Math.min(thought, maxTokens),
    firstTokenMs,
    durationMs: firstTokenMs + (outputTokens * 1000) / random.around(model.tokensPerSecond, 0.15),
    toolCall: tool && !mishap && thought < maxTokens ? { id: `call_${random.hex(16)}`, name: tool } : undefined,
  };
}

export function hasText(reply: Completion): boolean {
  return !reply.toolCall && reply.outputTokens > reply.reasoningTokens;
}
