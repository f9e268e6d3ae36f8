export interface Carrier {
  /** The element type of the array that carries the values in a statement. */
  element: string;
  /** SQL, around `?`, that turns a carried value into the column's type. */
  convert?: string;
}

/** Named for the value that JavaScript holds: `hex` goes to a bytea, and the two `epoch` types to a timestamptz. */
export const CARRIERS = {
  boolean: { element: "boolean" },
  smallint: { element: "smallint" },
  int: { element: "int" },
  bigint: { element: "bigint" },
  real: { element: "real" },
  float8: { element: "float8" },
  uuid: { element: "uuid" },
  hex: { element: "text", convert: "decode(?, 'hex')" },
  text: { element: "text" },
  jsonb: { element: "text", convert: "?::jsonb" },
  epoch_us: { element: "bigint", convert: "'epoch'::timestamptz + ? * interval '1 microsecond'" },
  epoch_ms: { element: "bigint", convert: "'epoch'::timestamptz + ? * interval '1 millisecond'" },
} satisfies Record<string, Carrier>;

/** A column's type and value. The third part is SQL, around `?`, for a conversion of its own in `withRows`. */
export type Column<Row> = readonly [type: keyof typeof CARRIERS, value: (row: Row) => unknown, convert?: string];
export type Columns<Row> = Record<string, Column<Row>>;
