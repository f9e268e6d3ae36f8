import { ENDING_INFO, type RunEnding } from "@/lib/outcome/endings";
import type { DerivedSpan } from "../types";

function endingOf({ role, span, chips: [chip], marks, outcome }: DerivedSpan): RunEnding {
  if (role !== "call") return span.errored ? "unknown" : "answered";
  if (marks.includes("cancelled")) return "cancelled";
  if (marks.includes("guardrail")) return "guardrail";
  if (chip) return chip;
  if (marks.includes("failed")) return "failed";
  if (outcome.finish_normalized === "tool_calls") return "ended_on_tool";
  return outcome.finish_normalized === "stop" && marks.length === 0 ? "answered" : "unknown";
}

/** Sets `decides` on one span, if the trace is a run. Takes the spans in start order. */
export function judgeRun(spans: DerivedSpan[]): void {
  const lastWord = spans.findLast(({ role }) => role === "call") ?? spans.find(({ role }) => role === "agent");
  if (!lastWord) return;
  const ending = endingOf(lastWord);
  lastWord.decides = { ending, why: `${ENDING_INFO[ending].hint}.`, lastWordId: lastWord.span.spanId };
}
