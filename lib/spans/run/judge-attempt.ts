import { isOneOf } from "@/lib/base/values";
import type { RunEnding } from "@/lib/outcome/endings";
import { ERROR_KIND_LABELS } from "@/lib/outcome/labels";
import { CHIPS, type Chip } from "@/lib/outcome/names";
import { SIGNALS, type Signal } from "@/lib/outcome/signals";
import { ranAfter } from "../trace/call";
import type { Attempt, Verdict } from "./attempts";
import { quietEnding } from "./quiet-ending";
import { BUSY_ABORT_US, endedTogether, follows, type Step } from "./steps";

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

/** What a run looks like that a time-out stopped: some frameworks record no abort. */
const CUT_SHORT = new Set<RunEnding>(["cancelled", "ended_on_tool", "unknown"]);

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

/** A tool call that was forced, and that no tool then ran, is a structured answer. */
function gaveDataByTool(call: Step | undefined, steps: Step[]): boolean {
  if (!call?.node.facts.toolChoiceForced || call.derived.outcome.finish_normalized !== "tool_calls") return false;
  return !steps.some(({ derived, node }) => derived.role === "tool" && ranAfter(node, call.node.span));
}

/** What a span says of the run, given that no call followed it. */
function troubleOfStep(step: Step, { head, calls, steps }: Attempt): Verdict[] {
  const { signal } = step.node.facts;
  const { role, marks, callSpanId = null } = step.derived;
  if (role === "guardrail" && marks.includes("guardrail")) return verdictOf(step, "tripwire");
  if (!signal || (signal === "returned_cut" && calls.length > 0)) return [];
  const { means, vague } = SIGNALS[signal];
  // An agent that has no way to hand back a call for approval throws.
  const couldNotWait = signal === "approval" && head.node.facts.signal === "error";
  if (means === "waiting") return vague || couldNotWait ? [] : verdictOf(step, signal);
  if (!PRECEDENCE.includes(means as RunEnding) || (step.isAside && !head.isAside)) return [];
  if (!vague && signal !== "error") return verdictOf(step, signal);

  const lastWord = calls.at(-1);
  const stopped = lastWord?.derived.outcome.finish_normalized === "stop";
  // The Agents SDK for Python puts a run's error on the turn, and leaves the agent's span OK.
  const isLastTurn = step === lastWord?.parent && step.derived.framework === "openai_agents";
  const isLastCall = step === lastWord || (signal === "validation" && callSpanId === lastWord?.node.span.spanId);
  if (role === "agent" || step === head || isLastCall || isLastTurn) {
    // A client also fails to parse an error that the provider sent in place of an answer.
    const wasParsed = isLastCall && (lastWord?.derived.outcome.error_kind ?? "unknown") === "unknown";
    const isOverAnswer = stopped || wasParsed || (signal === "validation" && gaveDataByTool(lastWord, steps));
    return verdictOf(step, signal === "validation" && !isOverAnswer ? "error" : signal);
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
    let caller = lastWord.parent;
    while (caller?.derived.callSpanId) caller = caller.parent;
    return caller === agent && taken.length >= limit ? verdictOf(agent, "forced_answer") : [];
  }
  const roles = own.map(({ derived }) => derived.role).filter((role) => role === "call" || role === "tool");
  const taken = roles.filter((role, at) => role === "call" && roles[at + 1] === "tool");
  return taken.length >= limit ? verdictOf(agent, "forced_answer") : [];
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

/** Those that an error from `stop` would have reached by now, also on a busy event loop. */
function spansAround(stop: Step, head: Step): Set<Step> {
  const latestUs = Math.max(stop.node.span.endUs, head.node.span.endUs) + BUSY_ABORT_US;
  const around = new Set([head]);
  for (let above = stop.parent; above && above.node.span.endUs <= latestUs; above = above.parent) around.add(above);
  return around;
}

/** A time-out aborts what is running, just as a caller would. Gives the verdict where that is what happened. */
function timeOutBehind(stop: Step, { head, calls, steps }: Attempt, unfollowed: Step[]): Verdict | undefined {
  const lastWord = calls.at(-1);
  const stoppedIt = (step: Step): boolean => endedTogether(step, stop) && !follows(step, stop);
  const timedOutWithIt = (step: Step): boolean => step.derived.outcome.error_kind === "timeout" && stoppedIt(step);
  if (lastWord && timedOutWithIt(lastWord)) return troubleOfLastWord(lastWord).at(-1);
  const timeOuts = unfollowed.filter((step) => step.node.facts.signal === "timed_out" && !step.isAside);
  // What began after the stop timed out by itself, and its error then went up.
  const mayBeAround = timeOuts.length > 0 && !timeOuts.some((step) => follows(step, stop));
  const around = mayBeAround ? spansAround(stop, head) : new Set([head]);
  const timedOut = timeOuts.find((step) => around.has(step) || stoppedIt(step));
  // A deadline around the whole run shows only on the call that it caught, which may be a sub-agent's.
  const shown = timedOut ?? (steps.some(timedOutWithIt) ? head : undefined);
  return shown && verdictOf(shown, "timed_out")[0];
}

export function judgeAttempt(attempt: Attempt): Verdict {
  const lastWord = attempt.calls.at(-1);
  const unfollowed = attempt.steps.filter(
    (step) => !lastWord || step === lastWord || (step.derived.role !== "call" && !follows(lastWord, step)),
  );
  const trouble = unfollowed.flatMap((step) => troubleOfStep(step, attempt));
  if (lastWord) trouble.push(...troubleOfLastWord(lastWord), ...forcedAnswer(attempt, lastWord));
  const verdict =
    trouble.length > 0
      ? trouble.reduce((best, other) => (isBetter(other, best) ? other : best))
      : quietEnding(attempt, lastWord, unfollowed);
  if (CUT_SHORT.has(verdict.ending)) return timeOutBehind(verdict.step, attempt, unfollowed) ?? verdict;
  // A framework may call a refusal what its sender recorded as a block. The call has the cause.
  if (lastWord?.derived.chips.length && isOneOf(CHIPS, verdict.ending)) return { ...verdict, step: lastWord };
  const mayBeTools = verdict.signal === "error" || verdict.signal === "timed_out";
  return mayBeTools && lastWord ? blameTool(verdict, unfollowed) : verdict;
}
