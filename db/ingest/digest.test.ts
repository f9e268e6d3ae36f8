import { expect, test } from "vitest";
import { digestOf } from "./digest";

const digest = (row) => digestOf(row, [(values) => values[0], (values) => values[1], (values) => values[2]]);

test("rows that differ in any value, or only in its column, have different digests", () => {
  const values = [
    null,
    "",
    "a",
    "ab",
    "b",
    "1",
    0.5,
    2 ** 53 - 1,
    2 ** 53 - 2,
    ...Array.from({ length: 30 }, (_, n) => n - 3),
  ];
  const rows = values.flatMap((a) => values.flatMap((b) => values.map((c) => [a, b, c])));
  const digests = rows.map(digest);
  expect(new Set(digests).size).toBe(rows.length);
  expect(digests.every(Number.isSafeInteger)).toBe(true);
});

test("values that are stored alike have the same digest", () => {
  expect(digest([undefined, -0, "a"])).toBe(digest([null, 0, "a"]));
});
