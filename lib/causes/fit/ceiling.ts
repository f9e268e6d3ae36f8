import { formatNumber } from "@/lib/base/format";
import { groupBy } from "@/lib/base/group-by";
import { bestOf } from "@/lib/stats/lists";
import { limitsOf } from "../models";
import { isComplete, isCut } from "./measures";
import type { LimitSuggestion } from "./suggest-limit";
import type { CallRecord } from "./types";

/** How high an output limit may go. */
export interface Ceiling {
  model: string | null;
  /** Absent where it is not known. */
  maximum?: number;
  /** What the longest prompt leaves of the context window, where that is less. */
  windowLeft?: number;
  /** The highest limit that the model has answered under. */
  proven: number;
}

function highest(values: (number | null)[]): number {
  return values.reduce<number>((most, value) => Math.max(most, value ?? 0), 0);
}

function ceilingOfModel(model: string | null, calls: CallRecord[]): Ceiling {
  const answered = calls.filter((call) => isCut(call) || isComplete(call));
  const longest = highest(answered.map(({ output }) => output));
  const listed = limitsOf(model)?.maximum;
  // Only a longer answer disproves a listed maximum, since some clients and gateways lower a limit that is too high.
  // A count can be a token or two over.
  const maximum = listed && longest <= listed * 1.01 ? listed : undefined;
  return { model, maximum, proven: highest(answered.map(({ limit, output }) => limit ?? output)) };
}

/** The lowest among the models of `sharing`, which one limit has to suit. `calls` show what each has done. */
export function ceilingOf(sharing: CallRecord[], calls: CallRecord[]): Ceiling {
  const byModel = groupBy([...sharing, ...calls], ({ model }) => model);
  const models = [...new Set(sharing.map(({ model }) => model))];
  const all = models.map((model) => ceilingOfModel(model, byModel.get(model) ?? []));
  const known = all.filter(({ maximum }) => maximum);
  return bestOf(known.length > 0 ? known : all, (one) => -(one.maximum ?? one.proven)) ?? { model: null, proven: 0 };
}

/** Most providers turn down a call whose prompt and limit together pass the window. One that is past it already is not such a call. */
export function besidePrompts(ceiling: Ceiling, calls: CallRecord[], window: number, room: number): Ceiling {
  const left = window - highest(calls.map(({ input }) => input));
  return left >= room && left < (ceiling.maximum ?? 0) ? { ...ceiling, windowLeft: left } : ceiling;
}

/** Holds a suggestion to the model's maximum, and says what is known of that. */
export function within({ maximum, windowLeft, proven }: Ceiling, suggestion: LimitSuggestion): LimitSuggestion {
  const { limit, basis } = suggestion;
  if (windowLeft && limit > windowLeft) {
    const left = `The longest prompt leaves only ${formatNumber(windowLeft)} tokens of the context window, so shorten the input to go higher.`;
    return { limit: windowLeft, lowerBound: false, basis: `${basis} ${left}` };
  }
  if (maximum && limit >= maximum) {
    const most = `${formatNumber(maximum)} is the most that the model can write, so split what still does not fit.`;
    return { limit: maximum, lowerBound: false, basis: `${basis} ${most}` };
  }
  if (maximum || limit <= proven) return suggestion;
  const shown = proven > 0 ? `, and these calls only show that it takes ${formatNumber(proven)}` : "";
  const check = `Check the maximum output of your model first: a limit above it fails every call${shown}.`;
  return { ...suggestion, basis: `${basis} ${check}` };
}
