import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { COLUMN_TYPES, type ColumnType, writeWord } from "./column-types";
import type { Sql } from "./connect";

/** A column's type and value. The third part is SQL, around `?`, for a conversion of its own in `withRows`. */
export type Column<Row> = readonly [type: keyof typeof COLUMN_TYPES, value: (row: Row) => unknown, convert?: string];
export type Columns<Row> = Record<string, Column<Row>>;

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
    const { carrier, convert = ownConvert ?? "?" }: ColumnType = COLUMN_TYPES[type];
    values.push(`${convert.replace("?", name)} as ${name}`);
    // Only text needs the driver's quoting, which is slow.
    const quoted = carrier === "text";
    parameters.push(quoted ? rows.map((row) => value(row) ?? null) : `{${rows.map((row) => value(row) ?? "null")}}`);
    arrays.push(`$${parameters.length}${quoted ? "" : "::text"}::${carrier}[]`);
  }
  const select = `select ${values.join(", ")} from unnest(${arrays.join(", ")}) as given (${names})`;
  return await sql.unsafe<Result[]>(statement(names, select), parameters as never[], { prepare: true });
}

// The signature, no flags and no extension.
const COPY_HEADER = Buffer.from("PGCOPY\n\xff\r\n\0\0\0\0\0\0\0\0\0", "latin1");
const COPY_TRAILER = Buffer.from([0xff, 0xff]);
const COPY_CHUNK_BYTES = 128 * 1024;
const ROWS_AT_ONCE = 512;

/** The header and the trailer share a chunk with rows, since each chunk is a write to the socket. */
function encodeRows<Row>(columns: Columns<Row>, rows: readonly Row[], isFirst: boolean, isLast: boolean): Buffer[] {
  const chunks: Buffer[] = [];
  const fields = Object.values(columns).map(([type, value]) => ({ value, ...(COLUMN_TYPES[type] as ColumnType) }));
  let buffer = Buffer.allocUnsafe(COPY_CHUNK_BYTES);
  let at = isFirst ? COPY_HEADER.copy(buffer) : 0;
  for (const row of rows) {
    at = buffer.writeInt16BE(fields.length, at);
    for (const { value, size, write } of fields) {
      const held = (value(row) ?? null) as never;
      // The field's length goes before it, and the next row's field count or the trailer follows.
      const needed = 6 + (held === null ? 0 : typeof size === "number" ? size : size(held));
      if (at + needed > buffer.length) {
        chunks.push(buffer.subarray(0, at));
        [buffer, at] = [Buffer.allocUnsafe(Math.max(needed, COPY_CHUNK_BYTES)), 0];
      }
      const end = held === null ? at + 4 : write(buffer, held, at + 4);
      writeWord(buffer, held === null ? -1 : end - at - 4, at);
      at = end;
    }
  }
  if (isLast) at += COPY_TRAILER.copy(buffer, at);
  return [...chunks, buffer.subarray(0, at)];
}

/** The loop over fields is slower inside a generator, so it stands apart. */
function* binaryCopyOf<Row>(columns: Columns<Row>, rows: readonly Row[]): Generator<Buffer> {
  for (let from = 0; from < rows.length; from += ROWS_AT_ONCE) {
    const to = from + ROWS_AT_ONCE;
    yield* encodeRows(columns, rows.slice(from, to), from === 0, to >= rows.length);
  }
}

/** The cheapest way in, for both sides. Needs a transaction, and each type must be exactly its column's. */
export async function copyRows<Row>(
  sql: Sql,
  table: string,
  columns: Columns<Row>,
  rows: readonly Row[],
): Promise<void> {
  if (rows.length === 0) return;
  const copy = await sql`copy ${sql(table)} (${sql(Object.keys(columns))}) from stdin (format binary)`.writable();
  await pipeline(Readable.from(binaryCopyOf(columns, rows)), copy);
}
