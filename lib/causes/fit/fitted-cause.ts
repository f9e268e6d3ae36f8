import type { TraceFilter } from "@/lib/model/filter";
import type { Fix } from "../types";
import type { CutOffFit } from "./cut-off";
import { commonest } from "./measures";
import type { CallRecord, Fit } from "./types";

export interface FittedCause {
  fit: Fit;
  /** The same fit, where the cause is a cut-off. */
  cutOff?: CutOffFit;
  /** The calls that it explains. */
  calls: CallRecord[];
  /** Other operations with the cause, which may need another fix. Most calls first. */
  operations: { name: string | null; count: number; filter: Partial<TraceFilter> }[];
}

/** The newest call to the provider that most of them went to. */
export function typicalCall({ calls }: FittedCause): CallRecord | undefined {
  const usual = commonest(calls.map(({ provider }) => provider));
  return calls.findLast(({ provider }) => provider === usual?.value);
}

/** The fixes that the diagnoses call for, in their order, and then the rest in the guide's. */
export function fittedFirst(fixes: Fix[], { diagnoses }: Fit): Fix[] {
  const fitting = diagnoses.flatMap((diagnosis) => fixes.filter(({ id }) => id === diagnosis.fix));
  return [...new Set([...fitting, ...fixes])];
}
