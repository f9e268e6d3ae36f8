import { type KeysWhere, keysWhere, keysWith } from "@/lib/base/tables";
import { CAUSE_LABELS, ERROR_KIND_LABELS } from "@/lib/outcome/labels";
import { CAUSE_KEYS, ERROR_KINDS, MISHANDLING_MARKS, OUTCOME_INFO, OUTCOMES, type Outcome } from "@/lib/outcome/names";
import type { SpanDimension } from "@/lib/spans/dimension-keys";
import type { DerivedSpan, Impact, SpanDimensions } from "@/lib/spans/types";

export const IMPACTS = ["final", "repaired"] as const satisfies Impact[];
export const IMPACT_LABELS: Record<Impact, string> = { final: "Reached the user", repaired: "Repaired by a retry" };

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
  valueLabel?(value: string): string;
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

/**
 * Everything that can be filtered by, in the order of query strings. A key is also the name in the API, in the
 * export and, but for `outcome` and the callers, of a column of `series`. Add new records at the end.
 */
const TABLE = {
  outcome: {
    label: "Outcome",
    role: "ending",
    bySpan: true,
    values: OUTCOMES,
    valueLabel: (outcome: Outcome) => OUTCOME_INFO[outcome].label,
    bits: OUTCOMES,
  },
  cause: {
    label: "Cause",
    role: "ending",
    bySpan: true,
    read: (span) => span.cause,
    values: CAUSE_KEYS,
    valueLabel: (cause: keyof typeof CAUSE_LABELS) => CAUSE_LABELS[cause],
    bits: MISHANDLING_MARKS,
  },
  error_kind: {
    label: "Error kind",
    role: "ending",
    bySpan: true,
    read: (span) => span.outcome.error_kind,
    values: ERROR_KINDS,
    valueLabel: (kind: keyof typeof ERROR_KIND_LABELS) => ERROR_KIND_LABELS[kind],
  },
  impact: {
    label: "Impact",
    role: "ending",
    bySpan: true,
    read: (span) => span.impact,
    values: IMPACTS,
    valueLabel: (impact: Impact) => IMPACT_LABELS[impact],
    open: true,
  },
  model: {
    label: "Model",
    role: "origin",
    bySpan: true,
    read: (span) => span.model,
    freeText: true,
    open: true,
    groupsAlerts: true,
    suspect: { arrived: 8, wasThere: 1.5 },
  },
  provider: {
    label: "Provider",
    role: "origin",
    bySpan: true,
    read: (span) => span.provider,
    freeText: true,
    suspect: { arrived: 5, wasThere: 1 },
  },
  sender: { label: "Sender", role: "origin", bySpan: true, read: (span) => span.sender },
  service: {
    label: "Service",
    role: "origin",
    context: "service",
    freeText: true,
    groupsAlerts: true,
    suspect: { arrived: 0, wasThere: 2 },
  },
  environment: {
    label: "Environment",
    role: "origin",
    context: "environment",
    freeText: true,
    suspect: { arrived: 0, wasThere: 0.5 },
  },
  release: {
    label: "Release",
    role: "origin",
    context: "release",
    freeText: true,
    suspect: { arrived: 5.5, wasThere: 0 },
  },
  operation: {
    label: "Operation",
    role: "origin",
    context: "operation",
    freeText: true,
    open: true,
    groupsAlerts: true,
    suspect: { arrived: 0, wasThere: 3 },
  },
  prompt_version: {
    label: "Prompt version",
    role: "origin",
    context: "promptVersion",
    freeText: true,
    suspect: { arrived: 8, wasThere: 0 },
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
