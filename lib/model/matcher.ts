import { isOneOf } from "@/lib/base/values";
import { outcomeBits, outcomesOf } from "@/lib/outcome/bits";
import { DIMENSIONS, type DimensionColumn, type FacetKey } from "./dimensions";
import type { Series } from "./entries";
import { NO_VALUE, type TraceFilter } from "./filter";
import type { OwnName, OwnValues } from "./own-dimensions";
import { answersToAny, type Named } from "./renames";

/** What a filter by these keys looks at. */
export type ValuesFor<Key extends FacetKey> = Pick<Series, Exclude<Key, "outcome"> | "outcomes"> &
  ("operation" extends Key ? Pick<Named, "former_operation"> : unknown);

/** One filter, for the SQL and the matcher alike. A series passes with one of the bits, or one of the values. */
interface SeriesTest {
  bits: number;
  column: DimensionColumn | null;
  values: string[];
}

/** `ending` is always in use. With it a filter is about runs, and without it about spans, whose series have none. */
export function keysInUse<Key extends FacetKey>(filter: TraceFilter, keys: readonly Key[]): Key[] {
  return keys.filter((key) => filter[key].length > 0 || key === "ending");
}

export function seriesTest(filter: TraceFilter, key: FacetKey): SeriesTest {
  const { sets, bits } = DIMENSIONS[key];
  const values = filter[key].length > 0 ? filter[key].flatMap((value) => sets?.[value] ?? value) : [NO_VALUE];
  const asBits = bits?.filter((outcome) => values.includes(outcome)) ?? [];
  return { bits: outcomeBits(asBits), column: key === "outcome" ? null : key, values };
}

function inMemory({ bits, column, values }: SeriesTest): (series: ValuesFor<FacetKey>) => boolean {
  const wanted = new Set<string | null | undefined>(values);
  if (column === null) return ({ outcomes }) => (outcomes & bits) !== 0;
  if (column !== "operation")
    return (series) => (series.outcomes & bits) !== 0 || wanted.has(series[column] ?? NO_VALUE);
  const answers = answersToAny(values);
  return (series) => (series.operation === null && wanted.has(NO_VALUE)) || answers(series);
}

/** Applies the filters with these keys in memory, as the database would. */
export function seriesMatcher<Key extends FacetKey>(
  filter: TraceFilter,
  keys: readonly Key[],
): (series: ValuesFor<Key>) => boolean {
  const tests = keysInUse(filter, keys).map((key) => inMemory(seriesTest(filter, key)));
  return (series) => {
    for (const passes of tests) if (!passes(series as ValuesFor<FacetKey>)) return false;
    return true;
  };
}

export function ownMatcher(name: OwnName, values: string[]): (series: OwnValues) => boolean {
  const wanted = new Set(values);
  return (series) => wanted.has(series[name] ?? NO_VALUE);
}

/** Each value of a filter that would find this series. `(none)` is not among them. */
export function valuesFinding(series: ValuesFor<FacetKey>, key: FacetKey): string[] {
  const { bits, sets = {} } = DIMENSIONS[key];
  const asBits = bits ? outcomesOf(series.outcomes).filter((outcome) => isOneOf(bits, outcome)) : [];
  const value = key === "outcome" ? null : series[key];
  if (value === null) return asBits;
  return [
    value,
    ...Object.keys(sets).filter((name) => sets[name]?.includes(value)),
    ...asBits.filter((name) => name !== value),
  ];
}
