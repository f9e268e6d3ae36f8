import fc from "fast-check";
import { expect, test } from "vitest";
import { applyRetention } from "@/db/deletion/retention";
import { findProject, updateProject } from "@/db/projects/projects";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { createTestIngest } from "@/testing/ingest";
import { randomTraces } from "@/testing/random-traces";
import { call } from "@/testing/spans";
import { LOCAL_CALLER } from "../auth/caller";
import { createLog } from "../runtime/log";
import { setRuntime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { OPERATIONS } from ".";

const { db, newProject } = await createTestIngest(0);
setRuntime({ db, log: createLog("error"), settings: readSettings({}) });
const iso = (ms) => new Date(ms).toISOString();
const hour = +floorTo(Date.now() - 3 * HOUR_MS, HOUR_MS);

async function get({ project }, name, query) {
  const operation = OPERATIONS.find((one) => one.name === `get_${name}`);
  const sent = new URLSearchParams(`project=${project.slug}&${query}`);
  return operation.response.parse(await operation.run({ caller: LOCAL_CALLER, query: sent, address: "here" }));
}

function totalsOf(points) {
  const totals = {};
  for (const { calls, runs, counts, endings } of points) {
    const ended = Object.entries(endings).map(([ending, count]) => [`ending ${ending}`, count]);
    for (const [key, count] of [...Object.entries({ calls, runs, ...counts }), ...ended])
      totals[key] = (totals[key] ?? 0) + count;
  }
  return totals;
}

async function expectAgreement(scope, filter, own) {
  const [{ series }, metrics] = await Promise.all([
    get(scope, "series", `${filter}&${own}`),
    get(scope, "metrics", filter),
  ]);
  if (metrics.calls + metrics.runs > 0 || series.length > 0)
    expect(totalsOf(series.flatMap(({ points }) => points)), `${filter}&${own}`).toEqual(totalsOf([metrics]));
  return metrics.calls;
}

test("the points add up to the metrics, at any step and on either side of the retention", async () => {
  const scope = await newProject();
  const now = +scope.now;
  const [spans] = fc.sample(randomTraces(now, 4.5 * DAY_MS, { minLength: 250, maxLength: 250 }), {
    seed: 3,
    numRuns: 1,
  });
  await scope.send(spans.slice(0, -100));
  await scope.fold();
  await scope.send(spans.slice(-100));
  await updateProject(db, scope.project.id, { retentionDays: 3 });
  await applyRetention(db, [await findProject(db, scope.project.slug)], scope.now);
  // Away from the edge of the retention, which moves between two requests.
  const asked = fc.record({
    from: fc.constantFrom(118.3, 99.01, 80.5, 60.25, 30.7),
    to: fc.constantFrom(75.6, 50.1, 20.9, 0),
    step: fc.constantFrom("", "5m", "7m", "15m", "90m", "1h", "5h", "1d", "7d"),
    at: fc.constantFrom("start", "end"),
    more: fc.constantFrom("", "", "service=web", "outcome=truncated", "ending=bad", "operation=planner"),
    by: fc.constantFrom("", "model", "operation", "error_kind", "ending"),
  });
  let calls = 0;
  for (const { from, to, step, at, more, by } of fc.sample(asked, { seed: 5, numRuns: 40 })) {
    if (to >= from) continue;
    const filter = `from=${iso(now - from * HOUR_MS)}&to=${to ? iso(now - to * HOUR_MS) : ""}&at=${at}&${more}`;
    calls += await expectAgreement(scope, filter, `step=${step}&group_by=${by}`);
  }
  expect(calls).toBeGreaterThan(1000);
  expect(await expectAgreement(scope, "user=u1&range=2d", "step=7m")).toBeGreaterThan(0);
  expect(await expectAgreement(scope, "range=9999999d", "step=9999999d")).toBeGreaterThan(0);
  expect((await get(scope, "series", "range=5d")).past_retention.note).toContain("whole hours");
});

test("a point has its own calls, weighted rates, and no rate without calls", async () => {
  const scope = await newProject();
  const resource = { "service.name": "checkout", "service.version": "v1" };
  await scope.send([
    call({ start: hour + 1000, finish: "length", resource }),
    call({ start: hour + 2000, traceState: "ot=th:c", resource }),
    call({ start: hour + 59_500 }),
  ]);
  const range = `from=${iso(hour + 500)}&to=${iso(hour + 2.5 * MINUTE_MS)}&step=1m`;
  const empty = { calls: 0, runs: 0, rates: { truncated_rate: null, bad_run_rate: null } };
  const first = {
    time: iso(hour),
    calls: 2,
    counts: { truncated: 1 },
    rates: { truncated_rate: 0.2, bad_run_rate: 0.2 },
  };
  expect((await get(scope, "series", `${range}&group_by=release&at=end`)).series).toMatchObject([
    { group: "v1", points: [first, empty, empty] },
    { group: "(none)", points: [empty, { time: iso(hour + MINUTE_MS), calls: 1, endings: { answered: 1 } }, empty] },
  ]);
  expect((await get(scope, "series", range)).series).toMatchObject([
    { group: null, points: [{ calls: 3 }, empty, empty] },
  ]);
  expect((await get(scope, "series", "model=none")).step).toBe("15m");
  await scope.send([call({ start: Date.now() + 3 * HOUR_MS })]);
  expect(await expectAgreement(scope, "range=1h", "step=1m")).toBe(1);
});

test("the groups that do not fit are added up in the last", async () => {
  const scope = await newProject();
  await scope.send([...Array(60).keys(), 7].map((number) => call({ model: `model-${number}`, start: hour })));
  const { series } = await get(scope, "series", "group_by=model&step=1d");
  expect([series.length, series[0].group]).toEqual([50, "model-7"]);
  expect(series.at(-1)).toMatchObject({ group: "(rest)", values: 11 });
  expect((await get(scope, "series", "group_by=model&step=1m")).series).toHaveLength(10);
  expect(await expectAgreement(scope, "range=24h", "group_by=model")).toBe(61);
});

test("a dimension of the project's own groups the points, also of traces stored before it", async () => {
  const scope = await newProject();
  const query = new URLSearchParams({ project: scope.project.slug });
  const patch = (body) =>
    OPERATIONS.find(({ name }) => name === "patch_project").run({
      caller: LOCAL_CALLER,
      query,
      readBody: async () => body,
      address: "here",
    });
  await patch({ kept_attributes: ["flag"] });
  Object.assign(scope.project, await findProject(db, scope.project.slug));
  const flagged = (finish) => call({ start: hour, finish, attributes: { flag: "on" } });
  await scope.send([flagged("length"), flagged("stop"), call({ start: hour })]);
  await expect(get(scope, "series", "group_by=attr.flag")).rejects.toThrow("not a dimension of this project");
  await patch({ dimensions: ["flag"] });
  const range = `from=${iso(hour)}&to=${iso(hour + HOUR_MS)}&step=1h`;
  expect((await get(scope, "series", `${range}&group_by=attr.flag`)).series).toMatchObject([
    { group: "on", points: [{ calls: 2, runs: 2, rates: { truncated_rate: 0.5 } }] },
    { group: "(none)", points: [{ calls: 1, runs: 1, rates: { truncated_rate: 0 } }] },
  ]);
});

test.each([
  ["step=30s", '"30s" is not a step'],
  ["step=0m", '"0m" is not a step'],
  ["step=1m&range=7d", "the most is 1500. Use 10m"],
  ["group_by=user", "release"],
])("%s is refused", async (query, message) => {
  await expect(get({ project: { slug: "default" } }, "series", query)).rejects.toThrow(message);
});
