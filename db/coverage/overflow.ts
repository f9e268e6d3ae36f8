import { isOneOf } from "@/lib/base/values";
import { FREE_TEXT_KEYS, type FreeTextKey } from "@/lib/model/dimensions";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import {
  fieldsNamed,
  OVERFLOW_COLUMNS,
  type Overflow,
  type Overflowed,
  type OverflowField,
  overflowsOf,
  withOverflow,
} from "@/lib/model/overflow";
import { type OwnName, ownNames, withValues } from "@/lib/model/own-dimensions";
import { resolveTime } from "@/lib/model/time-range";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { Database } from "../core/connect";
import type { QueryScope } from "../core/scope";
import { HAS_OWN_OVERFLOW, hasOverflowed } from "../counts/own-values";
import { seriesUsedSince } from "../counts/selection";
import { tallyEntries } from "../counts/tally";

/** As in the index `series_overflowed`, which makes asking free where nothing overflowed. */
const HAS_OVERFLOW = `(${FREE_TEXT_KEYS.map((field) => `${field} = '${OVERFLOW_VALUE}'`).join(" or ")})`;

async function fieldsEverOverflowed({ db, project }: QueryScope): Promise<FreeTextKey[]> {
  const sql = db.reader;
  const flags = FREE_TEXT_KEYS.map((field) => `bool_or(${field} = '${OVERFLOW_VALUE}') as ${field}`).join(", ");
  const [found] = await sql`
    select ${sql.unsafe(flags)} from series where project_id = ${project.id} and ${sql.unsafe(HAS_OVERFLOW)}`;
  return FREE_TEXT_KEYS.filter((field) => found?.[field]);
}

/** The project's own that may have overflowed since then. */
async function overflowedDimensions(scope: QueryScope, from: Date): Promise<OwnName[]> {
  const found: OwnName[] = [];
  for (const name of ownNames(scope.project))
    if (await hasOverflowed(scope, name, seriesUsedSince(scope, from))) found.push(name);
  return found;
}

/** For each field that has any, its entries under `(other)` that the filter matches or may have missed. */
async function tallyOverflow(scope: QueryScope, filter: TraceFilter): Promise<[OverflowField, Overflowed[]][]> {
  const fields = await fieldsEverOverflowed(scope);
  const found: [OverflowField, Overflowed[]][] = [];
  for (const field of fields) {
    const within = { ...withOverflow(filter, fields), [field]: [OVERFLOW_VALUE] };
    found.push([
      field,
      await tallyEntries(scope, within, {
        by: [...OVERFLOW_COLUMNS],
        unit: ["call", "step", "trace"],
        plainNames: true,
      }),
    ]);
  }
  for (const name of await overflowedDimensions(scope, resolveTime(filter.time, scope.now).from)) {
    const rows = await tallyEntries(scope, withValues(filter, { [name]: [] }), {
      by: [...OVERFLOW_COLUMNS, name],
      unit: ["call", "step", "trace"],
      plainNames: true,
      asFiled: true,
    });
    found.push([name, rows.filter((row) => row[name] === OVERFLOW_VALUE)]);
  }
  return found;
}

export async function listOverflows(scope: QueryScope, filter: TraceFilter = filterWith()): Promise<Overflow[]> {
  return overflowsOf(await tallyOverflow(scope, filter));
}

/** The fields under which the filter may miss entries, as they were filed as `(other)`. */
export async function overflowedTerms(scope: QueryScope, filter: TraceFilter): Promise<OverflowField[]> {
  const named = fieldsNamed(filter, FREE_TEXT_KEYS);
  const found = named.length > 0 ? await tallyOverflow(scope, filter) : [];
  return found.flatMap(([field, rows]) => (isOneOf(named, field) && rows.length > 0 ? field : []));
}

/** Of the last day's runs. An entry is there once for each of its fields that overflowed. */
export async function recentlyOverflowed(scope: QueryScope): Promise<Overflowed[]> {
  return (await tallyOverflow(scope, filterWith({ show: "runs" }))).flatMap(([, rows]) => rows);
}

/** The projects that may have had an overflow in the last day. */
export async function listOverflowedProjects({ reader: sql }: Database): Promise<number[]> {
  const rows = await sql<{ id: number }[]>`
    select distinct project_id as id from series where (${sql.unsafe(HAS_OVERFLOW)} or ${sql.unsafe(HAS_OWN_OVERFLOW)}) and last_used >= current_date - 4`;
  return rows.map(({ id }) => id);
}
