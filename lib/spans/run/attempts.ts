import type { Step } from "./steps";

/** An outermost agent, or a call outside any: one candidate for what the caller got. */
export interface Attempt {
  head: Step;
  /** Its own calls, in order of start. The last is its last word. */
  calls: Step[];
  /** Its spans in order of start, and for the last attempt also the application's spans around it. */
  steps: Step[];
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
  const all = [...attempts.values()].filter(({ calls, steps }) => calls.length > 0 || steps.some(isAgent));
  // An agent without calls tells nothing beside others unless its span says how it ended.
  const telling = all.filter(({ calls, head }) => calls.length > 0 || head.node.facts.signal);
  const found = telling.length > 0 ? telling : all;
  const last = found.at(-1);
  if (last) last.steps = last.steps.concat(around);
  return found;
}

function isAgent({ derived }: Step): boolean {
  return derived.role === "agent";
}

/** In order of start. Empty for a trace that is no run. */
export function attemptsOf(steps: Step[]): Attempt[] {
  const twins = twinsInAgents(steps);
  const attempts = gather(steps, twins, false);
  // A trace may be one tool's work, as on an MCP server.
  return attempts.length > 0 ? attempts : gather(steps, twins, true);
}
