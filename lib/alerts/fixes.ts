import { CAUSE_GUIDES } from "@/lib/causes";
import type { CauseGuide } from "@/lib/causes/types";
import type { CauseKey } from "@/lib/outcome/names";
import type { Explanation } from "./schemas/incident";

/** A cause's fixes, led by the one that fits the calls. */
export function fixesFor(cause: CauseKey, explanation: Explanation | null): CauseGuide["fixes"] {
  const { fixes } = CAUSE_GUIDES[cause];
  const first = fixes.find(({ id }) => id === explanation?.fix) ?? fixes[0];
  return [first, ...fixes.filter((fix) => fix !== first)];
}
