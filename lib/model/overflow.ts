import { groupBy } from "@/lib/base/group-by";
import { DIMENSIONS, FREE_TEXT_KEYS, type FreeTextKey } from "./dimensions";
import type { Series } from "./entries";
import type { TraceFilter } from "./filter";
import { attributeKeyOf, isOwnName, type OwnName } from "./own-dimensions";
import { isOtherTrace, OVERFLOW_VALUE } from "./value-limit";

export type OverflowColumn = OverflowField | "former_operation" | "kind" | "agent_only";
export const OVERFLOW_COLUMNS: readonly OverflowColumn[] = [
  ...FREE_TEXT_KEYS,
  "former_operation",
  "kind",
  "agent_only",
];

/** Entries that share these values, of which at least one is `(other)`. */
export type Overflowed = Pick<Series, OverflowColumn> & { count: number };

export type OverflowField = FreeTextKey | OwnName;

/** A field of one service that had more new values than a day allows. */
export interface Overflow {
  field: OverflowField;
  service: string | null;
  /** Calls, failed steps, and agents that had neither. */
  spans: number;
  /** Traces that have none of those. */
  otherTraces: number;
}

/** The overflows that matter most come first. */
export function overflowsOf(byField: [OverflowField, Overflowed[]][]): Overflow[] {
  const total = (own: Overflowed[]): number => own.reduce((sum, { count }) => sum + count, 0);
  return byField
    .flatMap(([field, rows]) =>
      [...groupBy(rows, ({ service }) => service)].map(([service, own]) => {
        const otherTraces = total(own.filter(isOtherTrace));
        return { field, service, spans: total(own) - otherTraces, otherTraces };
      }),
    )
    .sort((a, b) => b.spans - a.spans || b.otherTraces - a.otherTraces || `${a.service}`.localeCompare(`${b.service}`));
}

/** The fields that a filter names values of, where `(other)` may hide one of them. */
export function fieldsNamed(filter: TraceFilter, fields: readonly FreeTextKey[]): FreeTextKey[] {
  return fields.filter((field) => filter[field].length > 0 && !filter[field].includes(OVERFLOW_VALUE));
}

/** The filter, also finding what it may have missed. */
export function withOverflow(filter: TraceFilter, fields: readonly FreeTextKey[]): TraceFilter {
  const widened = { ...filter };
  for (const field of fieldsNamed(filter, fields)) widened[field] = [...filter[field], OVERFLOW_VALUE];
  return widened;
}

/** Such as "prompt versions". */
export function valuesNoun(field: OverflowField): string {
  if (isOwnName(field)) return `values of ${attributeKeyOf(field)}`;
  return `${DIMENSIONS[field].label.toLowerCase()}s`;
}
