import type { QueryScope } from "@/db/core/scope";
import type { Explanation } from "@/lib/alerts/schemas/incident";
import { CAUSE_GUIDES } from "@/lib/causes";
import { mixedSteps } from "@/lib/causes/fit/fitted-cause";
import type { Fit } from "@/lib/causes/fit/types";
import type { TraceFilter } from "@/lib/model/filter";
import { callsBehind } from "@/lib/model/units";
import type { CauseKey } from "@/lib/outcome/names";
import { loadFit } from "../causes/load-fit";

/** Causes that are one way of reaching a limit, and the cause of reaching it in any way. */
const LIMIT_REACHED: Partial<Record<CauseKey, CauseKey>> = { repetition: "output_truncated", tool_loop: "step_limit" };

/** The fix that fits what an alert counts. Where only some of it went in circles, each share has its own. */
export async function fittedFix(
  scope: QueryScope,
  cause: CauseKey,
  filter: TraceFilter,
): Promise<Pick<Explanation, "fix" | "mix">> {
  const fitOf = async (key: CauseKey): Promise<Fit | undefined> =>
    (await loadFit(scope, key, { ...callsBehind(filter), cause: [key] }))?.fit;
  const fit = await fitOf(cause);
  const fix = fit?.diagnoses[0].fix ?? null;
  const wider = (filter.cause.length === 0 && LIMIT_REACHED[cause]) || cause;
  const whole = wider === cause ? fit : await fitOf(wider);
  const sentence = whole && mixedSteps(CAUSE_GUIDES[wider].fixes, whole);
  if (!sentence) return { fix };
  return { fix, mix: { sentence, fixes: whole.diagnoses.flatMap((one) => (one.part ? one.fix : [])) } };
}
