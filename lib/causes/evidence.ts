import { type CauseKey, isOneOf } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";
import { APIS, type Api, apiOf } from "./apis";
import { outcomeOfCause } from "./groups";

type Evidence = Pick<DerivedSpan, "cause" | "chips" | "marks"> & { span: { spanId: string } };

function shows({ cause, chips, marks }: Evidence, key: CauseKey): boolean {
  const outcomes: string[] = [...chips, ...marks];
  if (cause === key) return true;
  if (key === "output_truncated" && outcomes.includes("likely_truncated")) return true;
  if (key === "provider_refusal" && outcomes.includes("blocked")) return true;
  // A span has one cause but may have several chips, and each chip links to its own page.
  return outcomeOfCause(key) !== "failed" && outcomes.includes(outcomeOfCause(key));
}

/** The span that the reader came from, else the trace's first with this cause. Never one that ended otherwise. */
export function evidenceSpan<Span extends Evidence>(
  spans: Span[],
  key: CauseKey,
  spanId: string | null,
): Span | undefined {
  const candidates = spans.filter((span) => shows(span, key));
  return candidates.find(({ span }) => span.spanId === spanId) ?? candidates[0];
}

interface ApiClues {
  chosen: string | null;
  call?: Pick<DerivedSpan, "provider" | "outcome">;
  /** The filter's providers, then the most affected ones. */
  providers: string[];
}

export function apiFor({ chosen, call, providers }: ApiClues): Api {
  if (isOneOf(APIS, chosen)) return chosen;
  return call?.provider ? apiOf(call.provider, call.outcome.finish_raw) : apiOf(providers[0] ?? "openai");
}
