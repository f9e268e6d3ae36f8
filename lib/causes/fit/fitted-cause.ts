import { formatPercent } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import type { Language } from "../apis";
import type { Framework } from "../frameworks";
import { valuesAfter } from "../render-snippet";
import type { Fix, SnippetValues } from "../types";
import type { CutOffFit } from "./cut-off";
import { commonest } from "./measures";
import type { RunRecord } from "./run-record";
import type { StepSuggestion } from "./step-limit";
import type { CallRecord, Fit } from "./types";

export interface FittedCause {
  /** Absent where too little is known. */
  fit?: Fit;
  /** The same fit, where the cause is a cut-off. */
  cutOff?: CutOffFit;
  /** The calls that it explains. */
  calls: CallRecord[];
  /** Where it explains runs instead: those that were read, and what they were made with. */
  runs?: {
    read: RunRecord[];
    operation: string | null;
    framework?: Framework;
    language?: Language;
    suggestion?: StepSuggestion;
  };
  /** The operation that it explains, where it is only one. */
  place?: Partial<TraceFilter>;
  /** Other operations with the cause, which may need another fix. Most calls first. */
  operations: { name: string | null; count: number; filter: Partial<TraceFilter> }[];
}

/** The newest call to the provider that most of them went to. */
export function typicalCall(fitted: FittedCause): Pick<CallRecord, "provider" | "finishRaw"> | undefined {
  const calls = fitted.runs?.read ?? fitted.calls;
  const usual = commonest(calls.map(({ provider }) => provider));
  return calls.findLast(({ provider }) => provider === usual?.value);
}

/** The numbers for the snippets. */
export function valuesFor(fitted: FittedCause | undefined): SnippetValues {
  const usual = valuesAfter(fitted?.cutOff?.limit ?? undefined);
  const limit = fitted?.cutOff?.suggestion?.limit;
  return {
    limit: limit ?? usual.limit,
    measured: limit !== undefined,
    steps: fitted?.runs?.suggestion?.steps ?? usual.steps,
  };
}

/** The fixes with these ids, in this order, and then those of the rest that the first does not rule out. */
export function fixesLedBy(fixes: Fix[], ids: string[]): Fix[] {
  const fitting = ids.flatMap((fitted) => fixes.filter(({ id }) => id === fitted));
  const ruledOut = fitting[0]?.rulesOut ?? [];
  return [...new Set([...fitting, ...fixes.filter(({ id }) => !ruledOut.includes(id))])];
}

export function fittedFirst(fixes: Fix[], { diagnoses }: Fit): Fix[] {
  return fixesLedBy(
    fixes,
    diagnoses.map(({ fix }) => fix),
  );
}

/** Where some need one fix and the rest another: each share with its fix, as one line of plain text. */
export function mixedSteps(fixes: Fix[], { diagnoses }: Fit): string | undefined {
  const parts = diagnoses.flatMap(({ part, fix }) =>
    part ? [`${formatPercent(part.share)} ${part.that}: ${fixes.find(({ id }) => id === fix)?.title}`] : [],
  );
  return parts.length > 1 ? parts.join(". ") : undefined;
}
