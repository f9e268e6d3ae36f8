import { formatPercent } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import type { Framework } from "../frameworks";
import { limitsOf, type Thinking } from "../models";
import type { Stack } from "../stack";
import type { Fix, SnippetValues } from "../types";
import type { CutOffFit } from "./cut-off";
import type { RunRecord } from "./run-record";
import type { StepSuggestion } from "./step-limit";
import { limitPast } from "./suggest-limit";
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
    suggestion?: StepSuggestion;
  };
  /** The operation that it explains, where it is only one. */
  place?: Partial<TraceFilter>;
  /** Other operations with the cause, which may need another fix. Most calls first. */
  operations: { name: string | null; count: number; filter: Partial<TraceFilter> }[];
}

const USUAL_LIMIT = 2048;
const USUAL_STEPS = 20;

function thinkingOf({ api, model }: Stack): Thinking {
  // Bedrock hands the fields to the model, and ours are Claude's. A profile's ARN does not say whose it is.
  if (api === "bedrock" && model && !/claude|^arn:/.test(model)) return "none";
  return limitsOf(model)?.thinking ?? "effort";
}

/** The numbers for the snippets, within what the model can do. */
export function valuesFor(fitted: Pick<FittedCause, "cutOff" | "runs"> | undefined, stack: Stack): SnippetValues {
  const { limit: present, suggestion, ceiling } = fitted?.cutOff ?? {};
  const limits = limitsOf(stack.model);
  const maximum = ceiling ? (ceiling.windowLeft ?? ceiling.maximum) : limits?.maximum;
  const limit = suggestion?.limit ?? (present ? limitPast(present) : USUAL_LIMIT);
  const atMaximum = fitted?.cutOff?.diagnoses.some(({ kind }) => kind === "at_maximum");
  return {
    limit: maximum && (atMaximum || limit > maximum) ? maximum : limit,
    present: present ?? stack.limit,
    maximum,
    proven: ceiling?.proven,
    unstreamed: limits?.unstreamed,
    thinking: thinkingOf(stack),
    measured: suggestion !== undefined,
    steps: fitted?.runs?.suggestion?.steps ?? USUAL_STEPS,
  };
}

/** The fixes with these ids, in this order, and then those of the rest that the first does not rule out. */
export function fixesLedBy(fixes: Fix[], ids: string[]): Fix[] {
  const fitting = ids.flatMap((fitted) => fixes.filter(({ id }) => id === fitted));
  const ruledOut = fitting[0]?.rulesOut ?? [];
  return [...new Set([...fitting, ...fixes.filter(({ id }) => !ruledOut.includes(id))])];
}

export function fittedFirst(fixes: Fix[], { diagnoses }: Fit): Fix[] {
  const ruledOut = diagnoses.flatMap(({ rulesOut = [] }) => rulesOut);
  return fixesLedBy(
    fixes.filter(({ id }) => !ruledOut.includes(id)),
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
