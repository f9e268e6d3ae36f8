import { groupBy } from "@/lib/base/group-by";
import type { RunEnding } from "@/lib/outcome/endings";
import type { Mark } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";
import { derive } from "../read-spans";
import type { Exported } from "./recordings";

/** What Lastword makes of a recorded run. */
export interface Reading {
  calls: number;
  ending: RunEnding | null;
  marks: Mark[];
  operation?: string;
  user?: string;
}

/** With no span around them, a run's calls may each be a trace. */
export function deriveRun({ spans, logs }: Exported): DerivedSpan[] {
  const inOrder = spans.toSorted((one, other) => one.startUs - other.startUs);
  return [...groupBy(inOrder, ({ traceId }) => traceId).values()].flatMap((trace) => derive(trace, logs));
}

/** Of several traces, the last has the ending. */
export function readRun(exported: Exported): Reading {
  const derived = deriveRun(exported);
  const run = derived.findLast(({ decides }) => decides)?.decides;
  const { operation, user } = derived.find(({ span }) => span.spanId === run?.lastWordId)?.dimensions ?? {};
  return {
    calls: derived.filter(({ role }) => role === "call").length,
    ending: run?.ending ?? null,
    marks: [...new Set(derived.flatMap(({ marks }) => marks))].sort(),
    operation,
    user,
  };
}

export function describeReading({ calls, ending, marks, operation, user }: Reading): string {
  return `calls=${calls} ending=${ending} marks=${marks.join(",") || "-"} operation=${operation ?? "-"} user=${user ?? "-"}`;
}
