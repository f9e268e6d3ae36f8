import { expect, test } from "vitest";
import { createTestDatabase } from "@/testing/database";
import { copyRows, withRows } from "./bulk";

const db = await createTestDatabase();

/** By a column's type: its type in Postgres, how to read it back, and values at its edges. */
const TYPES = {
  boolean: ["boolean", "?", [true, false]],
  smallint: ["smallint", "?", [0, -32_768, 32_767]],
  int: ["int", "?", [0, -1, 2 ** 31 - 1, -(2 ** 31)]],
  bigint: ["bigint", "?::float8", [0, -1, 2 ** 32, -(2 ** 32) - 1, 2 ** 53 - 1]],
  real: ["real", "?", [0, 1.5, -0.25]],
  float8: ["float8", "?", [0.1, -1e300]],
  uuid: ["uuid", "replace(?::text, '-', '')", ["0123456789abcdef0123456789abcdef"]],
  hex: ["bytea", "encode(?, 'hex')", ["", "00ff19a0"]],
  text: ["text", "?", ["", "plain", "naïve", 'a "b", {c}\\', "NULL", "😀".repeat(30), "é".repeat(150_000)]],
  jsonb: ["jsonb", "?::text", ['{"a": "é"}']],
  epoch_ms: ["timestamptz", "(extract(epoch from ?) * 1000)::float8", [0, 1_798_000_000_123]],
  epoch_us: ["timestamptz", "(extract(epoch from ?) * 1000000)::float8", [1, 1_798_000_000_123_456]],
};
const names = Object.keys(TYPES);
const each = (describe) => names.map((name) => describe(`a_${name}`, ...TYPES[name])).join(", ");
const columns = {
  place: ["int", (row) => row.place],
  ...Object.fromEntries(names.map((name) => [`a_${name}`, [name, (row) => row[`a_${name}`]]])),
};
const rows = Array.from({ length: 60 }, (_, place) => ({
  place,
  ...Object.fromEntries(
    names.map((name) => {
      const values = [...TYPES[name][2], null];
      return [`a_${name}`, values[place % values.length]];
    }),
  ),
}));

function storedBy(write) {
  return db.writer.begin(async (sql) => {
    await sql.unsafe(`create temp table sample (place int, ${each((name, type) => `${name} ${type}`)}) on commit drop`);
    await write(sql);
    const values = each((name, _, read) => `${read.replace("?", name)} as ${name}`);
    return [...(await sql.unsafe(`select place, ${values} from sample order by place`))];
  });
}

test("every type comes back as it was copied", async () => {
  expect(await storedBy((sql) => copyRows(sql, "sample", columns, rows))).toEqual(rows);
});

test("every type comes back as it was given to a statement", async () => {
  const insert = (list, select) => `insert into sample (${list}) ${select}`;
  expect(await storedBy((sql) => withRows(sql, columns, rows, insert))).toEqual(rows);
});

test.each([
  ["a_smallint", 32_768],
  ["a_int", 2 ** 31],
  ["a_int", Number.NaN],
  ["a_bigint", 2 ** 63],
])("%s refuses %d, and does not wrap it", async (name, value) => {
  await expect(storedBy((sql) => copyRows(sql, "sample", columns, [{ [name]: value }]))).rejects.toThrow(RangeError);
});
