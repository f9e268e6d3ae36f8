import { isOneOf } from "@/lib/base/values";
import type { RunEnding } from "@/lib/outcome/endings";
import { ERROR_KIND_LABELS } from "@/lib/outcome/labels";
import { CHIPS, type Chip } from "@/lib/outcome/names";
import { SIGNALS, type Signal } from "@/lib/outcome/signals";
import { gaveFinalResult, ranAfter } from "../trace/call";
import type { Attempt } from "./attempts";
import { follows, type Step, wasCancelled } from "./steps";

export interface Verdict {
  ending: RunEnding;
  why: string;
  /** The span that shows it. */
  step: Step;
  signal?: Signal;
}

/** The first that there is evidence for decides. */
export const PRECEDENCE: readonly RunEnding[] = [
  "waiting",
  "cancelled",
  "guardrail",
  "refusal",
  "blocked",
  "truncated",
  "stream_cut",
  "empty_response",
  "step_limit",
  "invalid_output",
  "failed",
];

const CHIP_SENTENCES: Record<Chip, string> = {
  refusal: "The model declined in the last call.",
  blocked: "The provider blocked the last call.",
  truncated: "The last call's answer was truncated at the output limit.",
  stream_cut: "The last call's stream was cut before it finished.",
  empty_response: "The last call brought neither text nor a tool call.",
};

function verdictOf(step: Step, signal: Signal): Verdict[] {
  const { means, why } = SIGNALS[signal];
  return means === "control" ? [] : [{ ending: means, why, step, signal }];
}

function troubleOfLastWord(step: Step): Verdict[] {
  const { chips, marks, outcome } = step.derived;
  const found: Verdict[] = chips.map((chip) => ({ ending: chip, why: CHIP_SENTENCES[chip], step }));
  if (marks.includes("cancelled")) found.push({ ending: "cancelled", why: "The caller aborted the last call.", step });
  if (marks.includes("guardrail")) found.push({ ending: "guardrail", why: SIGNALS.tripwire.why, step });
  if (outcome.error_kind || outcome.finish_normalized === "error") {
    const kind = outcome.error_kind === "unknown" ? undefined : outcome.error_kind;
    found.push({ ending: "failed", why: `The last call failed${kind ? ` (${ERROR_KIND_LABELS[kind]})` : ""}.`, step });
  }
  return found;
}

/** What a span says of the run, given that no call followed it. */
function troubleOfStep(step: Step, { head, calls }: Attempt): Verdict[] {
  const { signal } = step.node.facts;
  const { role, marks } = step.derived;
  if (role === "guardrail" && marks.includes("guardrail")) return verdictOf(step, "tripwire");
  if (!signal) return [];
  const { means, vague } = SIGNALS[signal];
  if (means === "waiting") return vague ? [] : verdictOf(step, signal);
  if (!PRECEDENCE.includes(means as RunEnding) || (step.isAside && !head.isAside)) return [];
  if (!vague && signal !== "error") return verdictOf(step, signal);

  const lastWord = calls.at(-1);
  const stopped = lastWord?.derived.outcome.finish_normalized === "stop";
  // The Agents SDK for Python puts a run's error on the turn, and leaves the agent's span OK.
  const isLastTurn = step === lastWord?.parent && step.derived.framework === "openai_agents";
  if (role === "agent" || step === head || step === lastWord || isLastTurn) {
    return verdictOf(step, signal === "validation" && !stopped && step !== lastWord ? "error" : signal);
  }
  const wasOpen = lastWord && step.node.span.startUs <= lastWord.node.span.startUs;
  return signal === "aborted" && wasOpen && !stopped ? verdictOf(step, signal) : [];
}

/** CrewAI and smolagents report success at their limit, after one more call that asks for an answer now. */
function forcedAnswer({ steps }: Attempt, lastWord: Step): Verdict[] {
  const { agent } = lastWord;
  let limit: number | undefined;
  for (let step = agent; step?.head && !limit; step = step.parent) limit = step.node.facts.stepLimit;
  if (!agent || !limit) return [];
  const own = steps.filter((step) => step.node.index < lastWord.node.index && !step.isAside && step.agent === agent);
  if (agent.derived.framework === "smolagents") {
    // Its steps are spans, and only a plan or a forced answer is a call outside them.
    const taken = own.filter(({ parent, derived }) => parent === agent && derived.role === "other");
    return lastWord.parent === agent && taken.length >= limit ? verdictOf(agent, "forced_answer") : [];
  }
  const roles = own.map(({ derived }) => derived.role).filter((role) => role === "call" || role === "tool");
  const taken = roles.filter((role, at) => role === "call" && roles[at + 1] === "tool");
  return taken.length >= limit ? verdictOf(agent, "forced_answer") : [];
}

/** A tool may cancel itself, but then its agent outlives it. */
function cancelledWith(head: Step, step: Step): boolean {
  const lasted = step.node.span.endUs > head.node.span.endUs;
  return lasted && head.derived.role === "agent" && step.derived.role === "tool" && wasCancelled(step);
}

/** In a Strands swarm, an agent that hands over still has a last call of its own. */
function droppedHandOver({ steps }: Attempt): Step | undefined {
  const last = steps.findLast(
    ({ derived: { role, tools }, node, isAside }) =>
      !isAside && (role === "agent" || (role === "tool" && tools.includes("handoff_to_agent") && !node.span.errored)),
  );
  return last?.derived.role === "tool" ? last : undefined;
}

function quietEnding(attempt: Attempt, lastWord: Step | undefined, unfollowed: Step[]): Verdict {
  const unknown = (step: Step, why: string): Verdict => ({ ending: "unknown", why, step });
  const { head } = attempt;
  const handOver = head.derived.framework === "strands" && droppedHandOver(attempt);
  if (handOver) {
    const why = "The last agent handed over and no agent followed, as when a swarm reaches one of its limits.";
    return { ending: "ended_on_tool", why, step: handOver };
  }
  const { signal } = head.node.facts;
  if (signal === "left_open") return unknown(head, SIGNALS[signal].why);
  if (!lastWord) {
    if (signal === "returned" || signal === "result")
      return { ending: "answered", why: SIGNALS[signal].why, step: head };
    return unknown(head, "The agent has no recorded calls, and its span does not say how it ended.");
  }
  const { outcome, marks, framework } = lastWord.derived;
  if (marks.includes("likely_truncated")) {
    return unknown(lastWord, "The last answer reached the output limit, though no truncation was reported.");
  }
  if (outcome.incomplete) return unknown(lastWord, "The last call's turn was left unfinished.");
  const ownSteps = unfollowed.filter(({ isAside }) => !isAside);
  // With content off, ADK's finish is a normal stop also when the model asked for a tool.
  const askedForTool =
    outcome.finish_normalized === "tool_calls" ||
    (framework === "google_adk" &&
      ownSteps.some(({ derived, node }) => derived.role === "tool" && ranAfter(node, lastWord.node.span)));
  if (outcome.finish_normalized === "stop" && !askedForTool) {
    return { ending: "answered", why: "The last call stopped normally.", step: lastWord };
  }
  const gaveResult = ownSteps.some(({ node }) => node.facts.signal === "result") || gaveFinalResult(lastWord.derived);
  if (gaveResult) return { ending: "answered", why: SIGNALS.result.why, step: lastWord };
  if (!askedForTool) return unknown(lastWord, "The last call does not say how it ended.");
  const stopped = ownSteps.find((step) => cancelledWith(head, step));
  if (stopped) return { ending: "cancelled", why: "The run was cancelled while a tool was running.", step: stopped };
  const held = ownSteps.find(({ node }) => node.facts.signal === "no_result");
  if (held) return { ending: "waiting", why: SIGNALS.no_result.why, step: held };
  const why =
    "The last call asked for a tool and no call followed, as with a silent step limit, a wait for approval or a tool that ends the run.";
  return { ending: "ended_on_tool", why, step: lastWord };
}

/** Of equal endings the last word shows it best, and then the span where the error began. */
function isBetter(a: Verdict, b: Verdict): boolean {
  const rank = ({ ending }: Verdict): number => PRECEDENCE.indexOf(ending);
  if (a.ending !== b.ending) return rank(a) < rank(b);
  if (!a.signal || !b.signal) return !a.signal;
  return (a.signal === "error") === (b.signal === "error") ? a.step.depth > b.step.depth : b.signal === "error";
}

/** An agent's plain error is best shown on the tool that threw it. */
function blameTool(verdict: Verdict, unfollowed: Step[]): Verdict {
  const tool = unfollowed.findLast(({ derived, isAside }) => derived.cause === "tool_error" && !isAside);
  return tool ? { ending: "failed", why: "A tool failed, and the agent ended in an error.", step: tool } : verdict;
}

/** A time-out aborts what is running, just as a caller would. */
function blameTimeOut(trouble: Verdict[], lastWord: Step | undefined, unfollowed: Step[]): Verdict[] {
  if (!trouble.some(({ ending }) => ending === "cancelled")) return trouble;
  const timedOut = unfollowed.find(({ node, isAside }) => node.facts.signal === "timed_out" && !isAside);
  if (!timedOut && lastWord?.derived.outcome.error_kind !== "timeout") return trouble;
  // The call's own failure is no more than the abort.
  const others = trouble.filter(
    ({ ending, step, signal }) => ending !== "cancelled" && (signal || !wasCancelled(step)),
  );
  return timedOut ? [...others, ...verdictOf(timedOut, "timed_out")] : others;
}

export function judgeAttempt(attempt: Attempt): Verdict {
  const lastWord = attempt.calls.at(-1);
  const unfollowed = attempt.steps.filter(
    (step) => !lastWord || step === lastWord || (step.derived.role !== "call" && !follows(lastWord, step)),
  );
  const trouble = unfollowed.flatMap((step) => troubleOfStep(step, attempt));
  if (lastWord) trouble.push(...troubleOfLastWord(lastWord), ...forcedAnswer(attempt, lastWord));
  if (trouble.length === 0) return quietEnding(attempt, lastWord, unfollowed);
  const verdict = blameTimeOut(trouble, lastWord, unfollowed).reduce((best, other) =>
    isBetter(other, best) ? other : best,
  );
  // A framework may call a refusal what its sender recorded as a block. The call has the cause.
  if (lastWord?.derived.chips.length && isOneOf(CHIPS, verdict.ending)) return { ...verdict, step: lastWord };
  const mayBeTools = verdict.signal === "error" || verdict.signal === "timed_out";
  return mayBeTools && lastWord ? blameTool(verdict, unfollowed) : verdict;
}
