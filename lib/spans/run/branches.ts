// Time alone does not say whose word was the last where agents run at once, or inside each other's tools.
import { SIGNALS } from "@/lib/outcome/signals";
import { gaveFinalResult } from "../trace/call";
import { follows, type Step } from "./steps";

/** A span with all that ran under it. */
interface Branch {
  step: Step;
  children: Branch[];
  /** This and the next leave out what ran in its tools. */
  lastCall?: Step;
  /** The innermost agent that made that call. */
  agent?: Step;
}

export function wasCancelled({ node: { facts }, derived }: Step): boolean {
  return derived.marks.includes("cancelled") || (!!facts.signal && SIGNALS[facts.signal].means === "cancelled");
}

function threw(step: Step): boolean {
  return step.node.span.errored && !wasCancelled(step);
}

function hidesItsCalls({ derived }: Step): boolean {
  return derived.role === "tool" || derived.role === "guardrail";
}

/** The outermost agents. `steps` are in order of start. */
function branchesOf(steps: Step[]): Branch[] {
  const branches = new Map(steps.map((step): [Step, Branch] => [step, { step, children: [] }]));
  const above = ({ parent }: Step): Branch | undefined => parent && branches.get(parent);
  for (const branch of branches.values()) above(branch.step)?.children.push(branch);
  for (const branch of [...branches.values()].sort((a, b) => b.step.depth - a.step.depth)) {
    const { step } = branch;
    if (step.derived.role === "call") branch.lastCall = step;
    if (step.derived.role === "agent") branch.agent ??= step;
    const [parent, { lastCall, agent }] = [above(step), branch];
    if (parent && lastCall && !hidesItsCalls(step) && lastCall.node.index > (parent.lastCall?.node.index ?? -1))
      Object.assign(parent, { lastCall, agent });
  }
  return [...branches.values()].filter(({ step }) => step.head === step && !step.isAside);
}

/** Of branches that ran at once to the end of their parent, those that do not show what it was left with. */
function overruled(parent: Step, last: Branch[]): Branch[] {
  if (threw(parent)) {
    const failed = last.filter(({ step }) => threw(step));
    const rest = last.filter(({ step }) => !threw(step));
    if (failed.some(({ step, lastCall }) => lastCall && !hidesItsCalls(step))) return rest;
    const hasFailed = failed.some(({ step }) => step.derived.role !== "wrapper");
    // The framework stopped these over an error or a time-out. The caller did not.
    return rest.filter(({ step }) => {
      const { role } = step.derived;
      return wasCancelled(step) && (role === "agent" || (role !== "call" && hasFailed));
    });
  }
  const agents = last.filter(({ step, agent, lastCall }) => agent && lastCall && !hidesItsCalls(step));
  const whole = agents.filter(({ lastCall }) => lastCall?.derived.chips.length === 0);
  return whole.length < agents.length ? whole : [];
}

/** Whether the caller got what a tool's agent ended with: as the run's result, or as the error that ended it. */
function passesOn({ step: tool, agent, lastCall }: Branch): boolean {
  if (tool.derived.role !== "tool" || !agent || !lastCall) return false;
  if (gaveFinalResult(tool.derived)) return true;
  if (!threw(tool) || !(threw(agent) || threw(lastCall))) return false;
  for (let above = tool.parent; above?.head; above = above.parent) {
    const { signal } = above.node.facts;
    // It stopped for a reason of its own.
    if (signal && signal !== agent.node.facts.signal && !["returned", "error"].includes(signal)) return false;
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

/** Follows each agent down to the branches that it ended with, and corrects which of their steps are asides. */
export function followBranches(steps: Step[]): void {
  const agents = steps.filter(({ derived }) => derived.role === "agent");
  if (agents.length < 2 && !agents.some(threw)) return;
  const open = branchesOf(steps);
  for (let branch = open.pop(); branch; branch = open.pop()) {
    const { step, children } = branch;
    if (hidesItsCalls(step)) {
      if (!passesOn(branch)) continue;
      setAside(children, false);
    }
    const latest = children.findLast((child) => child.lastCall && !hidesItsCalls(child.step));
    const last = children.filter((child) => !latest || !follows(latest.step, child.step));
    setAside(overruled(step, last), true);
    for (const child of last) if (!child.step.isAside) open.push(child);
  }
}
