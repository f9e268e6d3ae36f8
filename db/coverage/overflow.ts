import { FREE_TEXT_KEYS, type FreeTextKey } from "@/lib/model/dimensions";
import { filterWith, type TraceFilter } from "@/lib/model/filter";
import { OVERFLOW_COLUMNS, type Overflow, type Overflowed, overflowsOf, withOverflow } from "@/lib/model/overflow";
import { OVERFLOW_VALUE } from "@/lib/model/value-limit";
import type { Database } from "../core/connect";
import type { QueryScope } from "../core/scope";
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

/** For each field that has any, its entries under `(other)` that the filter matches or may have missed. */
async function tallyOverflow(scope: QueryScope, filter: TraceFilter): Promise<[FreeTextKey, Overflowed[]][]> {
  const fields = await fieldsEverOverflowed(scope);
  const found: [FreeTextKey, Overflowed[]][] = [];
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
  return found;
}

export async function listOverflows(scope: QueryScope, filter: TraceFilter = filterWith()): Promise<Overflow[]> {
  return overflowsOf(await tallyOverflow(scope, filter));
}

/** Of the last day's runs. An entry is there once for each of its fields that overflowed. */
export async function recentlyOverflowed(scope: QueryScope): Promise<Overflowed[]> {
  return (await tallyOverflow(scope, filterWith({ show: "runs" }))).flatMap(([, rows]) => rows);
}

/** The projects that may have had an overflow in the last day. */
export async function listOverflowedProjects({ reader: sql }: Database): Promise<number[]> {
  const rows = await sql<{ id: number }[]>`
    select distinct project_id as id from series where ${sql.unsafe(HAS_OVERFLOW)} and last_used >= current_date - 4`;
  return rows.map(({ id }) => id);
}
