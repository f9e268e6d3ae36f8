import type { Sql } from "./connect";

/** How one column is sent: its value, the type of the array it travels in, and SQL (around `?`) to convert it on arrival. */
export type Column<Row> = readonly [type: string, value: (row: Row) => unknown, convert?: string];
export type Columns<Row> = Record<string, Column<Row>>;

export const FROM_HEX = "decode(?, 'hex')";
export const FROM_EPOCH_US = "'epoch'::timestamptz + ? * interval '1 microsecond'";
export const FROM_EPOCH_MS = "'epoch'::timestamptz + ? * interval '1 millisecond'";

/**
 * Runs a statement over many rows, sent as one array a column. `statement` gets the column list and a query
 * that yields the rows in order; it must add only constant text.
 */
export async function withRows<Row, Result extends object = never>(
  sql: Sql,
  columns: Columns<Row>,
  rows: readonly Row[],
  statement: (names: string, select: string) => string,
): Promise<Result[]> {
  if (rows.length === 0) return [];
  const specs = Object.entries(columns);
  const names = Object.keys(columns).join(", ");
  const values = specs.map(([name, [, , convert = "?"]]) => `${convert.replace("?", name)} as ${name}`);
  const arrays = specs.map(([, [type]], index) => `$${index + 1}::${type}[]`);
  const select = `select ${values.join(", ")} from unnest(${arrays.join(", ")}) as given (${names})`;
  const parameters = specs.map(([, [, value]]) => rows.map((row) => value(row) ?? null));
  return await sql.unsafe<Result[]>(statement(names, select), parameters as never[], { prepare: true });
}

export async function insertRows<Row>(
  sql: Sql,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
  suffix = "",
): Promise<void> {
  await withRows(sql, columns, rows, (names, select) => `insert into ${table} (${names}) ${select} ${suffix}`);
}
