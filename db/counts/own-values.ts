// A filter on an attribute finds what the entries hold. Series give the same answer sooner, as long as they have every value.

import { NO_VALUE, type TraceFilter } from "@/lib/model/filter";
import { attributeKeyOf, findOwnDimension, isCatchingUp, type OwnName, ownName } from "@/lib/model/own-dimensions";
import type { Project } from "@/lib/model/project";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";
import type { Fragment } from "./selection";

/** On `series`, as in the index `series_own_overflowed`. */
export const HAS_OWN_OVERFLOW = `own @? '$.* ? (@ == "${OVERFLOW_VALUE}")'`;

/** Of the `series s` that pass `inUse`. */
export async function hasOverflowed({ db }: QueryScope, name: OwnName, inUse: Fragment): Promise<boolean> {
  const sql = db.reader;
  const found = await sql`
    select from series s
    where ${inUse} and ${sql.unsafe(HAS_OWN_OVERFLOW)} and own ->> ${name}::text = ${OVERFLOW_VALUE} limit 1`;
  return found.count > 0;
}

/** On `entries e`. Once a dimension has overflowed, the values that no series has are `(other)`. Boxed, since awaiting SQL runs it. */
export async function valueOfEntry(scope: QueryScope, name: OwnName, inUse: Fragment): Promise<{ value: Fragment }> {
  const sql = scope.db.reader;
  const value = sql`(e.kept ->> ${attributeKeyOf(name)}::text)`;
  if (!(await hasOverflowed(scope, name, inUse))) return { value };
  const rows = await sql<{ value: string }[]>`
    select distinct own ->> ${name}::text as value from series s where ${inUse} and own ? ${name}::text`;
  const named = rows.map((row) => row.value);
  return { value: sql`(case when ${value} <> all(${named}::text[]) then ${OVERFLOW_VALUE} else ${value} end)` };
}

/** On `entries e`: its kept attributes that are dimensions, also where series have `(other)` or nothing yet. */
export function keptDimensions(sql: Sql, { dimensions }: Project): Fragment {
  const pairs = dimensions.map(({ key }) => sql`jsonb_build_object(${key}::text, e.kept -> ${key}::text)`);
  return pairs.length > 0 ? pairs.reduce((all, next) => sql`${all} || ${next}`) : sql`null::jsonb`;
}

export interface AttributeFilters {
  /** Those that series answer. */
  counted: [OwnName, string[]][];
  /** On `series s`, one for each of those. */
  onSeries: Fragment[];
  /** On `entries e`, for the rest. Each list holds the ways to pass one filter. */
  onEntries: Fragment[][];
}

export async function attributeFilters(
  scope: QueryScope,
  { attributes }: TraceFilter,
  inUse: Fragment,
): Promise<AttributeFilters> {
  const sql = scope.db.reader;
  const filters: AttributeFilters = { counted: [], onSeries: [], onEntries: [] };
  for (const [key, values] of attributes) {
    const name = ownName(key);
    const dimension = findOwnDimension(scope.project, name);
    if (dimension && !isCatchingUp(dimension) && !(await hasOverflowed(scope, name, inUse))) {
      filters.counted.push([name, values]);
      filters.onSeries.push(sql`coalesce(s.own ->> ${name}::text, ${NO_VALUE}) = any(${values}::text[])`);
      continue;
    }
    const ways = values.map((value) => sql`e.kept @> jsonb_build_object(${key}::text, ${value}::text)`);
    if (values.includes(NO_VALUE)) ways.push(sql`e.kept ->> ${key}::text is null`);
    if (values.includes(OVERFLOW_VALUE))
      ways.push(sql`${(await valueOfEntry(scope, name, inUse)).value} = ${OVERFLOW_VALUE}`);
    filters.onEntries.push(ways);
  }
  return filters;
}
