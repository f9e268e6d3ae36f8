import { expect, test } from "vitest";
import { issueRate, issueReachedFilter, issueRunsFilter } from "@/lib/issues/group";
import { filterParams, parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { syncIssues } from "../counts/sync-issues";
import { listTraces } from "../traces/trace-list";
import { listIssues } from "./list";
import { listAffected } from "./users";

const { db, newProject } = await createTestIngest();
const LIMITED = { failed: true, attributes: { "lastword.error_kind": "rate_limit" } };
const CUT = { finish: "length" };

/** An agent whose steps, a second apart, are calls or are made by a function. */
function run(user, steps, { name = "Support", error = "" } = {}) {
  const attributes = {
    "gen_ai.operation.name": "invoke_agent",
    "gen_ai.agent.name": name,
    "user.id": user,
    "session.id": `chat of ${user}`,
    ...(error && { "error.type": error }),
  };
  const agent = span({ name: `invoke_agent ${name}`, attributes, durationMs: 30_000, failed: Boolean(error) });
  const spans = steps.map((step, index) => {
    const place = { parent: agent, start: agent.start + index * 1000, durationMs: 500 };
    return typeof step === "function" ? step(place) : call({ ...place, ...step });
  });
  return [agent, ...spans];
}

/** Checks on the way that each count of runs is that of its link. */
async function issuesOf(scope, query = "", options = {}) {
  await syncIssues(db);
  const filter = parseFilter(query);
  const { issues } = await listIssues(scope, filter, { limit: 50, ...options });
  const listed = async (link) =>
    link ? (await listTraces(scope, parseFilter(filterParams(link)), { limit: 50 })).traces.length : 0;
  for (const issue of issues) {
    expect(await listed(issueReachedFilter(issue, filter))).toBe(issue.reached);
    expect(await listed(issueRunsFilter(issue, filter))).toBe(issue.runs);
  }
  return issues;
}

test("only runs that ended badly over an issue count, and they decide the order", async () => {
  const scope = await newProject();
  await scope.send(
    [
      ...["ann", "ann", "bob"].map((user) => run(user, [LIMITED, LIMITED, CUT])),
      run("cy", [CUT, { finish: "tool_calls" }, {}]),
      run("di", [LIMITED]),
    ].flat(),
  );
  const [cut, limited] = await issuesOf(scope);
  expect(cut).toMatchObject({ cause: "output_truncated", calls: 4, reached: 3, users: 2 });
  expect(limited).toMatchObject({ cause: "rate_limit", calls: 7, reached: 1, users: 1 });
  expect((await issuesOf(scope, "", { sort: "count" }))[0].cause).toBe("rate_limit");
  expect(await issuesOf(scope, "ending=failed")).toMatchObject([{ cause: "rate_limit", calls: 7, reached: 1 }]);

  const { affected, total } = await listAffected(scope, parseFilter(""), cut, "user");
  expect([total, ...affected.map(({ id, runs }) => [id, runs])]).toEqual([2, ["ann", 2], ["bob", 1]]);
  // All three calls of each run, at gpt-4o's list price.
  expect(cut.spend.usd).toBeCloseTo((3 * (3 * 900 * 2.5 + (80 + 80 + 256) * 10)) / 1e6, 9);
  expect(affected[0].cost + affected[1].cost).toBeCloseTo(cut.spend.usd, 9);
  expect(await listAffected(scope, parseFilter(""), cut, "session", 1)).toMatchObject({
    affected: [{ id: "chat of ann" }],
    total: 2,
  });
});

test("a loop reaches the user when it ends in the step limit, and is rated by runs", async () => {
  const scope = await newProject();
  const attributes = {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": "search",
    "lastword.arguments_hash": "a1",
  };
  const loop = Array.from({ length: 6 }, () => [
    { finish: "tool_calls" },
    (place) => span({ ...place, attributes }),
  ]).flat();
  await scope.send(
    [
      run("ann", loop, { error: "MaxTurnsExceeded" }),
      run("bob", [...loop, {}]),
      run("cy", [...loop, LIMITED]),
      run("di", [{}]),
    ].flat(),
  );
  const issues = await issuesOf(scope);
  expect(issues.map((one) => [one.cause, one.calls + one.steps, one.runs, one.reached, one.users]).sort()).toEqual([
    ["rate_limit", 1, 1, 1, 1],
    ["step_limit", 1, 1, 1, 1],
    ["tool_loop", 3, 3, 1, 1],
  ]);
  expect(issueRate(issues.find(({ cause }) => cause === "tool_loop"))).toBe(0.75);
});

test("a step limit after a hand-over is filed with its run", async () => {
  const scope = await newProject();
  const handedOver = { finish: "tool_calls", model: "gpt-4o-mini", attributes: { "gen_ai.agent.name": "Billing" } };
  await scope.send(run("ann", [{ finish: "tool_calls" }, handedOver], { name: "Triage", error: "MaxTurnsExceeded" }));
  expect(await issuesOf(scope)).toMatchObject([
    { cause: "step_limit", operation: "Billing", reached: 1, totalRuns: 1 },
  ]);
});
