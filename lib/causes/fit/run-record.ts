import { isOneOf } from "@/lib/base/values";
import { lastWordOf, runWeightOf } from "@/lib/model/entries";
import type { RunEnding } from "@/lib/outcome/endings";
import { TROUBLE_MARKS, type TroubleMark } from "@/lib/outcome/names";
import type { ToolRejection } from "@/lib/spans/facts";
import type { DerivedSpan } from "@/lib/spans/types";
import type { Weighed } from "@/lib/stats/weights";
import { FRAMEWORK_GUIDES, FRAMEWORKS, type Framework } from "../frameworks";

/** A span with the mark that a page is about. */
export interface Trouble extends Weighed {
  spanId: string;
  tool?: string;
  /** Of a loop: how often the tool ran in a row, where its spans show that. */
  times?: number;
  /** Of a loop: the tool failed each time. */
  failing?: boolean;
  /** Of a bad tool call. */
  fault?: ToolRejection;
  /** Of a repetition. */
  outputTokens?: number;
}

/** What a cause page reads of one run. Lists of them are oldest first. */
export interface RunRecord extends Weighed {
  traceId: string;
  start: Date;
  ending: RunEnding | null;
  framework?: Framework;
  /** The model calls that count against the limit of the outermost agent. 0 where a tool's agent ended the run. */
  steps: number;
  /** A tool that only failed in each of the run's last steps. */
  failingTool?: string;
  troubles: Partial<Record<TroubleMark, Trouble[]>>;
}

function stepsOf(spans: DerivedSpan[], framework: Framework | undefined, ending: RunEnding | null): number {
  // A call that failed is tried again within its step.
  const calls = spans.filter((one) => one.role === "call" && !one.isAside && !one.marks.includes("failed"));
  if (!framework || !FRAMEWORK_GUIDES[framework].forcesAnswer) return calls.length;
  const own = calls.filter(({ dimensions }) => dimensions.operation === calls.at(-1)?.dimensions.operation);
  return Math.max(0, own.length - Number(ending === "step_limit"));
}

/** Of the tools that a call asked for, the one that can have been turned down. `ran` have ended well in its run. */
function rejectedTool({ tools }: DerivedSpan, ran: Set<string>): string | undefined {
  const asked = [...new Set(tools)];
  const suspects = asked.length > 1 ? asked.filter((tool) => !ran.has(tool)) : asked;
  return suspects.length === 1 ? suspects[0] : undefined;
}

function troubleOf(derived: DerivedSpan, mark: TroubleMark, ran: Set<string>): Trouble {
  const { span, reasons, loop, usage } = derived;
  const { spanId } = span;
  const value = reasons.find(({ subject }) => subject === mark)?.value;
  if (mark === "tool_loop") return { spanId, tool: value, ...loop };
  if (mark !== "bad_tool_call") return { spanId, outputTokens: usage.output };
  return { spanId, tool: rejectedTool(derived, ran), fault: value === "name" ? "name" : "arguments" };
}

const FAILING_STEPS = 3;

function failingToolOf(spans: DerivedSpan[]): string | undefined {
  const steps: DerivedSpan[][] = [];
  for (const span of spans.filter(({ isAside }) => !isAside)) {
    if (span.role === "call" && !span.marks.includes("failed")) steps.push([]);
    if (span.role === "tool") steps.at(-1)?.push(span);
  }
  // The limit may strike before the last call's tools run.
  if (steps.at(-1)?.length === 0) steps.pop();
  const failing = steps.slice(-FAILING_STEPS).map((step) => {
    const worked = new Set(step.flatMap(({ cause, tools }) => (cause === "tool_error" ? [] : tools)));
    return new Set(step.flatMap(({ tools }) => tools.filter((name) => !worked.has(name))));
  });
  const [first = []] = failing.length === FAILING_STEPS ? failing : [];
  return [...first].find((name) => failing.every((names) => names.has(name)));
}

export function runRecordOf(traceId: string, start: Date, spans: DerivedSpan[]): RunRecord {
  const deciding = spans.find(({ decides }) => decides);
  const ending = deciding?.decides?.ending ?? null;
  const seen = deciding?.framework ?? spans.find((span) => span.framework)?.framework;
  const framework = isOneOf(FRAMEWORKS, seen) ? seen : undefined;
  const statedLimit = ending === "step_limit" ? deciding?.span.facts.stepLimit : undefined;
  const ran = new Set(spans.flatMap(({ role, span, tools }) => (role === "tool" && !span.errored ? tools : [])));
  const weight = runWeightOf(spans, deciding && lastWordOf(deciding, spans));
  const troubles: RunRecord["troubles"] = {};
  for (const mark of TROUBLE_MARKS) {
    const marked = spans.filter(({ marks }) => marks.includes(mark));
    if (marked.length > 0) troubles[mark] = marked.map((span) => ({ ...troubleOf(span, mark, ran), weight }));
  }
  return {
    traceId,
    start,
    weight,
    ending,
    framework,
    steps: deciding?.isAside ? 0 : (statedLimit ?? stepsOf(spans, framework, ending)),
    failingTool: failingToolOf(spans),
    troubles,
  };
}
