import { CAUSE_GUIDES } from "@/lib/causes";
import { fixesLedBy } from "@/lib/causes/fit/fitted-cause";
import type { Fix } from "@/lib/causes/types";
import type { CauseKey } from "@/lib/outcome/names";
import type { Explanation } from "./schemas/incident";

/** A cause's fixes, led by the one that fits the calls. */
export function fixesFor(cause: CauseKey, explanation: Explanation | null): Fix[] {
  const { fixes } = CAUSE_GUIDES[cause];
  if (explanation?.fix) return fixesLedBy(fixes, [explanation.fix, ...(explanation.mix?.fixes ?? [])]);
  return fixes.map((fix) => ({ ...fix, title: fix.unfitted ?? fix.title }));
}
