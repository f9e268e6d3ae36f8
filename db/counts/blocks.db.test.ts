import { afterAll, expect, test, vi } from "vitest";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { connect } from "../core/connect";
import { deleteTraces } from "../deletion/delete-traces";
import { eraseOutlivingNames } from "../deletion/erase-names";
import { applyRetention } from "../deletion/retention";
import { callMetrics } from "./call-counts";
import { recallReachedUsers } from "./reached-users";
import { recount } from "./recount";
import { tallyEntries } from "./tally";
import { countTraces } from "./trace-counts";
import { countUsersOfCalls } from "./users";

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

test("the ragged end of a range follows late spans, also where a trace's start moves within its minute", async () => {
  const scope = await newProject();
  const hour = +floorTo(+scope.now - 3 * DAY_MS, HOUR_MS);
  const query = `from=${new Date(hour + 10.5 * MINUTE_MS).toISOString()}`;
  const root = span({ start: hour + 10.2 * MINUTE_MS, name: "chat" });
  const child = call({ parent: root, start: hour + 10.7 * MINUTE_MS });
  await scope.send([child, call({ start: hour + 20 * MINUTE_MS }), call({ start: hour })]);
  await scope.fold();
  expect(await seenByOther(scope, query)).toEqual([2, 2]);
  await scope.send([root, call({ start: hour + 21 * MINUTE_MS })]);
  expect(await seenByOther(scope, query)).toEqual([3, 2]);
  await scope.fold();
  expect(await seenByOther(scope, query)).toEqual([3, 2]);
});

test("a name that is erased leaves the memory of every copy", async () => {
  const scope = await newProject();
  await scope.send([call()]);
  const text = "Please tell Ann Smith, who lives at 12 High Street, that her test came back positive.";
  await db.writer`update series set operation = ${text} where project_id = ${scope.project.id}`;
  const operations = async () =>
    (await tallyEntries({ ...scope, db: other }, parseFilter(""), { by: ["operation"] })).map((row) => row.operation);
  expect(await operations()).toEqual([text]);
  await eraseOutlivingNames(db, scope.project.id, scope.project);
  expect(await operations()).toEqual([expect.not.stringContaining("Ann")]);
});

test("reads that wait together share a snapshot, and each gets its own answer", async () => {
  const scope = await newProject();
  const ages = Array.from({ length: 40 }, (_, index) => (index + 0.5) * HOUR_MS);
  await scope.send(ages.map((age) => call({ start: +scope.now - age })));
  await scope.fold();
  const begin = vi.spyOn(other.reader, "begin");
  const seen = await Promise.all(ages.map((_, index) => seenByOther(scope, `range=${index + 1}h`)));
  expect(seen).toEqual(ages.map((_, index) => [index + 1, index + 1]));
  expect(begin.mock.calls.length).toBeLessThan(5);
  begin.mockRestore();
});

test("the users of bad runs follow late spans and deletions, and agree with the entries", async () => {
  const scope = await newProject();
  const run = (user, ageMs, finish = "length") =>
    call({ finish, start: +scope.now - ageMs, attributes: user ? { "user.id": user } : {} });
  const usersIn = async (query) => {
    const [reader, filter] = [{ ...scope, db: other }, parseFilter(`ending=bad&${query}`)];
    const recalled = (await recallReachedUsers(reader, filter, [], () => ["all"])).get("all");
    expect(await countUsersOfCalls(reader, filter, ["traces"])).toMatchObject(recalled);
    return [recalled.users, recalled.anonymous];
  };
  const ages = [MINUTE_MS, 5 * HOUR_MS, 3 * DAY_MS, 7 * DAY_MS - 3 * MINUTE_MS];
  await scope.send([
    ...ages.flatMap((age, index) => [run("ann", age), run(`user-${index}`, age), run(null, age)]),
    ...[run("content", 3 * DAY_MS, "stop"), run("early", 7 * DAY_MS + MINUTE_MS)],
  ]);
  expect(await usersIn("range=7d")).toEqual([5, 4]);
  await scope.fold();
  expect([await usersIn("range=7d"), await usersIn("range=24h")]).toEqual([
    [5, 4],
    [3, 2],
  ]);
  const late = run("late", 3 * DAY_MS);
  await scope.send([late]);
  expect(await usersIn("range=7d")).toEqual([6, 4]);
  await scope.fold();
  expect(await usersIn("range=7d")).toEqual([6, 4]);
  // The counts of that day come out the same.
  await deleteTraces(db, scope.project.id, [late.traceId]);
  await scope.send([run("ann", 3 * DAY_MS)]);
  await scope.fold();
  expect(await usersIn("range=7d")).toEqual([5, 4]);
});
