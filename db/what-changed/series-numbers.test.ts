import { expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { SeriesTable } from "@/lib/model/series-table";
import { outcomeBits } from "@/lib/outcome/bits";
import { SeriesNumbers } from "./series-numbers";

const SERIES = {
  1: { operation: "chat", outcomes: outcomeBits(["ok"]), cause: null },
  2: { operation: "chat", outcomes: outcomeBits(["failed"]), cause: "rate_limit" },
  3: { operation: "export", outcomes: outcomeBits(["failed"]), cause: "timeout", weight: 10 },
};

function tableOf(...ids: number[]): SeriesTable {
  const table = new SeriesTable();
  for (const id of ids) table.add({ id, kind: "call", ending: null, ...SERIES[id] });
  return table;
}

function renumbered(numbers: SeriesNumbers, table: SeriesTable, ...positions: number[]): number[] {
  const rows = Int32Array.from(positions);
  numbers.renumber(table, rows);
  return [...rows];
}

test("a series keeps its number when the table is read anew in another order", () => {
  const numbers = new SeriesNumbers(parseFilter("cause=rate_limit"), [], (name) => name);
  expect(renumbered(numbers, tableOf(1, 2, 3), 1, 0, 1)).toEqual([0, 1, 0]);
  expect(numbers.numberOf("3")).toBeUndefined();
  expect(renumbered(numbers, tableOf(3, 1, 2), 0, 1, 2)).toEqual([2, 1, 0]);
  expect(["1", "2", "3", "4"].map((id) => numbers.numberOf(id))).toEqual([1, 0, 2, undefined]);
  expect(numbers.ids).toEqual(["2", "1", "3"]);
  expect(numbers.cells.map(({ dimensions }) => dimensions.operation)).toEqual(["chat", "chat", "export"]);
  expect(numbers.endings.map(({ matches, weight }) => [matches, weight])).toEqual([
    [true, 1],
    [false, 1],
    [false, 10],
  ]);
});
