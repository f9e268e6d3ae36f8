import type { EndingValues } from "@/lib/alerts/measurement";
import { canHideFrom } from "@/lib/alerts/totals";
import { fromKeys } from "@/lib/base/tables";
import { ENDING_KEYS, type EndingKey } from "@/lib/model/dimensions";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { valueLabel } from "@/lib/model/filter-terms";
import { seriesMatcher } from "@/lib/model/matcher";
import { reachedUser } from "@/lib/model/reached";
import { type CountUnit, unitOf } from "@/lib/model/units";
import { type PartlyKnown, partlyKnown, UNKNOWN_ENDINGS, UNKNOWN_OUTCOMES } from "@/lib/model/unknown";
import { drawnAs, outcomeBits, worstOutcome } from "@/lib/outcome/bits";
import { ENDING_INFO } from "@/lib/outcome/endings";
import { OUTCOME_INFO, type Outcome } from "@/lib/outcome/names";
import type { Counted } from "@/lib/stats/weights";
import { BAD_OUTCOMES, outcomesLabel } from "./outcomes";

export type EndingFilter = Pick<TraceFilter, EndingKey>;

/** The calls or runs that the overview is about, by how they ended. */
export interface Focus {
  /** As the reader gave it, which a narrowed or zoomed overview keeps. */
  picked: EndingFilter;
  /** The same, or all bad endings where the reader named no outcome, cause or error kind. */
  filter: EndingFilter;
  unit: CountUnit;
  label: string;
  matches(ending: EndingValues): boolean;
  /** It does not match, but might if its ending were known. */
  mayMatch(ending: EndingValues): boolean;
  /** What lists those whose ending is not known. */
  unknown: Partial<EndingFilter>;
  /** The one outcome that a matching call or run is drawn under. */
  outcomeOf(ending: EndingValues): Outcome;
  labelOf(drawn: Outcome): string;
}

function drawnCall(bits: number): Pick<Focus, "outcomeOf" | "labelOf"> {
  return {
    outcomeOf: ({ outcomes }) => drawnAs(worstOutcome(outcomes & bits || outcomes)),
    labelOf: (outcome) => OUTCOME_INFO[outcome].label,
  };
}

const DRAWN_RUN: Pick<Focus, "outcomeOf" | "labelOf"> = {
  outcomeOf: ({ ending }) => ENDING_INFO[ending ?? "unknown"].drawnAs,
  labelOf: (outcome) => Object.values(ENDING_INFO).find((info) => info.drawnAs === outcome)?.label ?? outcome,
};

/** `unit` says what is counted where the reader named no ending. */
export function focusOf(given: Partial<EndingFilter>, unit: CountUnit = unitOf(given)): Focus {
  const picked = fromKeys(ENDING_KEYS, (key) => given[key] ?? []) as EndingFilter;
  const { outcome, cause, error_kind, ending } = picked;
  const isNamed = [outcome, cause, error_kind].flat().length > 0;
  const filter: EndingFilter =
    unit === "run"
      ? { ...picked, ending: ending.length > 0 ? ending : [isNamed ? "any" : "bad"] }
      : { ...picked, outcome: isNamed ? outcome : BAD_OUTCOMES };
  const labels = ENDING_KEYS.map((key) =>
    key === "outcome"
      ? outcomesLabel(filter.outcome)
      : filter[key].map((value) => valueLabel({ key, value })).join(" or "),
  );
  const matches = seriesMatcher(filterWith(filter), ENDING_KEYS);
  const unknown = unit === "run" ? { ending: UNKNOWN_ENDINGS } : { outcome: UNKNOWN_OUTCOMES };
  const [canHide, isUnknown] = [canHideFrom(filterWith(filter)), seriesMatcher(filterWith(unknown), ENDING_KEYS)];
  return {
    picked,
    filter,
    unit,
    label: [...new Set(labels)].filter(Boolean).join(", "),
    matches,
    mayMatch: (ending) => canHide && isUnknown(ending) && !matches(ending),
    unknown,
    ...(unit === "run" ? DRAWN_RUN : drawnCall(outcomeBits(filter.outcome))),
  };
}

export function shareIn(focus: Focus, tallies: readonly (EndingValues & Counted)[]): PartlyKnown {
  return partlyKnown(tallies.filter(focus.matches), tallies.filter(focus.mayMatch), tallies);
}

/** The bad runs among those in focus, or those that calls in focus ended. Null where there can be none. */
export function reachedFocus({ picked, filter, unit }: Focus): Focus | null {
  const named = unit === "run" ? filter : picked;
  const reached = reachedUser(named);
  return reached && focusOf({ ...named, ...reached });
}
