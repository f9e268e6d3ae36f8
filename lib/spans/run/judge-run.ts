import { isBadEnding } from "@/lib/outcome/endings";
import { countBelow } from "@/lib/stats/lists";
import type { SpanTree } from "../trace/tree";
import type { DerivedSpan } from "../types";
import { type Attempt, attemptsOf, type Verdict } from "./attempts";
import { followBranches } from "./branches";
import { judgeAttempt, PRECEDENCE } from "./judge-attempt";
import { markAborts } from "./mark-aborts";
import { isStopMark, markSignal, markStop, markStops } from "./mark-stops";
import { ABORT_US, follows, lostTo, type Step, stepsOf, wasCancelled } from "./steps";

interface Judged extends Verdict {
  attempt: Attempt;
}

const STATED = "The application stated this ending.";

/** What tells that two attempts had one job: the prompt or, where a sender leaves it off a failed call, what the agent was
 * asked, or else its name. */
function jobsOf({ attempt: { head, calls } }: Judged): [prompt?: string, task?: string, agent?: string] {
  const [first] = calls;
  const name = first?.node.agentName;
  return [first?.node.facts.promptHash, head.node.facts.promptHash, name && `agent ${name}`];
}

/** Without those that the application aborted as another ended: the losers of a race, or the rest after a failure. */
function withoutAbandoned(judged: Judged[]): Judged[] {
  if (!judged.some(({ ending }) => ending === "cancelled")) return judged;
  // An agent without calls may be the one that made the aborted call, and so won nothing.
  const callers = judged.filter(({ attempt }) => attempt.calls.length > 0);
  const ended = (callers.length > 0 ? callers : judged).flatMap(({ ending, attempt }) =>
    ending === "cancelled" ? [] : attempt,
  );
  ended.sort((a, b) => a.head.node.span.endUs - b.head.node.span.endUs);
  const ends = ended.map(({ head }) => head.node.span.endUs);
  return judged.filter(({ ending, step, attempt: { head } }) => {
    if (ending !== "cancelled" || (head.parent && wasCancelled(head.parent))) return true;
    const other = ended[countBelow(ends, step.node.span.endUs + ABORT_US) - 1];
    return !other || follows(head, other.head) || !lostTo(step, other.head, other.calls.at(-1));
  });
}

/** Nothing says which of several the caller got, so the worst that no retry repaired stands for them all. */
function choose(judged: Judged[], last: Judged): Judged {
  const lastWord = last.attempt.calls.at(-1);
  const answeredLater = new Map<string | undefined, Step>();
  let worst: Judged | undefined;
  for (const one of judged.toReversed()) {
    const { ending, attempt, step } = one;
    const [prompt, task, agent] = jobsOf(one);
    if (ending === "answered" && prompt)
      for (const job of [prompt, task, agent]) if (job) answeredLater.set(job, attempt.head);
    if (!PRECEDENCE.includes(ending)) continue;
    const again = answeredLater.get(prompt ?? task ?? agent);
    const wasRunAgain = again && (prompt || (step.derived.outcome.retryable && follows(again, step)));
    const isPast = isBadEnding(ending)
      ? step.derived.impact === "repaired" || (attempt.head.derived.role !== "call" && wasRunAgain)
      : follows(lastWord ?? last.attempt.head, step) || (one !== last && step.derived.role === "call");
    if (isPast && one !== last) continue;
    if (!worst || PRECEDENCE.indexOf(ending) < PRECEDENCE.indexOf(worst.ending)) worst = one;
  }
  if (!worst || worst === last) return last;
  // Its last call need not be the trace's.
  const why = worst.why.replace("The last call", "One call").replace("the last call", "one call");
  return { ...worst, why: `${why} Others ran too, and nothing says which one the caller got.` };
}

/** Before signals were read, a limit, an interrupt and a crash were all stored as just an error status. */
function doubtOldFacts(judged: Judged, steps: Step[]): Judged {
  if (judged.ending !== "answered" && judged.ending !== "ended_on_tool") return judged;
  const step = steps.find((other) => {
    const { span, facts } = other.node;
    return span.errored && !facts.signal && !facts.error && !follows(judged.step, other);
  });
  const why = "This span ended in an error, and was stored before such errors were told apart.";
  return step ? { ...judged, ending: "unknown", why, step, signal: undefined } : judged;
}

/** It is no tool's work, but ran beside the branch that decided. */
function wasSetAside({ isAside, derived }: Step): boolean {
  return isAside && !derived.isAside;
}

function applyStated(judged: Judged, steps: Step[]): Judged {
  const lastWord = judged.attempt.calls.at(-1);
  let outermost: Step | undefined;
  for (const step of steps) {
    const stated = step.node.facts.statedEnding;
    if (!stated) continue;
    const isSubAgent = step.derived.role === "agent" && step.head !== step;
    const isPast = isSubAgent && isBadEnding(stated) && (wasSetAside(step) || (lastWord && follows(lastWord, step)));
    if (isPast && isStopMark(stated)) markStop(step, stated, "lastword.ending", stated, STATED);
    if (!isPast && step.depth <= (outermost?.depth ?? step.depth)) outermost = step;
  }
  const ending = outermost?.node.facts.statedEnding;
  if (!outermost || !ending || ending === judged.ending) return judged;
  if (isStopMark(ending)) markStop(outermost, ending, "lastword.ending", ending, STATED);
  return { ...judged, ending, why: STATED, step: outermost, signal: undefined };
}

/** Marks what stopped agents, and sets `decides` on one span if the trace is a run. `spans` are in the tree's order. */
export function judgeRun(tree: SpanTree, spans: DerivedSpan[]): void {
  if (!spans.some(({ role }) => role === "call" || role === "agent")) return;
  const steps = stepsOf(tree, spans);
  markStops(steps);
  followBranches(steps);
  const judged = withoutAbandoned(
    attemptsOf(steps).map((attempt): Judged => Object.assign(judgeAttempt(attempt), { attempt })),
  );
  const last = judged.at(-1);
  if (!last) return;
  const verdict = applyStated(doubtOldFacts(choose(judged, last), steps), steps);
  const { ending, why, step, signal, attempt } = verdict;
  if (signal) markSignal(step, signal);
  markAborts(verdict, steps);
  const agent = attempt.steps.findLast(({ derived, isAside }) => derived.role === "agent" && !isAside);
  const lastWord = attempt.calls.at(-1) ?? agent ?? attempt.head;
  const seemsEarlier = steps.some(
    (other) => wasSetAside(other) && other.derived.role === "call" && other.node.index > lastWord.node.index,
  );
  const told = seemsEarlier ? why.replace("he last call", "he deciding call") : why;
  step.derived.decides = { ending, why: told, lastWordId: lastWord.derived.span.spanId };
}
