import { leadWith } from "@/lib/base/tables";
import { FREE_TEXT_KEYS, type FreeTextKey } from "./dimensions";
import type { Series } from "./entries";

/** What a value is filed under once its dimension has too many. */
export const OVERFLOW_VALUE = "(other)";

export const MAX_NEW_VALUES_PER_DIMENSION = 1000;
const MAX_NEW_VALUES_PER_PROJECT = 50_000;

type LimitedDimension = FreeTextKey | "trace_name" | "unknown_finish";
/** The service comes first, since the others' allowances go by it. */
export const LIMITED_DIMENSIONS: LimitedDimension[] = leadWith<LimitedDimension>(
  ["service"],
  [...FREE_TEXT_KEYS, "trace_name", "unknown_finish"],
);

export interface KnownValue {
  service: string | null;
  dimension: LimitedDimension;
  value: string;
}

/**
 * One day's allowance of new values in a project. Each service has its own, so that one which puts an id in
 * every span name neither floods the counts nor crowds out the others.
 */
export class ValueLimit {
  private readonly dimensions = new Map<string, { values: Set<string>; added: number }>();
  private added = 0;

  constructor(known: KnownValue[]) {
    for (const { service, dimension, value } of known) this.stateOf(service, dimension).values.add(value);
  }

  apply(series: Series): Series {
    const limited = { ...series };
    for (const dimension of LIMITED_DIMENSIONS) {
      const value = series[dimension];
      if (value !== null && !this.admits(limited.service, dimension, value)) limited[dimension] = OVERFLOW_VALUE;
    }
    return limited;
  }

  private admits(service: string | null, dimension: LimitedDimension, value: string): boolean {
    const state = this.stateOf(service, dimension);
    if (state.values.has(value)) return true;
    if (state.added >= MAX_NEW_VALUES_PER_DIMENSION || this.added >= MAX_NEW_VALUES_PER_PROJECT) return false;
    state.values.add(value);
    state.added++;
    this.added++;
    return true;
  }

  private stateOf(service: string | null, dimension: LimitedDimension): { values: Set<string>; added: number } {
    const key = dimension === "service" ? dimension : `${dimension} ${service}`;
    const state = this.dimensions.get(key) ?? { values: new Set<string>(), added: 0 };
    this.dimensions.set(key, state);
    return state;
  }
}
