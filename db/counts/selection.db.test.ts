import fc from "fast-check";
import { expect, test } from "vitest";
import { fromKeys } from "@/lib/base/tables";
import { DIMENSION_COLUMNS, DIMENSIONS, FACET_KEYS } from "@/lib/model/dimensions";
import { filterWith, NO_VALUE } from "@/lib/model/filter";
import { seriesMatcher, valuesFinding } from "@/lib/model/matcher";
import { outcomeBits } from "@/lib/outcome/bits";
import { OUTCOMES } from "@/lib/outcome/names";
import { createTestIngest } from "@/testing/ingest";
import { select } from "./selection";

const scope = await (await createTestIngest()).newProject();
const sql = scope.db.writer;

const TEXTS = ["a", "A", "a,b", 'it\'s "{%}" \\', "NULL", NO_VALUE];
const someValue = (key) => fc.constantFrom(...(DIMENSIONS[key].values ?? TEXTS));
const someSeries = fc.record({
  outcomes: fc.subarray([...OUTCOMES], { maxLength: 3 }).map(outcomeBits),
  ...fromKeys(DIMENSION_COLUMNS, (key) => fc.option(someValue(key), { freq: 4 })),
  ending: fc.option(
    someValue("ending").filter((value) => !DIMENSIONS.ending.sets[value]),
    { freq: 2 },
  ),
});
const series = fc
  .sample(someSeries, { seed: 1, numRuns: 400 })
  .map((values, id) => ({ id, project_id: scope.project.id, kind: "call", ...values }));
await sql`insert into series ${sql(series)}`;

const someTerms = fc
  .constantFrom(...FACET_KEYS)
  .chain((key) => fc.tuple(fc.constant(key), fc.uniqueArray(someValue(key), { minLength: 1, maxLength: 4 })));

test("the matcher and the facets find the series that the SQL finds", async () => {
  let partial = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(someTerms, { maxLength: 3 }), async (terms) => {
      const filter = filterWith(Object.fromEntries(terms));
      const { seriesCondition } = await select(scope, filter);
      const rows = await scope.db.reader`select id::int from series s where ${seriesCondition} order by id`;
      const found = rows.map(({ id }) => id);
      const idsWhere = (matches) => series.filter(matches).map(({ id }) => id);
      const isListed = (one, key) =>
        [...valuesFinding(one, key), one[key] === null && "(none)"].some((value) => filter[key].includes(value));
      expect(idsWhere(seriesMatcher(filter, FACET_KEYS))).toEqual(found);
      const isOfUnit = (one) => filter.ending.length > 0 || one.ending === null;
      expect(idsWhere((one) => isOfUnit(one) && terms.every(([key]) => isListed(one, key)))).toEqual(found);
      if (found.length > 0 && found.length < series.length) partial++;
    }),
    { seed: 1, numRuns: 200 },
  );
  expect(partial).toBeGreaterThan(100);
});
