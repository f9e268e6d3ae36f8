import { groupBy } from "@/lib/base/group-by";
import type { RunEnding } from "@/lib/outcome/endings";
import type { TroubleMark } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";
import { FRAMEWORK_GUIDES, type Framework } from "../frameworks";

/** A span with the mark that a page is about. */
export interface Trouble {
  spanId: string;
  tool?: string;
  /** Of a loop: how often the tool ran in a row. */
  times?: number;
  /** Of a loop: the tool failed each time. */
  failing?: boolean;
  /** Of a bad tool call: the same tool ended well somewhere in the run, so it exists. */
  fault?: "unknown_tool" | "arguments";
  /** Of a repetition. */
  outputTokens?: number;
}

/** What a cause page reads of one run. Lists of them are oldest first. */
export interface RunRecord {
  traceId: string;
  start: Date;
  ending: RunEnding | null;
  framework?: Framework;
  /** The model calls that count against the limit of the outermost agent. */
  steps: number;
  troubles: Partial<Record<TroubleMark, Trouble[]>>;
}

export function stepsOf(spans: DerivedSpan[], framework: Framework | undefined, ending: RunEnding | null): number {
  const children = groupBy(spans, ({ span }) => span.parentSpanId);
  // An agent that is run as a tool has a limit of its own. A set visits what is added to it on the way.
  const inTools = new Set(spans.filter(({ role }) => role === "tool"));
  for (const { span } of inTools) for (const child of children.get(span.spanId) ?? []) inTools.add(child);
  // A call that failed is tried again within its step.
  const calls = spans.filter((one) => one.role === "call" && !inTools.has(one) && !one.marks.includes("failed"));
  if (!framework || !FRAMEWORK_GUIDES[framework].forcesAnswer) return calls.length;
  const own = calls.filter(({ dimensions }) => dimensions.operation === calls.at(-1)?.dimensions.operation);
  return Math.max(0, own.length - Number(ending === "step_limit"));
}
