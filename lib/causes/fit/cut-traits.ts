import { formatCount, formatNumber } from "@/lib/base/format";
import { MEANINGS, meaningOf } from "@/lib/outcome/finish-words";
import { has, inPart, percentile, shareAmong } from "./measures";
import type { CallRecord, Diagnosis } from "./types";

export type TraitKind = "context_full" | "below_limit" | "reasoning" | "tool_call";
export type WindowOf = (call: CallRecord) => number | null;

const NEARLY_ALL = 0.98;

function filledWindow(call: CallRecord, contextWindowOf: WindowOf): boolean {
  const { finishRaw, input, output, limit } = call;
  if (finishRaw && meaningOf(finishRaw) === MEANINGS.windowFull) return true;
  if (!input || output === null || (limit !== null && output >= limit * NEARLY_ALL)) return false;
  const window = contextWindowOf(call);
  // Far past the listed window, the model has a larger one than we know of.
  return window !== null && Math.abs(input + output - window) <= window * (1 - NEARLY_ALL);
}

function stoppedEarly({ output, limit }: CallRecord): boolean {
  return Boolean(output && limit && output < limit / 2);
}

function median(calls: CallRecord[], key: "input" | "output" | "reasoning"): string {
  return formatNumber(percentile(calls, (call) => call[key], 0.5));
}

export interface Trait extends Diagnosis<TraitKind> {
  share: number;
}

/** What single calls show, without any history. */
export function traitsOf(
  cuts: CallRecord[],
  contextWindowOf: WindowOf,
): Record<"window" | "early" | "reasoning" | "tool", Trait> {
  const full = cuts.filter((call) => filledWindow(call, contextWindowOf));
  // A listed model that does this has thought out of its sender's sight, and there a higher limit helps.
  const early = cuts.filter(
    (call) => stoppedEarly(call) && contextWindowOf(call) === null && !filledWindow(call, contextWindowOf),
  );
  const thought = cuts.filter(({ reasoning, output }) => reasoning && output && reasoning >= output / 2);
  const tools = cuts.filter(({ askedForTool }) => askedForTool);
  const among = (some: CallRecord[]): string => inPart(some, cuts, cuts.length === 1 ? "call" : "truncated call");
  const typically = cuts.length === 1 ? "" : "typically ";
  const empty = thought.filter((call) => has(call, "empty_response")).length;
  const ran = tools.filter((call) => has(call, "tool_after_cutoff")).length;
  const sizes = full.some(({ input }) => input)
    ? `: the input ${typically}took ${median(full, "input")} tokens and left ${median(full, "output")} for the answer`
    : "";
  return {
    window: {
      kind: "context_full",
      fix: "shrink-input",
      share: shareAmong(full, cuts),
      title: "The context window filled",
      detail: `${among(full)} the model ran out of room${sizes}. A higher output limit will change nothing there.`,
    },
    early: {
      kind: "below_limit",
      fix: "shrink-input",
      share: shareAmong(early, cuts),
      title: "Something other than the limit stopped the answer",
      detail: `${among(early)} the output ${typically}took only ${median(early, "output")} tokens, far below the limit. Look for a full context window (num_ctx in Ollama, -c in llama.cpp) or a gateway's own limit.`,
    },
    reasoning: {
      kind: "reasoning",
      fix: "reasoning-budget",
      share: shareAmong(thought, cuts),
      title: "Reasoning used the budget",
      detail: `${among(thought)} reasoning ${typically}took ${median(thought, "reasoning")} of the ${median(thought, "output")} output tokens.${empty > 0 ? ` ${formatCount(empty, "call")} wrote no answer at all.` : ""}`,
    },
    tool: {
      kind: "tool_call",
      fix: "cut-tool-call",
      share: shareAmong(tools, cuts),
      title: "A tool call was truncated",
      detail: `${among(tools)} the model was writing a tool call, so its arguments are incomplete.${ran > 0 ? ` The tool ran anyway after ${formatCount(ran, "call")}.` : ""}`,
    },
  };
}
