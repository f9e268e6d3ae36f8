import type { Clue } from "@/lib/outcome/evidence";
import { MARKS, type TroubleMark } from "@/lib/outcome/names";
import type { ToolRejection } from "../facts";
import { LOOP_LENGTH } from "../trouble/tool-use";
import type { DerivedSpan } from "../types";
import type { Request } from "./requests";
import { findToolLoops } from "./tool-loops";
import type { SpanNode, SpanTree } from "./tree";

const REJECTION_RULES: Record<ToolRejection, string> = {
  name: "The model asked for a tool that does not exist.",
  arguments: "The model asked for a tool with arguments that were rejected.",
};

/** The derived span that stands for a node: its call, if it describes one. */
type SpanOf = (node: SpanNode) => DerivedSpan | undefined;

function mark(derived: DerivedSpan, name: TroubleMark, clue: Clue): void {
  if (derived.marks.includes(name)) return;
  derived.marks = MARKS.filter((other) => other === name || derived.marks.includes(other));
  derived.reasons.push({ subject: name, ...clue });
}

function isCutOff({ chips, marks }: DerivedSpan): boolean {
  return chips.includes("truncated") || marks.includes("likely_truncated");
}

function markRepetitions(nodes: SpanNode[], spanOf: SpanOf): void {
  for (const node of nodes) {
    const { facts, parent } = node;
    const call = facts.repeats || (parent?.facts.repeats && parent.facts.kind !== "call") ? spanOf(node) : undefined;
    if (call?.role !== "call" || !isCutOff(call)) continue;
    mark(call, "repetition", { attribute: "output", rule: "The answer ends in one passage, said over and over." });
    if (call.cause === null || call.cause === "output_truncated") call.cause = "repetition";
  }
}

function askedForTool(call: DerivedSpan): boolean {
  return call.outcome.finish_normalized === "tool_calls" || call.tools.length > 0 || isCutOff(call);
}

/** Where a rejection shows, and the time by which the call that earned it had begun. */
interface Sighting {
  witness: DerivedSpan;
  rejection: ToolRejection;
  byUs: number;
}

function sightingsOf(nodes: SpanNode[], spanOf: SpanOf): Sighting[] {
  const sightings = nodes.flatMap((node): Sighting[] => {
    const rejection = node.facts.toolRejected;
    const witness = rejection && spanOf(node);
    if (!rejection || !witness) return [];
    const follows = witness.role === "call" || witness.role === "tool";
    return [{ witness, rejection, byUs: follows ? witness.span.startUs : witness.span.endUs }];
  });
  return sightings.sort((a, b) => a.byUs - b.byUs);
}

function markBadToolCall(call: DerivedSpan, rejection: ToolRejection): void {
  // Half-written arguments are rejected too, but the cut-off is what to fix.
  if (isCutOff(call)) return;
  mark(call, "bad_tool_call", { attribute: "tool call", value: rejection, rule: REJECTION_RULES[rejection] });
}

/** The mark goes on the call that asked, so a rejection that shows in several places counts once. */
function markBadToolCalls(nodes: SpanNode[], spans: DerivedSpan[], spanOf: SpanOf): void {
  for (const node of nodes) {
    const call = node.facts.ownToolRejected && spanOf(node);
    if (call && node.facts.ownToolRejected) markBadToolCall(call, node.facts.ownToolRejected);
  }
  const calls = spans.filter(({ role, outcome }) => role === "call" && !outcome.error_kind);
  const askers = new Map<string | undefined, DerivedSpan>();
  let latest: DerivedSpan | undefined;
  let next = 0;
  for (const { witness, rejection, byUs } of sightingsOf(nodes, spanOf)) {
    for (let call = calls[next]; call && call.span.startUs < byUs; call = calls[++next]) {
      if (askedForTool(call)) askers.set(call.dimensions.operation, call);
      latest = call;
    }
    // Without the call, as where each one is a trace of its own, the first span that tells of it stands in.
    latest ??= witness;
    markBadToolCall(askers.get(witness.dimensions.operation) ?? latest, rejection);
  }
}

/** A loop, and the one span that is marked for it. */
export interface ToolLoop {
  span: DerivedSpan;
  clue: Clue;
  measured?: DerivedSpan["loop"];
}

function loopClue(tool: string | undefined, times: string): Clue {
  const rule = `The tool was called ${times} times in a row with equal arguments, and no result was seen to change.`;
  return { attribute: "tool", ...(tool && { value: tool }), rule };
}

/** Tool spans say more than the prompts that repeat them, so prompts count only where no tool span has arguments. */
function loopsOf(tree: SpanTree, spans: DerivedSpan[], spanOf: SpanOf): ToolLoop[] {
  const hashed = tree.nodes.filter(({ facts }) => facts.toolHash).length;
  if (hashed > 0) {
    if (hashed < LOOP_LENGTH) return [];
    return findToolLoops(tree, spans).flatMap(({ proof, times }) => {
      const span = proof && spanOf(proof);
      if (!span) return [];
      const measured = { times, failing: span.outcome.error_kind !== undefined };
      return { span, clue: loopClue(span.tools[0], String(times)), measured };
    });
  }
  const calls = new Set(tree.nodes.filter(({ facts }) => facts.promptLoops).flatMap((node) => spanOf(node) ?? []));
  // A call that failed is tried again with the same prompt.
  const answered = [...calls].filter(({ outcome }) => !outcome.error_kind);
  return answered.map((span) => ({ span, clue: loopClue(undefined, `at least ${LOOP_LENGTH}`) }));
}

function markLoop(span: DerivedSpan, { clue, measured }: ToolLoop): void {
  mark(span, "tool_loop", clue);
  if (measured) span.loop = measured;
}

function showsTrouble({ facts }: SpanNode): boolean {
  return Boolean(facts.repeats || facts.toolRejected || facts.ownToolRejected || facts.promptLoops);
}

/** Marks repetitions, bad tool calls and tool loops. `spans` are in the order of the tree's nodes. */
export function markTrouble(tree: SpanTree, requests: Map<SpanNode, Request>, spans: DerivedSpan[]): ToolLoop[] {
  const { nodes } = tree;
  const spanOf: SpanOf = (node) => spans[(requests.get(node)?.carrier ?? node).index];
  if (nodes.some(showsTrouble)) {
    markRepetitions(nodes, spanOf);
    markBadToolCalls(nodes, spans, spanOf);
  } else if (nodes.length < LOOP_LENGTH) return [];
  const loops = loopsOf(tree, spans, spanOf);
  for (const loop of loops) markLoop(loop.span, loop);
  return loops;
}

/**
 * A step limit that a loop ran into has the loop as its cause, so that it leads to the loop's fix. The loop's one mark
 * moves there with it.
 */
export function blameLoops(loops: ToolLoop[], spans: DerivedSpan[]): void {
  if (!loops.length) return;
  const limits = spans.filter(({ marks }) => marks.includes("step_limit"));
  const latest = new Map<string | undefined, ToolLoop>();
  let next = 0;
  for (const limit of limits.sort((a, b) => a.span.endUs - b.span.endUs)) {
    for (let loop = loops[next]; loop && loop.span.span.startUs <= limit.span.endUs; loop = loops[++next]) {
      latest.set(loop.span.dimensions.operation, loop);
    }
    const loop = latest.get(limit.dimensions.operation);
    // A loop that was over before an agent began was another's.
    if (!loop || (limit.role === "agent" && loop.span.span.endUs < limit.span.startUs)) continue;
    latest.delete(limit.dimensions.operation);
    loop.span.marks = loop.span.marks.filter((name) => name !== "tool_loop");
    loop.span.reasons = loop.span.reasons.filter(({ subject }) => subject !== "tool_loop");
    loop.span.loop = undefined;
    markLoop(limit, loop);
    limit.cause = "tool_loop";
    if (!limit.tools.length) limit.tools = loop.span.tools;
  }
}
