import { isOneOf } from "@/lib/base/values";
import type { FacetKey } from "./dimensions";
import { ATTRIBUTE_PREFIX, type TraceFilter } from "./filter";
import { FilterError } from "./filter-error";
import type { Project } from "./project";

export const MAX_OWN_DIMENSIONS = 5;

/** A kept attribute that counts go by. */
export interface OwnDimension {
  key: string;
  /** Part of the id of each series that has a value, so one that is added again shares none with its past. */
  addedMs: number;
  /** The start of the oldest trace that was found to have it, or else when it was added. */
  sinceMs: number;
  /** The stored counts have it from here on. Null while the stored traces are being derived again. */
  countedFromMs: number | null;
}

/** Such as `attr.flag`: its name in a filter, in the API, in `tallyEntries` and on a series. */
export type OwnName = `attr.${string}`;
export type OwnValues = { [name: OwnName]: string | null | undefined };

type HasDimensions = Pick<Project, "dimensions">;

export function isOwnName(name: unknown): name is OwnName {
  return typeof name === "string" && name.startsWith(ATTRIBUTE_PREFIX);
}

export function ownName(key: string): OwnName {
  return `${ATTRIBUTE_PREFIX}${key}`;
}

export function attributeKeyOf(name: OwnName): string {
  return name.slice(ATTRIBUTE_PREFIX.length);
}

export function ownNames({ dimensions }: HasDimensions): OwnName[] {
  return dimensions.map(({ key }) => ownName(key));
}

export function findOwnDimension({ dimensions }: HasDimensions, name: string): OwnDimension | undefined {
  return dimensions.find(({ key }) => ownName(key) === name);
}

export function isCatchingUp({ countedFromMs }: OwnDimension): boolean {
  return countedFromMs === null;
}

/** Those that every stored trace is counted by. */
export function caughtUpNames({ dimensions }: HasDimensions): OwnName[] {
  return ownNames({ dimensions: dimensions.filter((dimension) => !isCatchingUp(dimension)) });
}

export function notADimension(name: string): string {
  return `${name} is not a dimension of this project. Keep the attribute and make it one in Settings, under Content.`;
}

/** Those that a row has a column for. */
export function ownNamesIn(row: object): OwnName[] {
  return Object.keys(row).filter(isOwnName);
}

/** Takes one of the `builtIn` names or of the project's own. Otherwise throws a FilterError about `parameter`. */
export function dimensionNamed<Key extends FacetKey>(
  project: HasDimensions,
  name: string,
  builtIn: readonly Key[],
  parameter: string,
): Key | OwnName {
  const valid = [...builtIn, ...ownNames(project)];
  if (isOneOf(valid, name)) return name;
  const shown = name.slice(0, 250);
  throw new FilterError(
    parameter,
    isOwnName(name) ? notADimension(shown) : `"${shown}" is not a valid ${parameter}. Use one of: ${valid.join(", ")}.`,
  );
}

/** The values that a filter asks of a dimension. */
export function valuesIn(filter: TraceFilter, name: FacetKey | "user" | OwnName): string[] {
  if (!isOwnName(name)) return filter[name];
  return filter.attributes.find(([key]) => ownName(key) === name)?.[1] ?? [];
}

/** Parts of a filter, with attributes under their names as the other dimensions are. */
export type FilterChanges = Partial<TraceFilter> & { [name: OwnName]: string[] | undefined };

/** The filter with these parts in place of its own. No values take a dimension's filter away. */
export function withValues(filter: TraceFilter, changes: FilterChanges): TraceFilter {
  const changed: TraceFilter & FilterChanges = { ...filter, ...changes };
  for (const name of ownNamesIn(changes)) {
    const [key, values = []] = [attributeKeyOf(name), changes[name]];
    changed.attributes = changed.attributes.filter(([other]) => other !== key);
    if (values.length > 0) changed.attributes.push([key, values]);
    delete changed[name];
  }
  return changed;
}
