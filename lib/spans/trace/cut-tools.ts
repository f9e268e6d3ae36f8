import type { ToolRef } from "../facts";
import { type Call, ranAfter } from "./call";
import type { SpanNode } from "./tree";

/** The calls so far that a tool's run could answer: the latest for each id and name. */
interface Askers {
  byId: Map<string, Call>;
  byName: Map<string, { call: Call; runs: number }>;
}

function remember(askers: Askers, call: Call): void {
  // A later call that asked for tools it did not name may have asked for any.
  if (!call.tools.length && call.derived.outcome.finish_normalized === "tool_calls") askers.byName.clear();
  for (const { id, name } of call.tools) {
    if (id) askers.byId.set(id, call);
    if (name) askers.byName.set(name, { call, runs: 0 });
  }
}

/** Only the last tool call of a cut-off answer is half-written: those before it are whole, and may run. */
function halfWritten(call: Call | undefined): ToolRef | undefined {
  return call?.derived.outcome.truncated ? call.tools.at(-1) : undefined;
}

function cutCallBehind(askers: Askers, { id, name }: ToolRef): Call | undefined {
  const exact = id ? askers.byId.get(id) : undefined;
  if (exact) return halfWritten(exact)?.id === id ? exact : undefined;

  const asker = name ? askers.byName.get(name) : undefined;
  const cut = halfWritten(asker?.call);
  if (!asker || !cut || cut.name !== name || (id && cut.id)) return undefined;
  asker.runs++;
  return asker.runs >= asker.call.tools.filter((tool) => tool.name === name).length ? asker.call : undefined;
}

/** Pairs each cut-off call with the run of its half-written tool call: by call id, else by name and a later start. */
export function findToolsAfterCutoff(calls: Call[], tools: SpanNode[]): [Call, SpanNode][] {
  if (!calls.some(halfWritten)) return [];
  const pairs: [Call, SpanNode][] = [];
  const askers: Askers = { byId: new Map(), byName: new Map() };
  // An id holds even where a skewed clock puts the tool before its call.
  for (const call of calls.toReversed()) for (const { id } of call.tools) if (id) askers.byId.set(id, call);

  let next = 0;
  for (const tool of tools) {
    for (let call = calls[next]; call && ranAfter(tool, call); call = calls[++next]) remember(askers, call);
    const call = cutCallBehind(askers, tool.facts.tools?.[0] ?? {});
    // Some frameworks open a span for a tool call that they then turn down.
    if (call && !tool.facts.toolRejected) pairs.push([call, tool]);
  }
  return pairs;
}
