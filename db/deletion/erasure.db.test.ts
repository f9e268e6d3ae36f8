import { expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { loadSpanView } from "@/server/traces/trace-view";
import { startAlertingTest } from "@/testing/alerting";
import { acceptJson, createTestIngest } from "@/testing/ingest";
import { rowsHolding } from "@/testing/search-tables";
import { call, keyValues, span } from "@/testing/spans";
import { callMetrics } from "../counts/call-counts";
import { syncIssues } from "../counts/sync-issues";
import { updateProject } from "../projects/projects";
import { getTrace } from "../traces/trace-detail";
import { purgeTraces } from "./delete-traces";
import { ERASURE_DELAY_MS, findErasure, requestErasure, runErasures } from "./erasure";

const testIngest = await createTestIngest();
const { db, ingest, newProject } = testIngest;
const day = parseFilter("range=24h");
const capture = ({ project }, captureContent) => updateProject(db, project.id, { captureContent });
const soon = ({ now }) => new Date(+now + ERASURE_DELAY_MS);

function talkative(word, given = {}) {
  const text = `Why does ${word} have a rash?`;
  const attributes = {
    "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [{ type: "text", content: text }] }]),
    "gen_ai.agent.name": text,
    "app.note": word,
    [text]: 1,
    "tenant.id": "acme",
  };
  return call({ name: `GET /ask?q=${word}`, attributes, resource: { "service.name": text }, ...given });
}

function sendLogs({ project }, { traceId, spanId }, word) {
  const bodies = {
    "gen_ai.user.message": { content: word },
    "gen_ai.choice": { finish_reason: "length", message: { content: word } },
  };
  const logRecords = Object.entries(bodies).map(([eventName, body]) => ({
    ...{ traceId, spanId, eventName, attributes: keyValues({}) },
    body: { stringValue: JSON.stringify(body) },
  }));
  return acceptJson(ingest, project, "logs", { resourceLogs: [{ scopeLogs: [{ logRecords }] }] });
}

test("erasing leaves what capture off would have stored, goes on where it stopped, and spares other projects", async () => {
  const [scope, never, bystander] = [await newProject(), await newProject(), await newProject()];
  await db.writer`update projects set hash_key = 'same', kept_attributes = '{tenant.id}'`;
  await Promise.all([capture(scope, true), capture(bystander, true)]);
  const root = span();
  const long = Array.from({ length: 500 }, () => talkative("canary", { parent: root }));
  const short = Array.from({ length: 520 }, () => talkative("canary", { finish: "length" }));
  for (const project of [scope, never]) {
    await project.send([root, ...long, ...short]);
    await sendLogs(project, short[0], "canary");
    await sendLogs(project, span(), "canary");
  }
  await bystander.send([talkative("sparrow")]);
  await scope.fold();
  await syncIssues(db);
  const sparrows = await rowsHolding(db, "sparrow");
  const viewed = async () => JSON.stringify(await loadSpanView(scope, root.traceId, long[0].spanId));
  expect(await viewed()).toContain("canary");
  expect(Object.keys(await rowsHolding(db, "canary"))).toEqual(
    expect.arrayContaining(["spans", "span_logs", "traces", "series", "resources", "issues"]),
  );

  expect(await requestErasure(db, scope.project.id, scope.now)).toBe(false);
  await capture(scope, false);
  expect(await requestErasure(db, scope.project.id, scope.now)).toBe(true);
  await runErasures(db, soon(scope), 0);
  expect(await findErasure(db, scope.project.id)).toMatchObject({ finished_at: null, traces_done: 500 });
  await Promise.all([runErasures(db, soon(scope), 60_000), runErasures(db, soon(scope), 60_000)]);
  expect(await findErasure(db, scope.project.id)).toMatchObject({ finished_at: expect.any(String), traces_done: 522 });

  expect(await rowsHolding(db, "canary")).toEqual({});
  expect(await viewed()).not.toContain("canary");
  expect(await rowsHolding(db, "sparrow")).toEqual(sparrows);
  expect(await getTrace(scope, short[0].traceId)).toEqual(await getTrace(never, short[0].traceId));
  expect(await callMetrics(scope, day)).toEqual(await callMetrics(never, day));
  expect((await callMetrics(scope, parseFilter("attr.tenant.id=acme"))).calls).toBe(1020);
});

test("erasing reaches the names in alerts, and in counts and issues whose spans have expired", async () => {
  const t = await startAlertingTest(testIngest);
  const { scope } = t;
  await capture(scope, true);
  await t.addRule({ group_by: "operation" });
  const spans = Array.from({ length: 20 }, () => talkative("finch", { finish: "length", start: +scope.now - 5000 }));
  await scope.send(spans);
  await t.tick();
  await scope.fold();
  await syncIssues(db);
  await purgeTraces(
    db.writer,
    scope.project.id,
    spans.map(({ traceId }) => traceId),
  );
  expect(Object.keys(await rowsHolding(db, "finch"))).toEqual(
    expect.arrayContaining(["alerts", "deliveries", "incidents", "issues", "series"]),
  );

  await capture(scope, false);
  await requestErasure(db, scope.project.id, scope.now);
  await runErasures(db, soon(scope));
  expect(await rowsHolding(db, "finch")).toEqual({});
});
