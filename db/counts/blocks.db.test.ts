import { afterAll, expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { connect } from "../core/connect";
import { deleteTraces } from "../deletion/delete-traces";
import { applyRetention } from "../deletion/retention";
import { callMetrics } from "./call-counts";
import { recount } from "./recount";
import { countTraces } from "./trace-counts";

const { db, newProject } = await createTestIngest(0);
// Another copy of the app, which hears of no write.
const other = connect(db.url);
afterAll(() => other.close());

async function seenByOther(scope, query = "range=7d") {
  const [reader, filter] = [{ ...scope, db: other }, parseFilter(query)];
  const [{ calls }, { total }] = await Promise.all([
    callMetrics(reader, filter, { history: true }),
    countTraces(reader, filter),
  ]);
  return [calls, total];
}

test("counts in memory follow a late span, a deletion and a recount made elsewhere", async () => {
  const scope = await newProject();
  const old = () => call({ start: +scope.now - 3 * DAY_MS });
  await scope.send([old()]);
  await scope.fold();
  expect(await seenByOther(scope)).toEqual([1, 1]);

  const late = old();
  await scope.send([late]);
  expect(await seenByOther(scope)).toEqual([2, 2]);
  await scope.fold();
  expect(await seenByOther(scope)).toEqual([2, 2]);

  await deleteTraces(db, scope.project.id, [late.traceId]);
  await scope.fold();
  expect(await seenByOther(scope)).toEqual([1, 1]);

  // With no new version, what is in memory is used.
  await db.writer`update entry_counts set entries = 9 where project_id = ${scope.project.id}`;
  expect(await seenByOther(scope)).toEqual([1, 1]);
  await db.writer`delete from traces where project_id = ${scope.project.id}`;
  await db.writer`delete from entries where project_id = ${scope.project.id}`;
  await recount(db, scope.project, scope.now);
  expect(await seenByOther(scope)).toEqual([0, 0]);
});

test("counts that retention prunes leave memory too", async () => {
  const scope = await newProject();
  await scope.send([call({ start: +scope.now - 450 * DAY_MS }), call()]);
  await scope.fold();
  expect(await seenByOther(scope, "range=500d")).toEqual([2, 2]);
  await applyRetention(db, [{ ...scope.project, retentionDays: 10 }], scope.now);
  expect(await seenByOther(scope, "range=500d")).toEqual([1, 1]);
});

test("a fold in the middle of a read counts nothing twice and misses nothing", async () => {
  const scope = await newProject();
  for (let sent = 1; sent <= 25; sent++) {
    await scope.send([call({ start: +scope.now - 3 * DAY_MS })]);
    const [, ...reads] = await Promise.all([scope.fold(), seenByOther(scope), seenByOther(scope)]);
    expect(reads.flat()).toEqual([sent, sent, sent, sent]);
  }
});
