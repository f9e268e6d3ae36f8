import { fromKeys, type KeysWhere, keysWhere, keysWith } from "@/lib/base/tables";
import { BAD_ENDINGS, ENDING_INFO, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { CAUSE_LABELS } from "@/lib/outcome/labels";
import { CAUSE_KEYS, CAUSE_MARKS, ERROR_KINDS, OUTCOME_INFO, OUTCOMES, type Outcome } from "@/lib/outcome/names";
import type { SpanDimension } from "@/lib/spans/dimension-keys";
import type { DerivedSpan, Impact, SpanDimensions } from "@/lib/spans/types";

export const IMPACTS = ["final", "repaired"] as const satisfies Impact[];
export const IMPACT_LABELS: Record<Impact, string> = { final: "Not retried", repaired: "Repaired by a retry" };

/** The impact of one call. Its trace shows what counts cannot: that a retry followed, and repaired nothing. */
export function impactLabelOf({ impact, retriedBy }: DerivedSpan): string | undefined {
  return impact === "final" && retriedBy ? "Retried, but not repaired" : impact && IMPACT_LABELS[impact];
}

interface Dimension {
  label: string;
  /** An `ending` never narrows the denominator of a rate. A `caller` has too many values to count by. */
  role: "ending" | "origin" | "caller";
  /** A filter by it is about one span, so the time range applies to that span and not to its trace. */
  bySpan?: true;
  /** Its name among the values that a span inherits from its ancestors and its resource. */
  context?: SpanDimension;
  /** Gives the value, where it is not inherited. */
  read?: (span: DerivedSpan) => string | null | undefined;
  /** Every value that it can have, in the order listed. Otherwise it takes any text. */
  values?: readonly string[];
  labels?: Record<string, string>;
  /** Those of the values that stand for several others. */
  sets?: Record<string, readonly string[]>;
  /** Values that are stored as bits of a series' `outcomes`. */
  bits?: readonly Outcome[];
  /** Senders choose the values, so their number is limited and erasing text covers them. */
  freeText?: true;
  /** Its facet starts open. */
  open?: true;
  /** An alert rule can be grouped by it. */
  groupsAlerts?: true;
  /** "What changed" suspects it, with these head starts for a value that came with the rise and one that did not. */
  suspect?: { arrived: number; wasThere: number };
}

const ENDING = { role: "ending", bySpan: true } as const;
const NAME = { role: "origin", freeText: true } as const;
const OUTCOME_LABELS = fromKeys(OUTCOMES, (outcome) => OUTCOME_INFO[outcome].label);

/**
 * Everything that can be filtered by, in the order of query strings. A key is also the name in the API, in the
 * export and, but for `outcome` and the callers, of a column of `series`. Add new records at the end.
 */
const TABLE = {
  outcome: { ...ENDING, label: "Outcome", values: OUTCOMES, labels: OUTCOME_LABELS, bits: OUTCOMES },
  cause: {
    ...ENDING,
    label: "Fix",
    read: (span) => span.cause,
    values: CAUSE_KEYS,
    labels: CAUSE_LABELS,
    bits: CAUSE_MARKS,
  },
  error_kind: {
    ...ENDING,
    label: "Error kind",
    read: (span) => span.outcome.error_kind,
    values: ERROR_KINDS,
    labels: CAUSE_LABELS,
  },
  impact: {
    ...ENDING,
    label: "Impact",
    read: (span) => span.impact,
    values: IMPACTS,
    labels: IMPACT_LABELS,
    open: true,
  },
  model: {
    ...NAME,
    label: "Model",
    bySpan: true,
    read: (span) => span.model,
    open: true,
    groupsAlerts: true,
    suspect: { arrived: 8, wasThere: 1.5 },
  },
  provider: {
    ...NAME,
    label: "Provider",
    bySpan: true,
    read: (span) => span.provider,
    suspect: { arrived: 5, wasThere: 1 },
  },
  sender: { label: "Sender", role: "origin", bySpan: true, read: (span) => span.sender },
  service: { ...NAME, label: "Service", context: "service", groupsAlerts: true, suspect: { arrived: 0, wasThere: 2 } },
  environment: { ...NAME, label: "Environment", context: "environment", suspect: { arrived: 0, wasThere: 0.5 } },
  release: { ...NAME, label: "Release", context: "release", suspect: { arrived: 5.5, wasThere: 0 } },
  operation: {
    ...NAME,
    label: "Operation",
    context: "operation",
    open: true,
    groupsAlerts: true,
    suspect: { arrived: 0, wasThere: 3 },
  },
  prompt_version: { ...NAME, label: "Prompt version", context: "promptVersion", suspect: { arrived: 8, wasThere: 0 } },
  ending: {
    ...ENDING,
    label: "Ending",
    // Only a run's own series has one.
    read: (): RunEnding | null => null,
    values: ["any", "bad", ...RUN_ENDINGS],
    sets: { any: RUN_ENDINGS, bad: BAD_ENDINGS },
    labels: { any: "Any ending", bad: "Ended badly", ...fromKeys(RUN_ENDINGS, (ending) => ENDING_INFO[ending].label) },
    open: true,
  },
  session: { label: "Session", role: "caller", context: "session" },
  user: { label: "User", role: "caller", context: "user" },
} as const satisfies Record<string, Dimension>;

type Table = typeof TABLE;
export type FilterKey = keyof Table;
export const DIMENSIONS: Record<FilterKey, Dimension> = TABLE;
export const FILTER_KEYS = Object.keys(TABLE) as readonly FilterKey[];

export type EndingKey = KeysWhere<Table, { role: "ending" }>;
export const ENDING_KEYS: readonly EndingKey[] = keysWhere(TABLE, { role: "ending" });

export type OriginKey = KeysWhere<Table, { role: "origin" }>;
export const ORIGIN_KEYS: readonly OriginKey[] = keysWhere(TABLE, { role: "origin" });

export type ContextKey = KeysWhere<Table, { context: string }>;
export const CONTEXT_KEYS: readonly ContextKey[] = keysWith(TABLE, "context");

export type FreeTextKey = KeysWhere<Table, { freeText: true }>;
export const FREE_TEXT_KEYS: readonly FreeTextKey[] = keysWith(TABLE, "freeText");

export type AlertGroupKey = KeysWhere<Table, { groupsAlerts: true }>;
export const ALERT_GROUP_KEYS: readonly AlertGroupKey[] = keysWith(TABLE, "groupsAlerts");

export type SuspectKey = KeysWhere<Table, { suspect: object }>;
export const SUSPECT_KEYS: readonly SuspectKey[] = keysWith(TABLE, "suspect");

/** Those that series are told apart by, so that their values can be listed with counts. */
export type FacetKey = EndingKey | OriginKey;
export const FACET_KEYS: readonly FacetKey[] = [...ENDING_KEYS, ...ORIGIN_KEYS];

export const SPAN_KEYS: readonly FacetKey[] = keysWith(TABLE, "bySpan");

export type DimensionColumn = Exclude<FacetKey, "outcome">;
export const DIMENSION_COLUMNS: readonly DimensionColumn[] = FACET_KEYS.filter((key) => key !== "outcome");

export type FilterValues = {
  [Key in FilterKey]: Table[Key] extends { values: readonly (infer Value)[] } ? Value[] : string[];
};
export type DimensionValues = {
  [Key in DimensionColumn]:
    | (Table[Key] extends { read: (span: never) => infer Value } ? NonNullable<Value> : string)
    | null;
};

export function contextValue(context: SpanDimensions, key: ContextKey): string | undefined {
  return context[TABLE[key].context];
}

export function dimensionOf(span: DerivedSpan, key: FilterKey): string | null {
  const { context, read } = DIMENSIONS[key];
  return (context ? span.dimensions[context] : read?.(span)) ?? null;
}
