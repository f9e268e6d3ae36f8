import { expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { parseCompareRequest } from "@/lib/compare/request";
import { OWN_ALLOWANCES } from "@/lib/model/value-limit";
import { shareOf } from "@/lib/stats/proportion";
import { countBy } from "@/testing/dimensions";
import { createTestIngest, type TestProject } from "@/testing/ingest";
import { call, otlpJson, span, type TestAttributes, type TestSpan } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { changeAttributes } from "../projects/dimensions";
import { findProject } from "../projects/projects";
import { compareRuns } from "./compare-runs";

const { db, ingest, newProject } = await createTestIngest();
const NOW = new Date();

interface Batch {
  bad?: number;
  service?: string;
  route?: string;
  agoMs?: number;
  durationMs?: number;
  attributes?: TestAttributes;
}

/** Runs of one call, spread over ten minutes. */
function runs(release: string | null, count: number, batch: Batch = {}): TestSpan[] {
  const { bad = 0, service = "shop", route = "chat", agoMs = 20 * MINUTE_MS, durationMs = 1000, attributes } = batch;
  return Array.from({ length: count }, (_, index) =>
    call({
      name: route,
      start: +NOW - agoMs + (index % 10) * MINUTE_MS,
      durationMs,
      finish: index < bad ? "length" : "stop",
      resource: { "service.name": service, ...(release && { "service.version": release }) },
      attributes: { "gen_ai.agent.name": route, ...attributes },
    }),
  );
}

async function projectWith(...batches: TestSpan[][]): Promise<TestProject> {
  const scope = await newProject(NOW);
  await scope.send(batches.flat());
  return scope;
}

const compare = async (scope: TestProject, query: string) => compareRuns(scope, parseCompareRequest(query));

const shop = await projectWith(
  runs("v1", 200, { bad: 2 }),
  runs("v1", 100, { agoMs: 5 * HOUR_MS }),
  runs("v1", 50, { route: "title" }),
  runs("v2", 100, { bad: 30, durationMs: 3000 }),
  runs("v2", 20, { route: "title", durationMs: 3000 }),
  runs("v3", 300),
  runs(null, 400),
  runs("v1", 70, { service: "billing", bad: 70 }),
  runs("9.0", 500, { service: "billing" }),
);

test("a bad release fails against the usual one of its own service, and every count agrees with its list", async () => {
  const comparison = await compare(shop, "candidate=v2");
  const { candidate, baseline, routes } = comparison;
  expect(comparison).toMatchObject({
    verdict: "fail",
    sentence:
      "v2 is worse than v1: 25% (30 of 120) against 0.6% (2 of 350) of runs ended badly. The ending that rose most is Truncated. The route that suffers most is chat.",
    baseline: { value: "v1", runs: 350, perRun: { medianMs: 1000 } },
    candidate: { runs: 120, perRun: { inputTokens: 900, outputTokens: 124, medianMs: 3000, p95Ms: 3000 } },
    routes: [{ operation: "chat" }, { operation: "title" }],
  });
  expect(candidate.perRun.costUsd).toBeGreaterThan(baseline.perRun.costUsd);
  const rates = [candidate, baseline].flatMap(({ runs, filter, bad, unknown, endings }) => [
    { bad: runs, filter },
    bad,
    unknown,
    ...endings,
  ]);
  for (const { bad, filter } of [...rates, ...routes.flatMap((route) => [route.candidate, route.baseline])]) {
    expect((await countTraces(shop, filter)).total).toBe(bad);
  }
});

test("a good release passes, and runs without a value can be the baseline", async () => {
  expect(await compare(shop, "candidate=v3")).toMatchObject({ verdict: "pass", basis: "same_time", notes: [] });
  expect((await compare(shop, "candidate=v2&baseline=(none)")).baseline.runs).toBe(400);
});

test("a filter that would bias the count is left out, and named", async () => {
  expect(await compare(shop, "candidate=v2&release=v2&outcome=ok&ending=answered")).toMatchObject({
    verdict: "fail",
    candidate: { runs: 120 },
    notes: expect.arrayContaining([expect.stringContaining("The filter on outcome, release, ending was left out")]),
  });
});

test.each([
  ["candidate=v22", "No finished run in this range has the release v22. Those with runs: v2, 9.0, v1, v3."],
  ["candidate=v2&service=shpo", "No finished run under this filter has the release v2."],
  ["candidate=v2&baseline=old", "No finished run in this range has the release old."],
  ["candidate=v2&baseline=9.0", "v2 and 9.0 served no route in common"],
  ["candidate=p1&by=prompt_version", "has the prompt version p1. None has any."],
  ["candidate=gpt-4o&by=model", "No other model has runs"],
])("%s waits, and says why", async (query, sentence) => {
  expect(await compare(shop, query)).toMatchObject({ verdict: "wait", sentence: expect.stringContaining(sentence) });
});

test("a version that two services use is said to be so", async () => {
  expect((await compare(shop, "candidate=v1")).notes).toContainEqual(expect.stringContaining("billing, shop"));
});

test.each([
  ["", "candidate"],
  ["candidate=v1&candidate=v2", "candidate"],
  ["candidate=%00", "candidate"],
  ["candidate=v1&baseline=v1", "baseline"],
  ["candidate=v1&by=user", "by"],
  ["candidate=v1&by=time", "by"],
  ["candidate=v1&by=attr.flag", "by"],
  ...["-0.1", "1", "2", "2%25", "NaN", "+"].map((margin) => [`candidate=v1&margin=${margin}`, "margin"]),
])("%s is refused for its %s", async (query, key) => {
  await expect(compare(shop, query)).rejects.toMatchObject({ name: "FilterError", key });
});

test("a cut-over is judged against the hours before, and a run that is not finished is left out", async () => {
  const rootless = runs("v2", 1, { bad: 1, agoMs: 0 }).map((one) => ({ ...one, parentSpanId: "1".repeat(16) }));
  const scope = await projectWith(runs("v1", 200, { agoMs: 30 * HOUR_MS }), runs("v2", 50, { bad: 15 }));
  await scope.send(rootless, NOW);
  expect(await compare(scope, "candidate=v2")).toMatchObject({ reason: "no_baseline" });
  expect(await compare(scope, "candidate=v2&range=2d")).toMatchObject({
    verdict: "fail",
    basis: "before_after",
    candidate: { runs: 50 },
    notes: [expect.stringContaining("v2 mostly ran without v1 beside it")],
  });
});

test("a bad release that was replaced, and still has most runs, lets only a good one pass", async () => {
  const earlier = [runs("v1", 600, { bad: 150, agoMs: 5 * HOUR_MS }), runs("v2", 400, { agoMs: 2 * HOUR_MS })];
  const scope = await projectWith(...earlier, runs("bad", 200, { bad: 20 }), runs("good", 300));
  expect(await compare(scope, "candidate=bad")).toMatchObject({
    verdict: "wait",
    baseline: { value: "v1" },
    sentence:
      "v1 has most runs, but the better v2 had replaced it, and bad does not pass against that: 10% (20 of 200) against 0% (0 of 400) of runs ended badly. Give v2 as the baseline.",
  });
  const others = ["candidate=bad&baseline=v2", "candidate=bad&baseline=v1", "candidate=good", "candidate=v2"];
  const replies = await Promise.all(others.map((query) => compare(scope, query)));
  expect(replies.map(({ verdict }) => verdict)).toEqual(["fail", "pass", "pass", "pass"]);
});

test("a busy service does not carry a small one that broke under the same version", async () => {
  const small = [runs("v1", 60, { service: "mail" }), runs("v2", 15, { service: "mail", bad: 12 })];
  const scope = await projectWith(runs("v1", 300), runs("v2", 1500), ...small);
  expect(await compare(scope, "candidate=v2")).toMatchObject({
    verdict: "wait",
    sentence: expect.stringContaining("in the service mail it is worse than v1, where 80% (12 of 15) against 0%"),
  });
  expect((await compare(scope, "candidate=v2&service=shop")).verdict).toBe("pass");
});

test("sides that ran in different environments are said to", async () => {
  const [production, staging] = ["production", "staging"].map((name) => ({
    attributes: { "deployment.environment.name": name },
  }));
  const scope = await projectWith(runs("v1", 30, production), runs("v1", 10, staging), runs("v2", 10, staging));
  const notes = async (query: string) => (await compare(scope, query)).notes.join();
  expect(await notes("candidate=v2")).toContain("v2 ran in staging, and v1 in production, staging.");
  expect(await notes("candidate=v2&environment=staging")).toBe("");
});

test("cancelled runs are not bad, but a rise in them is told", async () => {
  const cancelled = runs("v2", 60, { attributes: { "lastword.ending": "cancelled" } });
  expect(await compare(await projectWith(runs("v1", 300), runs("v2", 240), cancelled), "candidate=v2")).toMatchObject({
    verdict: "pass",
    notes: ["The ending Cancelled rose from 0% to 20%. It does not count as bad."],
  });
});

test("a sampler that keeps every bad run on one side only does not make that side worse", async () => {
  const kept = runs("v2", 95, { attributes: { SampleRate: 10 } });
  const scope = await projectWith(runs("v1", 400, { bad: 20 }), runs("v2", 50, { bad: 50 }), kept);
  const { verdict, candidate, difference } = await compare(scope, "candidate=v2");
  expect([verdict, candidate.runs, shareOf(candidate.bad)]).toEqual(["wait", 145, 0.05]);
  expect(difference.estimate).toBeCloseTo(0);
});

test("the baseline is the value that served most runs, though fewer of them arrived", async () => {
  const stable = runs("v1", 40, { attributes: { SampleRate: 100 } });
  const scope = await projectWith(stable, runs("v2", 400, { bad: 80 }), runs("v3", 300, { bad: 30 }));
  expect((await compare(scope, "candidate=v3")).baseline).toMatchObject({ value: "v1", runs: 40 });
});

test("a run that fell back counts for the model that answered, and the reply says so", async () => {
  const root = span({ start: +NOW - HOUR_MS, durationMs: 3000 });
  const failed = call({
    parent: root,
    model: "new",
    failed: true,
    durationMs: 500,
    attributes: { "error.type": "429" },
  });
  const scope = await projectWith([root, failed, call({ parent: root, start: root.start + 1000, durationMs: 500 })]);
  expect(await compare(scope, "by=model&candidate=new&baseline=gpt-4o")).toMatchObject({
    candidate: { runs: 0 },
    baseline: { runs: 1 },
    notes: [expect.stringContaining("A retry repaired 1 call to new")],
  });
});

test("a dimension of the project's own is compared, against the runs that lack it if need be", async () => {
  const empty = await newProject(NOW);
  await changeAttributes(db, empty.project.id, { keptAttributes: ["flag"], dimensions: ["flag"] }, NOW);
  const scope = { ...empty, project: await findProject(db, empty.project.slug) };
  const flagged = runs("v1", 50, { bad: 20, attributes: { flag: "on" } });
  await ingest.accept(scope.project, "traces", "json", Buffer.from(otlpJson([...flagged, ...runs("v1", 200)])), NOW);
  const { verdict, sentence, candidate, baseline } = await compare(scope, "by=attr.flag&candidate=on&attr.flag=on");
  expect(sentence).toContain('flag=on is worse than "no flag": 40%');
  expect([verdict, baseline.value, baseline.runs]).toEqual(["fail", "(none)", 200]);
  for (const { runs, filter } of [candidate, baseline]) expect((await countTraces(scope, filter)).total).toBe(runs);
});

test("a value that came after its dimension overflowed is not said to have no runs", async () => {
  const scope = await newProject(NOW);
  await countBy(scope, "flag");
  const flags = Array.from({ length: OWN_ALLOWANCES.runs.service }, (_, flag) => flag);
  await scope.send(flags.flatMap((flag) => runs("v1", 1, { attributes: { flag } })));
  await scope.send(runs("v1", 1, { attributes: { flag: "late" } }));
  expect(await compare(scope, "by=attr.flag&candidate=late")).toMatchObject({
    verdict: "wait",
    sentence: expect.stringContaining("too many values"),
  });
});
