import { isOneOf } from "@/lib/base/values";
import { DIMENSION_KEYS } from "@/lib/spans/dimension-keys";
import { FILTER_KEYS } from "./dimensions";

/** Why a filter on an attribute cannot see some traces. */
export interface AttributeGap {
  key: string;
  /** Null if the project does not keep it. */
  keptSince: Date | null;
}

const READ_INTO = Object.entries({
  ...DIMENSION_KEYS,
  prompt_version: DIMENSION_KEYS.promptVersion,
  model: ["gen_ai.request.model", "gen_ai.response.model"],
  provider: ["gen_ai.provider.name", "gen_ai.system"],
});

/** The filter that has an attribute's values without its being kept, as `user` has those of `user.id`. */
export function builtInFilterFor(key: string): string | undefined {
  return READ_INTO.find(([name, keys]) => isOneOf(FILTER_KEYS, name) && (name === key || keys.includes(key)))?.[0];
}
