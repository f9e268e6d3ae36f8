import { LOOP_LENGTH } from "../trouble/tool-use";
import type { DerivedSpan } from "../types";
import { CLOCK_SLACK_US } from "./call";
import type { SpanNode, SpanTree } from "./tree";

/** Equal uses of one tool, in a row. */
export interface Streak {
  first: SpanNode;
  last: SpanNode;
  /** The use that made it a loop. */
  proof?: SpanNode;
  times: number;
}

/** What one agent has done so far. */
interface Progress {
  /** By sender, since two libraries may each record every use. */
  streaks: Map<unknown, Streak>;
  askedForTool: boolean;
}

/** Each span's nearest agent or tool above it. What goes on inside one is no step of those around it. */
function ownersOf({ nodes, topDown }: SpanTree): (SpanNode | undefined)[] {
  const owners = new Array<SpanNode | undefined>(nodes.length);
  for (const { index, parent } of topDown) {
    if (!parent) continue;
    owners[index] = parent.facts.kind === "agent" || parent.facts.kind === "tool" ? parent : owners[parent.index];
  }
  return owners;
}

function nameOf({ facts }: SpanNode): string | undefined {
  return facts.tools?.[0]?.name;
}

function isSameUse(a: SpanNode, b: SpanNode): boolean {
  return a.facts.toolHash !== undefined && a.facts.toolHash === b.facts.toolHash && nameOf(a) === nameOf(b);
}

/** Jobs that run side by side may each need the same thing once. */
function areSideBySide({ parent: a }: SpanNode, { parent: b }: SpanNode): boolean {
  return a !== undefined && b !== undefined && a !== b && b.span.startUs < a.span.endUs - CLOCK_SLACK_US;
}

/** An answer ends a job. An agent that asks for its tools in plain text stops normally at every step, and goes on. */
function noteCall(progress: Progress, { outcome, tools }: DerivedSpan): void {
  const asks = outcome.finish_normalized === "tool_calls" || tools.length > 0;
  if (!asks && outcome.finish_normalized !== "stop") return;
  if (!asks && progress.askedForTool) progress.streaks.clear();
  progress.askedForTool = asks;
}

function isTwinOf(loop: Streak, earlier: Streak | undefined): boolean {
  if (!earlier || earlier.first.facts.sender === loop.first.facts.sender) return false;
  return loop.first.span.startUs <= earlier.last.span.endUs;
}

/** The loops that a trace's tool spans show, in the order in which they became loops. */
export function findToolLoops(tree: SpanTree, spans: DerivedSpan[]): Streak[] {
  const owners = ownersOf(tree);
  const progressOf = new Map<SpanNode | undefined, Progress>();
  const loops: Streak[] = [];
  for (const node of tree.nodes) {
    const derived = spans[node.index];
    if (derived?.role !== "call" && derived?.role !== "tool") continue;
    const owner = owners[node.index];
    const progress: Progress = progressOf.get(owner) ?? { streaks: new Map(), askedForTool: false };
    progressOf.set(owner, progress);
    const streak = progress.streaks.get(node.facts.sender);
    if (derived.role === "call") noteCall(progress, derived);
    else if (!streak || !isSameUse(streak.last, node)) {
      progress.streaks.set(node.facts.sender, { first: node, last: node, times: 1 });
    } else if (!areSideBySide(streak.last, node)) {
      streak.last = node;
      if (++streak.times !== LOOP_LENGTH || isTwinOf(streak, loops.at(-1))) continue;
      streak.proof = node;
      loops.push(streak);
    }
  }
  return loops;
}
