import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { listFiringAlerts } from "@/db/alerts/alerts";
import { listSilences } from "@/db/alerts/silences";
import { migrate } from "@/db/core/migrate";
import type { QueryScope } from "@/db/core/scope";
import { syncIssues } from "@/db/counts/sync-issues";
import { tallyEntries } from "@/db/counts/tally";
import { countTraces } from "@/db/counts/trace-counts";
import { deleteTraces } from "@/db/deletion/delete-traces";
import { listIssues } from "@/db/issues/list";
import { followIssue, listActivity, listRelatives } from "@/db/issues/store";
import { findProject } from "@/db/projects/projects";
import { listTraces } from "@/db/traces/trace-list";
import { completeRule, ruleBody } from "@/lib/alerts/schemas/rule";
import { silenceOf } from "@/lib/alerts/silences";
import { isNew, issueFilter } from "@/lib/issues/group";
import { parseFilter } from "@/lib/model/filter";
import { evaluateRules } from "@/server/alerts/evaluate";
import { createRule } from "@/server/alerts/rules";
import { createSilence } from "@/server/alerts/silences";
import { createIngest } from "@/server/ingest/ingest";
import { reclassifyStep } from "@/server/ingest/reclassify-job";
import { actOnIssue, readProgress } from "@/server/issues/triage";
import { createLog } from "@/server/runtime/log";
import { readSettings } from "@/server/runtime/settings";
import { createEmptyDatabase } from "../database";
import { call, otlpJson, span } from "../spans";
import { loadReleaseDatabase, MIGRATIONS } from "./database";
import { FACTS } from "./fixture";

// The release filed every trace under the name of its root, "answer".
const [RESOLVED, IGNORED, CUT_OFF] = ["1qfjs7w02p0", "2csvj6n5kmr", "bqxh1kbsbv"];
const now = new Date(Date.parse(FACTS.made_at) + 2 * 86_400_000);
const ENDINGS = {
  limited: { failed: true, attributes: { "lastword.error_kind": "rate_limit" } },
  empty: { attributes: { "gen_ai.usage.output_tokens": 0 } },
  cut: { finish: "length" },
  fine: {},
};

const [db, log] = [await createEmptyDatabase(), createLog("error")];
const ingest = createIngest({ db, log });
const context = { db, log, settings: readSettings({ SECRET_KEY: FACTS.secret_key }) };
let scope: QueryScope;

function run(agentName, ending, rootName = "answer") {
  const resource = { "service.name": "checkout", "deployment.environment.name": "production" };
  const root = span({ name: rootName, resource, start: +now - 90_000 });
  const attributes = { "traceloop.span.kind": "agent", "traceloop.entity.name": agentName };
  const agent = agentName ? [span({ parent: root, name: `${agentName}.agent`, attributes })] : [];
  return [root, ...agent, call({ parent: agent[0] ?? root, ...ENDINGS[ending] })];
}

async function send(runs, project = scope.project) {
  await ingest.accept(project, "traces", "json", Buffer.from(otlpJson(runs.flat())));
  await syncIssues(db);
}

const tracesOf = async (filter, within = scope) => (await listTraces(within, filter, { limit: 500 })).traces;
const issuesOf = async (query) => (await listIssues(scope, parseFilter(query), { limit: 100 })).issues;
const issueOf = async (cause, operation) => (await issuesOf(`cause=${cause}&operation=${operation}`))[0];

beforeAll(async () => {
  vi.useFakeTimers({ toFake: ["Date"], now, shouldAdvanceTime: true });
  await loadReleaseDatabase(db);
  // A second name that was in use.
  await db.writer`
    insert into series (id, project_id, outcomes, kind, operation) values (1, 1, 0, 'call', 'reply')`;
  await migrate(db, MIGRATIONS);
  await db.writer`update issues set renamed_at = ${new Date(+now - 3_600_000)}`;
  await db.writer`update issues set owner = 'Ann', note = id`;
  await db.writer`delete from alert_rules`;
  await db.writer`delete from silences`;
  scope = { db, project: await findProject(db, "default"), now };
  while (!(await reclassifyStep(db, 1)).finished);
  await send([
    ...["limited", "empty", "cut", "fine"].map((ending) => run("Support", ending)),
    run("Billing", "limited"),
    run(null, "cut"),
  ]);
});
afterAll(() => vi.useRealTimers());

test("an old filter finds the renamed calls, and every count agrees with its list", async () => {
  expect(await tracesOf(parseFilter("operation=answer"))).toHaveLength(6);
  const expected = { Support: 4, Billing: 1, "answer (only)": 1 };
  const tallies = await tallyEntries(scope, parseFilter(""), { by: ["operation"] });
  expect(Object.fromEntries(tallies.map(({ operation, count }) => [operation, count]))).toEqual(expected);
  const { facets } = await countTraces(scope, parseFilter("operation=answer"));
  expect(Object.fromEntries(facets.operation.map(({ value, traces }) => [value, traces]))).toEqual({
    ...expected,
    answer: 6,
  });
  for (const [name, count] of Object.entries(expected)) {
    expect(await tracesOf(parseFilter(`operation=${name}`))).toHaveLength(count);
  }
  const issues = await issuesOf("operation=answer");
  expect(new Set(issues.map(({ operation }) => operation))).toEqual(new Set(["answer", "Support", "Billing"]));
  for (const issue of issues) expect(await tracesOf(issueFilter(issue))).toHaveLength(issue.calls + issue.steps);
});

test("each part of a split issue has its triage and history, and none is new", async () => {
  for (const [cause, name, formerId] of [
    ["rate_limit", "Support", RESOLVED],
    ["rate_limit", "Billing", RESOLVED],
    ["empty_response", "Support", IGNORED],
    ["output_truncated", "Support", CUT_OFF],
  ]) {
    const [former, heir] = [await followIssue(scope, formerId), await issueOf(cause, name)];
    expect(heir).toMatchObject({ triage: former.triage, firstSeen: former.firstSeen, formerIds: [formerId], calls: 1 });
    expect(heir).toMatchObject({ owner: "Ann", note: formerId });
    expect(await db.writer`select from issues where id = ${heir.id} and news is not null`).toHaveLength(0);
    expect(isNew(heir, now)).toBe(false);
    const history = async ({ id }) =>
      (await listActivity(scope, id)).map(({ time, actor, triage }) => ({ time, actor, triage }));
    expect(await history(heir)).toEqual(await history(former));
    expect((await listRelatives(scope, former)).map(({ id }) => id)).toContain(heir.id);
  }
  expect(await listActivity(scope, (await issueOf("rate_limit", "Billing")).id)).toMatchObject([{ actor: "Admin" }]);
});

test("a decision made after the rename stands when more spans come", async () => {
  await actOnIssue(scope, await issueOf("empty_response", "Support"), { state: "open" }, "Ann");
  await send([run("Support", "empty")]);
  const heir = await issueOf("empty_response", "Support");
  expect(heir.triage.state).toBe("open");
  expect(await listActivity(scope, heir.id)).toHaveLength(2);
});

test("a rule on the old name still fires, and a silence follows its group", async () => {
  const fields = {
    metric: "truncated_rate",
    threshold: 0.1,
    min_calls: 1,
    window_minutes: 5,
    delay_seconds: 0,
    channel_ids: [],
  };
  const add = (more) => createRule(scope, completeRule(ruleBody.parse({ ...fields, ...more })));
  await add({ name: "old", filter: "operation=answer" });
  const grouped = await add({ name: "grouped", group_by: "operation" });
  await add({ name: "absent", metric: "silence", threshold: 0, group_by: "operation" });
  await createSilence(scope, { rule_id: grouped.id, group: "answer", minutes: 60, reason: "" }, null);
  await evaluateRules(context, now);
  const firing = (await listFiringAlerts(scope)).filter(({ fired_at }) => new Date(fired_at) >= now);
  expect(firing.map(({ rule_name, group, latest }) => [rule_name, group, latest.count, latest.calls]).sort()).toEqual([
    ["grouped", "Support", 1, 5],
    ["grouped", "answer (only)", 1, 1],
    ["old", "", 2, 7],
  ]);
  const silences = await listSilences(scope);
  const isSilenced = (group) => silenceOf(silences, grouped.id, group) !== undefined;
  expect(["Support", "answer (only)", "other"].map(isSilenced)).toEqual([true, true, false]);
});

test("issues that merge take the least handled state, and all of the history", async () => {
  await send([run(null, "limited", "reply")]);
  const other = await issueOf("rate_limit", "reply");
  await db.writer`update issues set renamed_at = ${new Date(+now - 3_600_000)} where id = ${other.id}`;
  await send([run("Billing", "limited", "reply")]);
  const merged = await issueOf("rate_limit", "Billing");
  expect(merged).toMatchObject({ triage: { state: "open" }, formerIds: [RESOLVED, other.id], calls: 2 });
  expect(await listActivity(scope, merged.id)).toMatchObject([{ actor: null }, { actor: "Admin" }]);
  expect(await tracesOf(parseFilter("operation=reply"))).toHaveLength(2);
  // Billing now has calls that the silence of "answer" never covered.
  const silences = await listSilences(scope);
  expect(silences[0].renamed_groups).toEqual(["answer (only)", "Support"]);
});

test("a fix is judged by the calls that the issue had when it was resolved", async () => {
  const issue = await issueOf("rate_limit", "Support");
  const resolved = { ...issue, triage: { ...issue.triage, fix: { kind: "now" } } };
  expect(await readProgress(scope, resolved)).toMatchObject({ bad: 2, total: 7 });
});

test("a link to an issue that has no spans left leads to the one that took over", async () => {
  const former = await followIssue(scope, IGNORED);
  const traces = await tracesOf(issueFilter(former, parseFilter(FACTS.range)));
  await deleteTraces(
    db,
    1,
    traces.map(({ traceId }) => traceId),
  );
  await syncIssues(db);
  expect(await followIssue(scope, IGNORED)).toMatchObject({ cause: "empty_response", operation: "Support" });
});

test("a project that began later knows only the new names", async () => {
  const later = { ...scope, project: await ingest.project("later") };
  await send([run("Support", "cut"), run(null, "cut")], later.project);
  expect(await tracesOf(parseFilter("operation=answer"), later)).toHaveLength(1);
  const tallies = await tallyEntries(later, parseFilter(""), { by: ["operation"] });
  expect(tallies.map(({ operation }) => operation).sort()).toEqual(["Support", "answer"]);
});
