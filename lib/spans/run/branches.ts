// The order in which calls began does not say whose word was the last where branches run at once, or agents inside tools.
import { SIGNALS } from "@/lib/outcome/signals";
import { bestOf } from "@/lib/stats/lists";
import { gaveFinalResult } from "../trace/call";
import { type Branch, branchesOf } from "./branch-tree";
import { hidesItsCalls, lostTo, type Step, stoppedWith, wasCancelled } from "./steps";

const endOf = ({ node }: Step): number => node.span.endUs;
const threw = (step: Step): boolean => step.node.span.errored && !wasCancelled(step);
const speaks = ({ step, lastCall }: Branch): boolean => lastCall !== undefined && !hidesItsCalls(step);

/** Many a span stays OK around an agent or a call that did not end well. */
function shows(branch: Branch, test: (step: Step) => boolean): boolean {
  const { step, agent, lastCall } = branch;
  return test(step) || (speaks(branch) && [agent, lastCall].some((inner) => inner && test(inner)));
}

function waits({ node: { facts } }: Step): boolean {
  return !!facts.signal && SIGNALS[facts.signal].means === "waiting" && !SIGNALS[facts.signal].vague;
}

/** Clocks differ and spans close late, so a small overlap is still one after the other. */
function precedes({ node: { span: a } }: Step, { node: { span: b } }: Step): boolean {
  const shorterUs = Math.min(a.endUs - a.startUs, b.endUs - b.startUs);
  return a.startUs < b.startUs && a.endUs < b.endUs && a.endUs - b.startUs <= shorterUs / 2;
}

function endsWellAfter({ step }: Branch, other: Step): boolean {
  return endOf(step) > endOf(other) && !stoppedWith(step, other);
}

/** One that outlived its parent gave it nothing. */
function wasAwaited(branch: Branch, parent: Step): boolean {
  return !endsWellAfter(branch, parent);
}

function lastToEnd(branches: Branch[], parent: Step): Branch | undefined {
  const awaited = branches.filter((one) => wasAwaited(one, parent));
  return bestOf(awaited.length > 0 ? awaited : branches, ({ step }) => endOf(step));
}

/** The branch whose error ended the parent. */
function thrower(parent: Step, last: Branch[]): Branch | undefined {
  const { framework } = parent.derived;
  if (!threw(parent)) {
    // The Agents SDK ends the span of a workflow or a turn as OK, whatever it threw.
    const one = framework === "openai_agents" ? lastToEnd(last, parent) : undefined;
    return one && shows(one, threw) ? one : undefined;
  }
  // A span that only repeats a call says nothing of its own.
  const failed = last.filter((one) => shows(one, threw) && (one.lastCall || one.step.derived.role !== "wrapper"));
  const open = failed.filter(({ step }) => threw(step));
  const unprompted = open.filter((one) => !shows(one, wasCancelled));
  const found = lastToEnd([unprompted, open].find(({ length }) => length > 0) ?? failed, parent);
  if (!found || framework) return found;
  // A framework may let the others finish before it throws. An application that waits for them has caught the error.
  const finished = last.filter((one) => speaks(one) && wasAwaited(one, parent) && !shows(one, wasCancelled));
  return finished.some((one) => endsWellAfter(one, found.step)) ? undefined : found;
}

/** The branch whose call ended last, leaving out the losers of a race. */
function lastSpeaker(parent: Step, last: Branch[]): Branch | undefined {
  const voices = last.filter(speaks);
  const latest = voices.at(-1);
  // A stream may be read after its agent has returned.
  if (!latest || !(wasAwaited(latest, parent) || shows(latest, wasCancelled))) return undefined;
  // A span may stay open after its call asked for a tool or was dropped, while the run goes on in the next.
  const wentOn = ({ step, lastCall }: Branch): boolean =>
    lastCall?.derived.outcome.finish_normalized === "tool_calls" || step.derived.marks.includes("not_reported");
  const ended = voices.filter(
    (one) => wasAwaited(one, parent) && !shows(one, wasCancelled) && (one === latest || !wentOn(one)),
  );
  const winner = bestOf(ended, ({ lastCall }) => endOf(lastCall as Step));
  if (!winner) return undefined;
  const isStoppedLater = (one: Branch): boolean => {
    const aborted = [one.lastCall, one.agent, one.step].find((step) => step && wasCancelled(step));
    return aborted !== undefined && endsWellAfter(one, winner.step) && !lostTo(aborted, winner.step, winner.lastCall);
  };
  return voices.find(isStoppedLater) ?? winner;
}

/** A tool may run while the call that asked for it still streams, so it takes nothing from that call. */
function isOverruled(branch: Branch, by: Branch): boolean {
  const { step } = branch;
  if (branch === by || precedes(step, by.step) || precedes(by.step, step)) return false;
  const isOwnCall = step.derived.role === "call" || step.derived.role === "wrapper";
  if (speaks(branch)) return speaks(by) || !isOwnCall;
  return step.derived.role === "agent" || (step.derived.role === "tool" && !speaks(by)) || wasCancelled(step);
}

/** Whether a tool's error was that of the agent in it, and nothing above stopped for a reason of its own. */
function passesErrorOn({ step: tool, agent, lastCall }: Branch): boolean {
  if (!agent?.node.span.errored && !lastCall?.node.span.errored) return false;
  if (tool.node.facts.signal === "handled" && !(agent && wasCancelled(agent))) return false;
  for (let above = tool.parent; above?.head && !hidesItsCalls(above); above = above.parent) {
    const { signal = "error" } = above.node.facts;
    if (![agent?.node.facts.signal, "returned", "error"].includes(signal)) return false;
  }
  return true;
}

function setAside(branches: Branch[], isAside: boolean): void {
  const open = [...branches];
  for (let branch = open.pop(); branch; branch = open.pop()) {
    branch.step.isAside = isAside;
    if (isAside || !hidesItsCalls(branch.step)) for (const child of branch.children) open.push(child);
  }
}

/** Sets aside the branches that did not decide how this one ended, and returns those that may have. */
function decide({ step, children }: Branch): Branch[] {
  const latest = children.findLast(speaks);
  const last = children.filter((child) => !latest || !precedes(child.step, latest.step));
  const failed = thrower(step, last);
  const deciding = failed ?? last.find((one) => shows(one, waits)) ?? lastSpeaker(step, last);
  const overruled = deciding ? children.filter((one) => isOverruled(one, deciding)) : [];
  setAside(overruled, true);
  return last.filter((one) => {
    if (one.step.isAside || !hidesItsCalls(one.step)) return !one.step.isAside;
    const hasAgent = one.step.derived.role === "tool" && one.agent && one.lastCall;
    const reachesCaller = hasAgent && (gaveFinalResult(one.step.derived) || (one === failed && passesErrorOn(one)));
    if (reachesCaller) setAside(one.children, false);
    return reachesCaller;
  });
}

/** In most runs the calls take turns, and nothing goes wrong. */
function mayBranch(steps: Step[]): boolean {
  if (!steps.some(({ agent }) => agent)) return false;
  const calls = steps.filter(({ derived }) => derived.role === "call");
  const overlap = calls.some((call, at) => at > 0 && !precedes(calls[at - 1] as Step, call));
  const isStop = (step: Step): boolean => step.node.span.errored || wasCancelled(step) || waits(step);
  return overlap || calls.some(({ isAside }) => isAside) || steps.some(isStop);
}

/** Follows each agent down to the branches that it ended with, and corrects which of their steps are asides. */
export function followBranches(steps: Step[]): void {
  const open = mayBranch(steps) ? branchesOf(steps) : [];
  for (let branch = open.pop(); branch; branch = open.pop()) for (const next of decide(branch)) open.push(next);
}
