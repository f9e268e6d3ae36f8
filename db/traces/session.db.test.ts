import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { fromMatchingEntries, select } from "../counts/selection";
import { readSession } from "./session";

const { db, newProject } = await createTestIngest();

test("a long session is read from its start, by cursor, or around one trace", async () => {
  const scope = await newProject();
  const turns = Array.from({ length: 230 }, (_, turn) =>
    call({ name: `${turn}`, start: +scope.now - (230 - turn) * HOUR_MS, attributes: { "session.id": "s" } }),
  );
  await scope.send([...turns.toReversed(), call({ attributes: { "session.id": "other" } })]);
  const read = (place) => readSession(scope, "s", { cursor: null, around: null, ...place });
  const ends = ({ page: { traces } }) => [traces[0].name, traces.at(-1).name];

  const opening = await read({ around: turns[99].traceId });
  expect([ends(opening), opening.counts.total]).toEqual([["0", "99"], 230]);
  expect(ends(await read({ cursor: opening.page.nextCursor }))).toEqual(["100", "199"]);
  expect(ends(await read({ around: turns[220].traceId }))).toEqual(["171", "229"]);
  expect(ends(await read({ around: "f".repeat(32) }))).toEqual(["0", "99"]);
  expect(await readSession(await newProject(), "s", { cursor: null, around: null })).toBeNull();
});

test("a project that the statistics know nothing of is not read once for each of its series", async () => {
  const turns = (attributes) =>
    Array.from({ length: 600 }, (_, turn) => call({ model: `model-${turn % 300}`, attributes }));
  await (await newProject()).send(turns({}));
  await db.writer`analyze`;
  // Holds off the next automatic analyze.
  await db.writer.begin(async (sql) => {
    await sql`lock table series, entries in share update exclusive mode`;
    const scope = await newProject();
    await scope.send(turns({ "session.id": "s" }));
    const matching = fromMatchingEntries(scope, await select(scope, parseFilter("session=s")));
    const plan = JSON.stringify(await db.reader`explain (analyze, format json) select count(*) ${matching}`);
    expect(plan).not.toMatch(/"Rows Removed by Join Filter":[1-9]/);
  });
});
