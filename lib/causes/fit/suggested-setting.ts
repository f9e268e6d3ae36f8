import { FRAMEWORK_GUIDES, limitIn } from "../frameworks";
import { clientOf } from "../sdks";
import type { Stack } from "../stack";
import type { FittedCause } from "./fitted-cause";
import type { LimitSuggestion } from "./suggest-limit";

export interface SuggestedSetting extends LimitSuggestion {
  setting: string;
  /** Null where the present value is not known. */
  from: number | null;
}

/** The limit to set, under the provider's or the framework's own name, and in its unit. */
export function suggestedSetting(
  { cutOff, runs }: Pick<FittedCause, "cutOff" | "runs">,
  stack: Stack,
): SuggestedSetting | undefined {
  const { framework, language } = stack;
  if (cutOff?.suggestion) return { setting: clientOf(stack).sdk.limitName, from: cutOff.limit, ...cutOff.suggestion };
  if (!runs?.suggestion) return undefined;
  const { stoppedAt, steps, lowerBound, basis } = runs.suggestion;
  const { setting = {}, unit } = framework ? FRAMEWORK_GUIDES[framework] : {};
  return {
    setting: setting[language] ?? Object.values(setting)[0] ?? "Limit of steps",
    from: unit ? null : stoppedAt,
    limit: limitIn(framework, steps),
    lowerBound,
    basis: unit ? `${basis} ${unit.basis}` : basis,
  };
}
