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
function placesOfCalls(steps: Step[]): Map<Step, Step> {
  const calls = steps.filter(({ derived }) => derived.role === "call");
  const places = new Map(calls.map((call) => [call.derived.span.spanId, call]));
  for (const step of steps) {
    const id = step.derived.callSpanId ?? "";
    if (step.head && places.has(id) && !places.get(id)?.head) places.set(id, step);
  }
  return new Map(calls.map((call) => [call, places.get(call.derived.span.spanId) ?? call]));
}

function gather(steps: Step[], places: Map<Step, Step>, withAsides: boolean): Attempt[] {
  const attempts = new Map<Step, Attempt>();
  const around: Step[] = [];
  for (const step of steps) {
    const place = places.get(step);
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
  const places = placesOfCalls(steps);
  const attempts = gather(steps, places, false);
  // A trace may be one tool's work, as on an MCP server.
  return attempts.length > 0 ? attempts : gather(steps, places, true);
}
