import { hidesItsCalls, type Step } from "./steps";

/** A span with all that ran under it. */
export interface Branch {
  step: Step;
  children: Branch[];
  /** This and the next leave out what ran in its tools. */
  lastCall?: Step;
  /** The innermost agent that made that call. */
  agent?: Step;
}

/** Moving one of these into an agent could make a loop. */
function aroundHeads(steps: Step[]): Set<Step> {
  const around = new Set<Step>();
  for (const head of steps.filter((step) => step.head === step))
    for (let above = head.parent; above && !around.has(above); above = above.parent) around.add(above);
  return around;
}

/** Two instrumentors may record one call, and only one of them inside the branch that made it. */
function deeperTwins(steps: Step[]): Map<Step, Step> {
  const calls = new Map(steps.map((step) => [step.derived.span.spanId, step]));
  const twins = new Map<Step, Step>();
  let around: Set<Step> | undefined;
  for (const twin of steps) {
    const call = calls.get(twin.derived.callSpanId ?? "");
    if (!call || twin.agent === call.agent) continue;
    around ??= aroundHeads(steps);
    if (call.head ? call.head === twin.head && twin.depth > call.depth : !around.has(call)) twins.set(call, twin);
  }
  return twins;
}

/** The outermost agents. `steps` are in order of start. */
export function branchesOf(steps: Step[]): Branch[] {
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
