import { finished } from "node:stream/promises";
import { binaryCopyOf } from "./binary-copy";
import { CARRIERS, type Carrier, type Columns } from "./column-types";
import type { Sql } from "./connect";

export type { Column, Columns } from "./column-types";

/**
 * Runs a statement over many rows, sent as one array a column. `statement` gets the column list and a query
 * that yields the rows in order; it must add only constant text. Its own parameters are `$1` and on.
 */
export async function withRows<Row, Result extends object = never>(
  sql: Sql,
  columns: Columns<Row>,
  rows: readonly Row[],
  statement: (names: string, select: string) => string,
  own: string[] = [],
): Promise<Result[]> {
  if (rows.length === 0) return [];
  const names = Object.keys(columns).join(", ");
  const [values, arrays, parameters]: [string[], string[], unknown[]] = [[], [], [...own]];
  for (const [name, [type, value, ownConvert]] of Object.entries(columns)) {
    const { element, convert = ownConvert ?? "?" }: Carrier = CARRIERS[type];
    values.push(`${convert.replace("?", name)} as ${name}`);
    // Only text needs the driver's quoting, which is slow.
    const quoted = element === "text";
    parameters.push(quoted ? rows.map((row) => value(row) ?? null) : `{${rows.map((row) => value(row) ?? "null")}}`);
    arrays.push(`$${parameters.length}${quoted ? "" : "::text"}::${element}[]`);
  }
  const select = `select ${values.join(", ")} from unnest(${arrays.join(", ")}) as given (${names})`;
  return await sql.unsafe<Result[]>(statement(names, select), parameters as never[], { prepare: true });
}

/** The cheapest way in, for both sides. Needs a transaction, and each type must be exactly its column's. */
export async function copyRows<Row>(
  sql: Sql,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
): Promise<void> {
  if (rows.length === 0) return;
  const chunks = binaryCopyOf(Object.values(columns), rows);
  const copy = await sql`copy ${sql(table)} (${sql(Object.keys(columns))}) from stdin (format binary)`.writable();
  for (const chunk of chunks) copy.write(chunk);
  await finished(copy.end());
}
