import { findChanges } from "@/lib/changes/find-change";
import type { Change } from "@/lib/changes/types";
import { parseFilter } from "@/lib/model/filter";
import { memorySource } from "./memory-source";
import type { SimulatedCall } from "./traffic";

/** What the product says about a scenario over the default range, with its calls read from memory. */
export function changeIn(calls: SimulatedCall[], nowMs: number): Promise<Change | null> {
  const filter = parseFilter(calls[0]?.ending ? "ending=bad" : "outcome=truncated");
  return findChanges(memorySource(calls), filter, new Date(nowMs)).then(([change]) => change ?? null);
}
