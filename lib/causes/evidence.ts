import type { TraceFilter } from "@/lib/model/filter";
import type { CauseKey, Outcome } from "@/lib/outcome/names";
import { OUTCOME_INFO } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";
import { outcomeOfCause } from "./groups";

type Evidence = Pick<DerivedSpan, "cause" | "chips" | "marks" | "decides"> & { span: { spanId: string } };

function shows({ cause, chips, marks }: Evidence, key: CauseKey): boolean {
  const outcomes: string[] = [...chips, ...marks];
  if (cause === key) return true;
  if (key === "output_truncated" && outcomes.includes("likely_truncated")) return true;
  if (key === "provider_refusal" && outcomes.includes("blocked")) return true;
  // A span has one cause but may have several chips, and each chip links to its own page.
  return outcomeOfCause(key) !== "failed" && outcomes.includes(outcomeOfCause(key));
}

/** The span that the reader came from, else the one that decided the run, else the first. Never one that ended otherwise. */
export function evidenceSpan<Span extends Evidence>(
  spans: Span[],
  key: CauseKey,
  spanId: string | null,
): Span | undefined {
  const candidates = spans.filter((span) => shows(span, key));
  return (
    candidates.find(({ span }) => span.spanId === spanId) ?? candidates.find(({ decides }) => decides) ?? candidates[0]
  );
}

/** The filter on how calls ended that picks out those to explain: the cause, or the chip or mark that led here. */
export function endingsOf(key: CauseKey, asked: TraceFilter, span?: Evidence): Pick<TraceFilter, "cause" | "outcome"> {
  const came: Outcome[] = span ? [...span.chips, ...span.marks] : asked.outcome;
  const outcome = came.filter((name) => OUTCOME_INFO[name].cause === key);
  const byOutcome = span ? span.cause !== key : outcome.includes("likely_truncated");
  return byOutcome && outcome.length > 0 ? { cause: [], outcome } : { cause: [key], outcome: span ? [] : outcome };
}
