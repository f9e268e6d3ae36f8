import type { RunEnding } from "@/lib/outcome/endings";
import type { Signal } from "@/lib/outcome/signals";
import { CLOCK_SLACK_US } from "../trace/call";
import { ABORT_US, follows, type Step } from "./steps";

/** An outermost agent, or a call outside any: one candidate for what the caller got. */
export interface Attempt {
  head: Step;
  /** Its own calls, in order of start. The last is its last word. */
  calls: Step[];
  /** Its spans in order of start, and for the last attempt also the application's spans around it. */
  steps: Step[];
}

/** How an attempt ended. */
export interface Verdict {
  ending: RunEnding;
  why: string;
  /** The span that shows it. */
  step: Step;
  signal?: Signal;
}

/** Two instrumentors may record one call, and only one of them inside the agent. */
function twinsInAgents(steps: Step[]): Map<string, Step> {
  const twins = new Map<string, Step>();
  for (const step of steps) {
    const id = step.derived.callSpanId;
    if (id && step.head && !twins.has(id)) twins.set(id, step);
  }
  return twins;
}

/** Where in the run a call was made. Undefined for any other step. */
function placeOf(step: Step, twins: Map<string, Step>): Step | undefined {
  if (step.derived.role !== "call") return undefined;
  return step.head ? step : (twins.get(step.derived.span.spanId) ?? step);
}

function gather(steps: Step[], twins: Map<string, Step>, withAsides: boolean): Attempt[] {
  const attempts = new Map<Step, Attempt>();
  const around: Step[] = [];
  for (const step of steps) {
    const place = placeOf(step, twins);
    const head = place ? (place.head ?? step) : step.head;
    if (!head) around.push(step);
    if (!head || (head.isAside && !withAsides)) continue;
    const attempt = attempts.get(head) ?? { head, calls: [], steps: [] };
    attempts.set(head, attempt);
    attempt.steps.push(step);
    if (place && (!place.isAside || head.isAside)) attempt.calls.push(step);
  }
  const all: Attempt[] = [];
  for (const attempt of attempts.values()) {
    if (attempt.calls.length > 0 || attempt.steps.some(isAgent)) all.push(attempt);
    else for (const step of attempt.steps) around.push(step);
  }
  // An agent without calls tells nothing beside others unless its span says how it ended.
  const telling = all.filter(({ calls, head }) => calls.length > 0 || head.node.facts.signal);
  const found = withoutAfterwork(withoutStrays(telling.length > 0 ? telling : all));
  const last = found.at(-1);
  if (last) last.steps = last.steps.concat(around);
  return found;
}

function isAgent({ derived }: Step): boolean {
  return derived.role === "agent";
}

/**
 * Some instrumentors never end a span that throws or is abandoned, so what ran under it stands alone. It is no attempt
 * of its own where the agent around it went on to another call, or had already thrown.
 */
function withoutStrays(attempts: Attempt[]): Attempt[] {
  const rooted = attempts.filter(({ head }) => head.node.top?.span.parentSpanId === null);
  const [agent] = rooted;
  if (!agent || rooted.length > 1 || !isAgent(agent.head)) return attempts;
  const [{ span }, lastWord] = [agent.head.node, agent.calls.at(-1)];
  const isStray = ({ head }: Attempt): boolean => {
    const { startUs, endUs } = head.node.span;
    if (head === agent.head || startUs < span.startUs || startUs > span.endUs) return false;
    return (span.errored && endUs > span.endUs) || (lastWord !== undefined && follows(lastWord, head));
  };
  return attempts.filter((attempt) => !isStray(attempt));
}

/** One unstreamed call that began once the request was over, as for a title or a summary. */
function isAfterwork({ head: { node }, calls }: Attempt): boolean {
  const { top = node, span } = node;
  const isLate = top !== node && top.span.parentSpanId === null && span.startUs >= top.span.endUs - CLOCK_SLACK_US;
  return isLate && calls.length === 1 && !calls[0]?.derived.streaming;
}

/** A stream within the request is its answer. Another call there may only have decided what job to start. */
function streamedAnswer({ head: { node }, calls }: Attempt): boolean {
  return calls.at(-1)?.derived.streaming === true && node.span.endUs <= (node.top ?? node).span.endUs + ABORT_US;
}

function withoutAfterwork(attempts: Attempt[]): Attempt[] {
  if (attempts.length < 2 || !attempts.some(streamedAnswer)) return attempts;
  const late = new Set(attempts.filter(isAfterwork));
  for (const { calls } of late) for (const call of calls) call.isAside = true;
  return attempts.filter((attempt) => !late.has(attempt));
}

/** In order of start. Empty for a trace that is no run. */
export function attemptsOf(steps: Step[]): Attempt[] {
  const twins = twinsInAgents(steps);
  const attempts = gather(steps, twins, false);
  // A trace may be one tool's work, as on an MCP server.
  return attempts.length > 0 ? attempts : gather(steps, twins, true);
}
