import fc from "fast-check";
import { expect, test } from "vitest";
import { SeriesIndex } from "./series-index";

test("finds the list of each id and no other, also where ids share their low bits", () => {
  const id = fc
    .tuple(fc.nat(2 ** 21 - 1), fc.constantFrom(0, 1, 2 ** 31, 2 ** 32 - 1))
    .map(([high, low]) => high * 2 ** 32 + low);
  fc.assert(
    fc.property(fc.uniqueArray(id, { maxLength: 60, size: "max" }), (ids) => {
      const lists = [0, 1, 2].map((list) => ids.filter((_, at) => at % 4 === list));
      const index = new SeriesIndex(lists);
      expect(ids.map((one) => index.positionOf(one))).toEqual(ids.map((_, at) => (at % 4 === 3 ? -1 : at % 4)));
    }),
    { seed: 1 },
  );
  expect(new SeriesIndex([]).positionOf(0)).toBe(-1);
});
