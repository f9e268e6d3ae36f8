import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { DAY_MS, HOUR_MS } from "@/lib/base/time";
import { issueFilter } from "@/lib/issues/group";
import { filterParams, parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { randomTraces } from "@/testing/random-traces";
import { call, span } from "@/testing/spans";
import { callMetrics } from "../counts/call-counts";
import { recount } from "../counts/recount";
import { syncIssues } from "../counts/sync-issues";
import { countTraces } from "../counts/trace-counts";
import { deleteTraces } from "../deletion/delete-traces";
import { applyRetention } from "../deletion/retention";
import { issuesByUrgency } from "../overview/open-issues";
import { getTrace } from "../traces/trace-detail";
import { listTraces } from "../traces/trace-list";
import { listIssues } from "./list";
import { changeTriage, pruneIssues } from "./store";
import { countUsers } from "./users";

const { db, newProject } = await createTestIngest();

async function issuesOf(scope, query = "", options = {}) {
  await syncIssues(db);
  return (await listIssues(scope, parseFilter(query), { limit: 500, ...options })).issues;
}

const cut = (given = {}) => call({ name: "summarize", finish: "length", ...given });
const stated = (kind) => ({ failed: true, attributes: { "lastword.error_kind": kind } });

test("groups by cause, service, environment and operation, and each count is that of its link", async () => {
  const scope = await newProject();
  const production = { "service.name": "checkout", "deployment.environment.name": "production" };
  await scope.send([
    ...["ann", "ann", "bob"].map((user) => cut({ resource: production, attributes: { "user.id": user } })),
    call({ name: "summarize", resource: production }),
    cut(),
    cut(),
    cut({ resource: {} }),
    cut({ name: "", resource: {} }),
    call({ name: "summarize", ...stated("rate_limit") }),
    call({ name: "summarize", ...stated("cancelled") }),
  ]);
  const issues = await issuesOf(scope);
  expect(
    issues
      .map((one) => [one.cause, one.service, one.environment, one.operation, one.calls, one.totalCalls, one.users])
      .sort(),
  ).toEqual([
    ["output_truncated", "(none)", "(none)", "(none)", 1, 1, 0],
    ["output_truncated", "(none)", "(none)", "summarize", 1, 1, 0],
    ["output_truncated", "checkout", "(none)", "summarize", 2, 4, 0],
    ["output_truncated", "checkout", "production", "summarize", 3, 4, 2],
    ["rate_limit", "checkout", "(none)", "summarize", 1, 4, 0],
  ]);
  for (const issue of issues) {
    expect(issue.trend.reduce((all, count) => all + count)).toBe(issue.calls);
    const link = parseFilter(filterParams(issueFilter(issue)));
    expect(await callMetrics(scope, link)).toMatchObject({ matching: issue.calls, calls: issue.totalCalls });
    expect((await listTraces(scope, link, { limit: 50 })).traces).toHaveLength(issue.calls);
    const { facets } = await countTraces(scope, link);
    expect(facets.environment).toContainEqual({ value: issue.environment, traces: issue.calls });
  }
});

test("failed tools, failed embeddings and mishandlings are issues too", async () => {
  const scope = await newProject();
  const root = span({ name: "agent", durationMs: 5000 });
  const paused = span({ name: "research", durationMs: 5000 });
  await scope.send([
    root,
    span({ parent: root, failed: true, attributes: { "gen_ai.operation.name": "execute_tool" } }),
    span({ parent: root, failed: true, attributes: { "gen_ai.operation.name": "embeddings", "error.type": "429" } }),
    paused,
    call({ parent: paused, finish: "pause_turn", durationMs: 100 }),
  ]);
  const issues = await issuesOf(scope);
  expect(issues.map(({ cause, calls, steps, hasSteps }) => [cause, calls, steps, hasSteps]).sort()).toEqual([
    ["pause_abandoned", 1, 0, false],
    ["rate_limit", 0, 1, true],
    ["tool_error", 0, 1, true],
    ["turn_incomplete", 1, 0, false],
  ]);
});

test("a backdated span opens an issue, and moves first seen, whether or not the counts were folded first", async () => {
  const scope = await newProject();
  const [old, older] = [+scope.now - 5 * DAY_MS, +scope.now - 9 * DAY_MS];
  await scope.send([cut({ start: old })]);
  expect(await issuesOf(scope)).toMatchObject([{ firstSeen: new Date(old), lastSeen: new Date(old), calls: 0 }]);
  expect(await issuesOf(scope, "", { inRange: true })).toEqual([]);
  await scope.send([cut({ start: older })]);
  await scope.fold();
  expect(await issuesOf(scope, "range=10d")).toMatchObject([
    { firstSeen: new Date(older), lastSeen: new Date(old), calls: 2 },
  ]);
});

test("a call leaves the issue that it was in until its root arrived, late", async () => {
  const scope = await newProject();
  const root = span({ name: "summarize", start: +scope.now - HOUR_MS });
  await scope.send([cut({ parent: root, name: "chat" })]);
  expect(await issuesOf(scope)).toMatchObject([{ operation: "chat" }]);
  await scope.send([root]);
  await scope.fold();
  expect(await issuesOf(scope)).toMatchObject([{ operation: "summarize", calls: 1 }]);
});

test("deleting traces moves first and last seen, and an issue that loses them all keeps its triage", async () => {
  const scope = await newProject();
  const calls = [3, 2, 1].map((hours) => cut({ start: +scope.now - hours * HOUR_MS }));
  await scope.send(calls);
  const [{ id }] = await issuesOf(scope);
  await changeTriage(scope, id, { actor: "Ann" }, () => ({ state: "ignored", since: 0, until: null, baseline: 0.5 }));
  await deleteTraces(db, scope.project.id, [calls[0].traceId, calls[2].traceId]);
  const middle = new Date(calls[1].start);
  expect(await issuesOf(scope)).toMatchObject([{ firstSeen: middle, lastSeen: middle, calls: 1 }]);
  await deleteTraces(db, scope.project.id, [calls[1].traceId]);
  expect(await issuesOf(scope)).toEqual([]);
  await pruneIssues(scope);
  await scope.send([cut()]);
  expect(await issuesOf(scope)).toMatchObject([{ id, triage: { state: "ignored" } }]);
});

test("terms beyond cause and place narrow the counts, and leave out issues with no such span", async () => {
  const scope = await newProject();
  await scope.send([
    cut({ model: "a", attributes: { "user.id": "ann" } }),
    cut({ model: "b", attributes: { "user.id": "bob" } }),
    call({ name: "summarize", model: "a" }),
    call({ name: "classify", model: "b", finish: "content_filter" }),
  ]);
  expect(await issuesOf(scope, "model=a")).toMatchObject([{ calls: 1, totalCalls: 2, users: 1 }]);
  expect(await issuesOf(scope, "user=bob")).toMatchObject([{ calls: 1, totalCalls: 1, users: 1 }]);
  expect(await issuesOf(scope, "outcome=blocked")).toMatchObject([{ cause: "provider_refusal" }]);
  expect(await issuesOf(scope, "operation=classify")).toMatchObject([{ cause: "provider_refusal" }]);
  expect(await issuesOf(scope, "", { limit: 1, offset: 1 })).toMatchObject([{ cause: "provider_refusal" }]);
  expect(await issuesOf(await newProject())).toEqual([]);
});

test("the most frequent come first, after any that has regressed", async () => {
  const scope = await newProject();
  await scope.send(
    ["a", "b", "b", "c", "c", "c"].map((name, index) => cut({ name, start: +scope.now - index * HOUR_MS })),
  );
  const order = async (sort) => (await issuesOf(scope, "", { sort })).map(({ operation }) => operation).join("");
  expect([await order("count"), await order("last_seen"), await order("first_seen")]).toEqual(["cba", "abc", "abc"]);
  const { id } = (await issuesOf(scope)).at(-1);
  await changeTriage(scope, id, { actor: null }, () => ({ state: "open", rise: { reason: "regressed" } }));
  expect(await order("count")).toBe("acb");
});

test("the overview puts the issues that are rising first, the newest rise before the others", async () => {
  const scope = await newProject();
  const limited = call({ name: "c", ...stated("rate_limit") });
  await scope.send([...[..."aaaabbbccd"].map((name) => cut({ name })), limited]);
  await syncIssues(db);
  const rise = (cause, query, hoursAgo, end = null) => ({
    ...{ causes: [{ cause }], during: { filter: parseFilter(query) } },
    ...{ onset: new Date(+scope.now - hoursAgo * HOUR_MS), end },
  });
  const rises = [
    rise("output_truncated", "operation=c&operation=d", 3),
    rise("rate_limit", "", 2),
    rise("output_truncated", "operation=b", 1, scope.now),
  ];
  const { issues, total } = await issuesByUrgency(scope, parseFilter(""), Promise.resolve(rises), 3);
  expect(issues.map(({ operation, calls }) => `${operation} ${calls}`)).toEqual(["c 1", "c 2", "a 4"]);
  expect(total).toBe(5);
});

test("when there are too many runs to read, only the larger issues' users are a lower bound", async () => {
  const scope = await newProject();
  await scope.send([..."aabbbbbbbb"].map((name, index) => cut({ name, attributes: { "user.id": `user-${index}` } })));
  const issues = await issuesOf(scope);
  const users = await countUsers(scope, parseFilter("at=end"), issues, 7);
  expect(issues.map(({ id }) => users.get(id))).toEqual([
    { users: 5, atLeast: true },
    { users: 2, atLeast: false },
  ]);
});

test("runs that arrive between two reads never give an issue more users than runs", async () => {
  const scope = await newProject();
  const of = (user) => cut({ attributes: { "user.id": user } });
  await scope.send([of("ann")]);
  const issues = await issuesOf(scope);
  await scope.send([of("bob"), of("cy")]);
  expect([...(await countUsers(scope, parseFilter(""), issues)).values()]).toEqual([{ users: 1, atLeast: false }]);
});

test("issues depend only on the spans received, with several copies syncing and folding meanwhile", async () => {
  const scope = await newProject();
  const [spans] = fc.sample(randomTraces(+scope.now, 3 * DAY_MS, { minLength: 80, maxLength: 80 }), {
    seed: 7,
    numRuns: 1,
  });
  for (let batch = 0; batch < 7; batch++) {
    const sent = scope.send(spans.filter((_, index) => index % 7 === batch));
    await Promise.all([sent, syncIssues(db), syncIssues(db), batch % 2 && scope.fold()]);
    if (batch % 3 === 0) await syncIssues(db);
  }
  const starts = new Map<string, number[]>();
  for (const id of new Set(spans.map((one) => one.traceId))) {
    for (const { cause, mishandlings, dimensions, span: stored } of (await getTrace(scope, id)).spans) {
      for (const key of [cause, ...mishandlings.map(({ mark }) => mark)].filter((one) => one && one !== "cancelled")) {
        const group = [key, dimensions.service ?? "(none)", dimensions.operation ?? "(none)"].join();
        starts.set(group, [...(starts.get(group) ?? []), Math.floor(stored.startUs / 1000)]);
      }
    }
  }
  const expected = [...starts].map(([group, all]) => [group, all.length, Math.min(...all), Math.max(...all)]).sort();
  const listed = async () =>
    (await issuesOf(scope, "range=7d"))
      .map((one) => [
        [one.cause, one.service, one.operation].join(),
        one.calls + one.steps,
        +one.firstSeen,
        +one.lastSeen,
      ])
      .sort();
  expect(expected.length).toBeGreaterThan(5);
  expect(await listed()).toEqual(expected);
  await recount(db, scope.project, scope.now);
  expect(await listed()).toEqual(expected);
});

test("an issue outlives its spans, and goes after 13 months", async () => {
  const scope = await newProject();
  const start = +scope.now - 10 * DAY_MS;
  await scope.send([cut({ start })]);
  await scope.fold();
  await syncIssues(db);
  const project = { ...scope.project, retentionDays: 2 };
  await applyRetention(db, [project, { ...project, id: 1, retentionDays: 0 }], scope.now);
  const after = (days) => ({ ...scope, project, now: new Date(start + days * DAY_MS) });
  expect(await db.reader`select from entries where project_id = ${project.id}`).toHaveLength(0);

  // A span that comes and goes again must not take the history with it.
  const passing = cut();
  await scope.send([passing]);
  await syncIssues(db);
  await deleteTraces(db, project.id, [passing.traceId]);
  await syncIssues(db);

  await pruneIssues(after(396));
  expect(await issuesOf(after(396), "range=400d")).toMatchObject([
    { firstSeen: new Date(start), lastSeen: new Date(start), calls: 0 },
  ]);
  await pruneIssues(after(398));
  expect(await issuesOf(after(398))).toEqual([]);
});

test("a project that is deleted meanwhile does not keep another's issues from opening", async () => {
  const [deleted, kept] = [await newProject(), await newProject()];
  for (const scope of [deleted, kept]) await scope.send([cut()]);
  const { syncing } = await db.writer.begin(async (sql) => {
    const [{ pid }] =
      await sql`delete from projects where id = ${deleted.project.id} returning pg_backend_pid() as pid`;
    const syncing = syncIssues(db);
    const blocked = () => db.reader`select from pg_stat_activity where ${pid} = any(pg_blocking_pids(pid))`;
    await vi.waitUntil(async () => (await blocked()).count > 0, { timeout: 20_000 });
    return { syncing };
  });
  await syncing;
  expect((await listIssues(kept, parseFilter(""), { limit: 5 })).issues).toHaveLength(1);
});
