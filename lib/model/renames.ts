// An operation that an upgrade renamed still answers to its former name, so stored filters and old links keep their
// calls. A name can then stand for more calls than bear it. Counts give those that do a value of their own.
import type { Series } from "./entries";

export interface Rename {
  former: string;
  current: string;
}

const ONLY = " (only)";

/** The filter value for the calls that bear a name, without those that were renamed from it. */
export function onlyName(name: string): string {
  return name + ONLY;
}

export function plainName(value: string): string {
  return value.endsWith(ONLY) ? value.slice(0, -ONLY.length) : value;
}

export type Named = Pick<Series, "operation"> & Partial<Pick<Series, "former_operation">>;

/** Whether any of some values of the filter `operation` finds a series, as stored or as counted. */
export function answersToAny(values: string[]): (series: Named) => boolean {
  const asFormer = new Set<string | null | undefined>(values);
  const asCurrent = new Set<string | null>(
    values.flatMap((value) => [value, plainName(value), onlyName(plainName(value))]),
  );
  return ({ operation, former_operation }) => asCurrent.has(operation) || asFormer.has(former_operation);
}
