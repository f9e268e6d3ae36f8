// The order in which calls began does not say whose word was the last where branches run at once, or agents inside tools.
import { SIGNALS } from "@/lib/outcome/signals";
import { bestOf } from "@/lib/stats/lists";
import { gaveFinalResult } from "../trace/call";
import { follows, type Step, stoppedWith, wasCancelled } from "./steps";

/** A span with all that ran under it. */
interface Branch {
  step: Step;
  children: Branch[];
  /** This and the next leave out what ran in its tools. */
  lastCall?: Step;
  /** The innermost agent that made that call. */
  agent?: Step;
}

/** These end the span of a workflow or a turn as OK, whatever it threw. */
const ALWAYS_OK = new Set<unknown>(["openai_agents", "strands"]);

const endOf = ({ node }: Step): number => node.span.endUs;
const threw = (step: Step): boolean => step.node.span.errored && !wasCancelled(step);
const hidesItsCalls = ({ derived }: Step): boolean => derived.role === "tool" || derived.role === "guardrail";
const speaks = ({ step, lastCall }: Branch): boolean => lastCall !== undefined && !hidesItsCalls(step);

/** Many a span stays OK around an agent or a call that did not end well. */
function shows(branch: Branch, test: (step: Step) => boolean): boolean {
  const { step, agent, lastCall } = branch;
  return test(step) || (speaks(branch) && [agent, lastCall].some((inner) => inner && test(inner)));
}

function waits({ node: { facts } }: Step): boolean {
  return !!facts.signal && SIGNALS[facts.signal].means === "waiting" && !SIGNALS[facts.signal].vague;
}

/** Two instrumentors may record one call, and only one of them inside the branch that made it. */
function deeperTwins(steps: Step[]): Map<Step, Step> {
  const calls = new Map(steps.map((step) => [step.derived.span.spanId, step]));
  const twins = new Map<Step, Step>();
  for (const twin of steps) {
    const call = calls.get(twin.derived.callSpanId ?? "");
    if (call && call.head === twin.head && twin.depth > call.depth && twin.agent !== call.agent) twins.set(call, twin);
  }
  return twins;
}

/** The outermost agents. `steps` are in order of start. */
function branchesOf(steps: Step[]): Branch[] {
  const branches = new Map(steps.map((step): [Step, Branch] => [step, { step, children: [] }]));
  const twins = deeperTwins(steps);
  const parentOf = (step: Step): Step | undefined => twins.get(step) ?? step.parent;
  const above = (step: Step): Branch | undefined => branches.get(parentOf(step) as Step);
  const depthOf = ({ step }: Branch): number => parentOf(step)?.depth ?? -1;
  for (const branch of branches.values()) above(branch.step)?.children.push(branch);
  for (const branch of [...branches.values()].sort((a, b) => depthOf(b) - depthOf(a))) {
    const { step } = branch;
    if (step.derived.role === "call") branch.lastCall = step;
    if (step.derived.role === "agent") branch.agent ??= step;
    const [parent, { lastCall, agent }] = [above(step), branch];
    if (parent && lastCall && !hidesItsCalls(step) && lastCall.node.index > (parent.lastCall?.node.index ?? -1))
      Object.assign(parent, { lastCall, agent });
  }
  return [...branches.values()].filter(({ step }) => step.head === step && !step.isAside);
}

/** The one that the parent waited for longest. One that outlived the parent was not waited for. */
function awaited(parent: Step, branches: Branch[]): Branch | undefined {
  const within = branches.filter(({ step }) => endOf(step) <= endOf(parent) || stoppedWith(step, parent));
  return bestOf(within.length > 0 ? within : branches, ({ step }) => endOf(step));
}

/** The branch whose error ended the parent. */
function thrower(parent: Step, last: Branch[]): Branch | undefined {
  if (!threw(parent)) {
    const lastToEnd = ALWAYS_OK.has(parent.derived.framework) ? awaited(parent, last) : undefined;
    return lastToEnd && shows(lastToEnd, threw) ? lastToEnd : undefined;
  }
  // A span that only repeats a call says nothing of its own.
  const failed = last.filter((one) => shows(one, threw) && (one.lastCall || one.step.derived.role !== "wrapper"));
  const open = failed.filter(({ step }) => threw(step));
  const unprompted = open.filter((one) => !shows(one, wasCancelled));
  return awaited(parent, [unprompted, open].find(({ length }) => length > 0) ?? failed);
}

/** The branch whose answer the parent was left with. It got past those that failed, and those that lost a race. */
function answerer(parent: Step, last: Branch[]): Branch | undefined {
  const voices = last.filter(speaks);
  // A span may stay open after it asked for a tool or handed over, while the run goes on in the next.
  const wentOn = (one: Branch): boolean =>
    one !== voices.at(-1) && one.lastCall?.derived.outcome.finish_normalized === "tool_calls";
  const finished = voices.filter((one) => !shows(one, threw) && !shows(one, wasCancelled) && !wentOn(one));
  const winner = bestOf(finished, ({ lastCall }) => endOf(lastCall as Step));
  const mayBeStopped = parent.node.span.errored || wasCancelled(parent) || ALWAYS_OK.has(parent.derived.framework);
  const stoppedLater = voices.find(
    (one) =>
      shows(one, wasCancelled) && winner && endOf(one.step) > endOf(winner.step) && !stoppedWith(one.step, winner.step),
  );
  return (mayBeStopped && stoppedLater) || winner;
}

/** A tool may run while the call that asked for it still streams, so it takes nothing from that call. */
function isOverruled(branch: Branch, by: Branch): boolean {
  const { step } = branch;
  if (branch === by || follows(step, by.step) || follows(by.step, step)) return false;
  const isOwnCall = step.derived.role === "call" || step.derived.role === "wrapper";
  if (speaks(branch)) return speaks(by) || !isOwnCall;
  return step.derived.role === "agent" || (step.derived.role === "tool" && !speaks(by)) || wasCancelled(step);
}

/** Whether a tool's error was that of the agent in it, and nothing above stopped for a reason of its own. */
function passesErrorOn({ step: tool, agent, lastCall }: Branch): boolean {
  if (!agent?.node.span.errored && !lastCall?.node.span.errored) return false;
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
  const last = children.filter((child) => !latest || !follows(latest.step, child.step));
  const failed = thrower(step, last);
  const deciding = failed ?? last.find((one) => shows(one, waits)) ?? answerer(step, last);
  const overruled = deciding ? last.filter((one) => isOverruled(one, deciding)) : [];
  setAside(overruled, true);
  return last.filter((one) => {
    if (one.step.isAside || !hidesItsCalls(one.step)) return !one.step.isAside;
    const hasAgent = one.step.derived.role === "tool" && one.agent && one.lastCall;
    const reachesCaller = hasAgent && (gaveFinalResult(one.step.derived) || (one === failed && passesErrorOn(one)));
    if (reachesCaller) setAside(one.children, false);
    return reachesCaller;
  });
}

/** Most runs are one agent whose calls take turns. */
function mayBranch(steps: Step[]): boolean {
  const agents = steps.filter(({ derived }) => derived.role === "agent");
  if (agents.length !== 1) return agents.length > 1;
  const calls = steps.filter(({ derived }) => derived.role === "call");
  const overlap = calls.some((call, at) => at > 0 && !follows(call, calls[at - 1] as Step));
  return overlap || agents.some(threw) || steps.some(waits);
}

/** Follows each agent down to the branches that it ended with, and corrects which of their steps are asides. */
export function followBranches(steps: Step[]): void {
  const open = mayBranch(steps) ? branchesOf(steps) : [];
  for (let branch = open.pop(); branch; branch = open.pop()) for (const next of decide(branch)) open.push(next);
}
