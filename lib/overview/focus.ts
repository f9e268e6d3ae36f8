import type { EndingValues } from "@/lib/alerts/measurement";
import { fromKeys } from "@/lib/base/tables";
import { ENDING_KEYS, type EndingKey } from "@/lib/model/dimensions";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { valueLabel } from "@/lib/model/filter-terms";
import { seriesMatcher } from "@/lib/model/matcher";
import { drawnAs, outcomeBits, worstOutcome } from "@/lib/outcome/bits";
import type { Outcome } from "@/lib/outcome/names";
import { BAD_ENDINGS, outcomesLabel } from "./outcomes";

export type EndingFilter = Pick<TraceFilter, EndingKey>;

/** The calls that the overview is about, by how they ended. */
export interface Focus {
  /** As the reader gave it, which a narrowed or zoomed overview keeps. */
  picked: EndingFilter;
  /** The same, or all bad endings where the reader named no outcome, cause or error kind. */
  filter: EndingFilter;
  label: string;
  matches(ending: EndingValues): boolean;
  /** The one outcome that a matching call is drawn under. */
  outcomeOf(ending: EndingValues): Outcome;
}

export function focusOf(given: Partial<EndingFilter>): Focus {
  const picked = fromKeys(ENDING_KEYS, (key) => given[key] ?? []) as EndingFilter;
  const { outcome, cause, error_kind } = picked;
  const filter = [outcome, cause, error_kind].flat().length > 0 ? picked : { ...picked, outcome: BAD_ENDINGS };
  const labels = ENDING_KEYS.map((key) =>
    key === "outcome"
      ? outcomesLabel(filter.outcome)
      : filter[key].map((value) => valueLabel({ key, value })).join(" or "),
  );
  const bits = outcomeBits(filter.outcome);
  return {
    picked,
    filter,
    label: [...new Set(labels)].filter(Boolean).join(", "),
    matches: seriesMatcher(filterWith(filter), ENDING_KEYS),
    outcomeOf: ({ outcomes }) => drawnAs(worstOutcome(outcomes & bits || outcomes)),
  };
}
