import { expect, test } from "vitest";
import { callMetrics } from "@/db/counts/call-counts";
import { runMetrics } from "@/db/counts/run-counts";
import { outdateEveryTrace, reclassifyBatch } from "@/db/ingest/reclassify";
import { listTraces } from "@/db/traces/trace-list";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";

const ingest = await createTestIngest();
const ALL = parseFilter("");
const START = Date.now() - 60_000;
const AGENT = { "gen_ai.operation.name": "invoke_agent" };
const FAILED = {
  failed: true,
  attributes: { "error.type": "RateLimitError", "gen_ai.usage.input_tokens": 0, "gen_ai.usage.output_tokens": 0 },
};
const OTHER_PROCESS = { "service.name": "checkout", "service.instance.id": "other" };
const failedWith = (status) => ({ failed: true, attributes: { "http.response.status_code": status } });
const answered = (id, finish = "stop") => ({
  finish,
  attributes: { "gen_ai.response.id": id, "gen_ai.usage.output_tokens": 80 },
});

const ofClient = (given) => call({ scope: "com.anthropic.sdk.python", start: START + 5, durationMs: 990, ...given });
const ofLibrary = (given) => call({ scope: "@traceloop/library", start: START, durationMs: 1000, ...given });
function run(given) {
  const agent = span({ attributes: AGENT, start: START - 5, durationMs: 1010 });
  return [ofLibrary({ parent: agent, ...given }), agent];
}

async function countsOf(...batches) {
  const scope = await ingest.newProject();
  for (const batch of batches) await scope.send(batch);
  const [{ calls, counts }, { runs }] = await Promise.all([callMetrics(scope, ALL), runMetrics(scope, ALL)]);
  return { scope, calls, runs, truncated: counts.truncated, failed: counts.failed };
}

// Only the client saw the finish.
const [client, inRun] = [ofClient(answered("msg_1", "length")), run(answered("msg_1", "unknown"))];

test.each([
  ["in one batch", [[client, ...inRun]]],
  ["the echo first", [[client], inRun]],
  ["the echo last", [inRun, [client]]],
  ["each twice", [[client], inRun, [client], [...inRun, client, client]]],
])("a call in two traces counts once in its run, with the better account: %s", async (_, batches) => {
  const { scope, ...counts } = await countsOf(...batches);
  expect(counts).toMatchObject({ calls: 1, runs: 1, truncated: 1 });
  const { traces } = await listTraces(scope, parseFilter("ending=truncated"), { limit: 10 });
  expect(traces).toMatchObject([{ traceId: inRun[0].traceId, inputTokens: 900 }]);

  await outdateEveryTrace(scope.db, scope.project.id);
  expect(await reclassifyBatch(scope.db, scope.project.id)).toMatchObject({ traces: 2 });
  expect(await callMetrics(scope, ALL)).toMatchObject({ calls: 1, counts: { truncated: 1 } });
});

const proof = [ofClient(answered("msg_0")), ofLibrary(answered("msg_0"))];
const failures = Array.from({ length: 20 }, () => [ofClient(FAILED), ofLibrary(FAILED)]);
const sides = [0, 1].map((side) => failures.map((pair) => pair[side]));

test.each([
  ["before", [proof, ...sides]],
  ["after", [...sides, proof]],
])("failures that come at once count once each, with an id of the same two libraries %s them", async (_, batches) => {
  expect(await countsOf(...batches)).toMatchObject({ calls: 21, failed: 20, runs: 21 });
});

test("a failure that only the client saw is not lost in a burst of those that both did", async () => {
  const batches = [proof, [ofClient(FAILED)], sides[1], sides[0], sides[1]];
  expect(await countsOf(...batches)).toMatchObject({ failed: 21 });
});

const NO_COUNTS = { "gen_ai.usage.input_tokens": 0, "gen_ai.usage.output_tokens": 0 };
const SILENT = { finish: "unknown", attributes: NO_COUNTS };
const threw = (type, more) => ({ failed: true, attributes: { ...NO_COUNTS, "error.type": type, ...more } });
const BY_ADA = { "user.id": "ada" };

test.each([
  ["the client", ofClient(SILENT), ofLibrary(threw("ConnectionError", BY_ADA))],
  [
    "the library",
    ofClient(threw("ConnectionError")),
    ofLibrary({ ...SILENT, attributes: { ...NO_COUNTS, ...BY_ADA } }),
  ],
])("a failure that %s could not tell counts once, with its cause and its user", async (_, one, other) => {
  const { scope, calls } = await countsOf(proof, [one, other]);
  const { traces } = await listTraces(scope, parseFilter("user=ada&cause=network"), { limit: 10 });
  expect([calls, traces.length]).toEqual([2, 1]);
});

test("a span that tells nothing does not take the twin of one that does", async () => {
  const clients = [ofClient(SILENT), ofClient(threw("ConnectionError"))];
  const libraries = [ofLibrary(SILENT), ofLibrary(threw("CancelledError"))];
  const { scope } = await countsOf(proof, [...clients, ...libraries]);
  expect(await callMetrics(scope, ALL)).toMatchObject({ calls: 3, counts: { failed: 1, cancelled: 1 } });
});

test("a request's own failure is not taken for the echo of a library's beside it", async () => {
  const request = span({ attributes: BY_ADA });
  const own = ofClient({ ...FAILED, parent: request, durationMs: 500 });
  const { scope, failed } = await countsOf(proof, [request, own, ofClient(FAILED), ofLibrary(FAILED)]);
  expect([failed, (await callMetrics(scope, parseFilter("user=ada"))).calls]).toEqual([2, 1]);
});

test("the first echoes find calls that came long before any was expected", async () => {
  const ids = Array.from({ length: 200 }, (_, at) => answered(`msg_a${at}`));
  expect(await countsOf(ids.flatMap(run), ids.map(ofClient))).toMatchObject({ calls: 200, runs: 200 });
});

test("answers with no id count once each where one process gave them equal counts", async () => {
  const [clients, libraries] = [ofClient, ofLibrary].map((make) =>
    Array.from({ length: 9 }, () => make({ finish: "length" })),
  );
  expect(await countsOf(clients, libraries.slice(1))).toMatchObject({ calls: 9, truncated: 9 });
  expect(await countsOf([ofClient({}), ofLibrary({ resource: OTHER_PROCESS })])).toMatchObject({ calls: 2 });
});

test("two calls that our SDK nested under each other's spans both count", async () => {
  const [good, bad] = [ofLibrary(answered("msg_12")), ofLibrary(FAILED)];
  const stated = { "lastword.finish_normalized": "stop", "gen_ai.response.id": "msg_12" };
  const inner = [
    call({ scope: "lastword-sdk", parent: bad, attributes: stated }),
    call({
      ...FAILED,
      scope: "lastword-sdk",
      parent: good,
      attributes: { "lastword.finish_normalized": "error", "lastword.error_kind": "rate_limit" },
    }),
  ];
  expect(await countsOf([...inner, good, bad])).toMatchObject({ calls: 2, failed: 1 });
});

test("equal tokens join no calls of two frameworks, nor their failures after that", async () => {
  const ofOther = (given) => call({ start: START, durationMs: 1000, ...given });
  expect(await countsOf([ofLibrary({}), ofOther({})], [ofLibrary(FAILED), ofOther(FAILED)])).toMatchObject({
    calls: 4,
    failed: 2,
  });
});

test("a server that repeats its id has each call counted once", async () => {
  const pairs = ["stop", "length", "stop", "length"].map((finish) => [
    ofClient(answered("1", finish)),
    ofLibrary(answered("1", finish)),
  ]);
  expect(await countsOf([ofClient(answered("1")), ...pairs.flat()])).toMatchObject({ calls: 5, truncated: 2 });
});

test("of two roots, the one with a session counts", async () => {
  const named = ofLibrary({ durationMs: 900, attributes: { "gen_ai.response.id": "msg_11", "session.id": "s1" } });
  const { scope, calls } = await countsOf([named, call({ ...answered("msg_11"), start: START })]);
  expect([calls, (await callMetrics(scope, parseFilter("session=s1"))).calls]).toEqual([1, 1]);
});

test("times alone join no calls", async () => {
  expect(await countsOf(...sides)).toMatchObject({ calls: 40, failed: 40 });
});

test("failures whose twins are in their own traces stay apart, also while one lacks its outer span", async () => {
  const outer = Array.from({ length: 6 }, (_, at) => ofLibrary({ ...FAILED, parent: at % 2 ? span() : undefined }));
  const inner = outer.map((parent) => ofClient({ ...FAILED, parent }));
  expect(await countsOf(proof, inner, outer.slice(0, 3), outer.slice(3))).toMatchObject({ calls: 7, failed: 6 });
});

test("of three libraries, one counts, whichever comes last", async () => {
  const id = answered("msg_2");
  const third = call({ ...id, start: START + 2, durationMs: 995 });
  expect(await countsOf([ofClient(id)], [third], run(id))).toMatchObject({ calls: 1, runs: 1 });
});

test("the client's span under a request is an echo, and under an agent it stays", async () => {
  const under = (parent) => [parent, ofClient({ ...answered("msg_3"), parent })];
  expect(await countsOf(under(span()), run(answered("msg_3")))).toMatchObject({ calls: 1, runs: 1 });
  expect(await countsOf(under(span({ attributes: AGENT })), run(answered("msg_3")))).toMatchObject({ calls: 2 });
});

test.each([
  ["other responses", ofClient(answered("msg_4")), ofLibrary(answered("msg_5"))],
  ["one library", ofClient(FAILED), ofClient(FAILED)],
  [
    "other services",
    ofClient(answered("msg_6")),
    ofLibrary({ ...answered("msg_6"), resource: { "service.name": "b" } }),
  ],
  ["other models", ofClient(FAILED), ofLibrary({ ...FAILED, model: "o3" })],
  ["other times", ofClient(FAILED), ofLibrary({ ...FAILED, start: START + 2000 })],
  ["other statuses", ofClient(failedWith(429)), ofLibrary(failedWith(500))],
  ["a status and none", ofClient(failedWith(429)), ofLibrary(SILENT)],
  ["other providers", ofClient(FAILED), ofLibrary(threw("RateLimitError", { "gen_ai.provider.name": "groq" }))],
  ["other users", ofClient(threw("RateLimitError", { "user.id": "bo" })), ofLibrary(threw("RateLimitError", BY_ADA))],
  [
    "other models in other processes, whose server repeats its id",
    ofClient(answered("1")),
    ofLibrary({ ...answered("1"), model: "o3", resource: OTHER_PROCESS }),
  ],
  ["an answer and a failure", ofClient(answered("msg_9")), ofLibrary(FAILED)],
  ["another process", ofClient(FAILED), ofLibrary({ ...FAILED, resource: OTHER_PROCESS })],
  [
    "a cache, which has the id later",
    ofClient(answered("msg_10")),
    ofLibrary({ ...answered("msg_10"), start: START + 2000 }),
  ],
])("calls of %s are two", async (_, one, other) => {
  expect(await countsOf(proof, [one, other])).toMatchObject({ calls: 3, runs: 3 });
});

const served = span({ resource: { "service.name": "proxy" } });
const ofProxy = ({ attributes, ...given }) =>
  call({
    scope: "litellm",
    parent: served,
    resource: { "service.name": "proxy" },
    start: START + 500,
    durationMs: 400,
    attributes: { "litellm.request.route": "/v1/chat/completions", ...attributes },
    ...given,
  });

test("a proxy that got no traceparent adds no call, and names the model behind the alias", async () => {
  const tries = [ofProxy({ ...FAILED, start: START + 50 }), ofProxy({ ...answered("msg_13"), model: "o3" }), served];
  const { scope, ...counts } = await countsOf(tries, run({ ...answered("msg_13"), model: "smart" }));
  expect(counts).toMatchObject({ calls: 1, runs: 1, failed: 0 });
  expect(await callMetrics(scope, parseFilter("model=o3"))).toMatchObject({ calls: 1 });
});

test("a failed try that is paired with another caller's failure leaves the proxy's answer counted", async () => {
  const known = [ofLibrary(answered("msg_15")), ofProxy({ ...answered("msg_15"), parent: span() })];
  const tries = [ofProxy({ ...FAILED, start: START + 50 }), ofProxy(answered("msg_16")), served];
  expect(await countsOf(known, tries, [ofLibrary(FAILED)])).toMatchObject({ calls: 3, failed: 1 });
});

test("a proxy's span that was taken for an echo counts again once its own caller's span comes", async () => {
  const caller = ofLibrary(answered("msg_14"));
  const inside = ofProxy({ ...answered("msg_14"), parent: caller });
  expect(await countsOf([inside], run(answered("msg_14")), [caller])).toMatchObject({ calls: 2 });
});

test("a library's root call counts before the client's, whose parent may never come", async () => {
  const named = ofLibrary({ attributes: { "gen_ai.response.id": "msg_8", "user.id": "ada" } });
  const { scope, calls } = await countsOf([ofClient({ ...answered("msg_8"), parent: span() }), named]);
  expect([calls, (await callMetrics(scope, parseFilter("user=ada"))).calls]).toEqual([1, 1]);
});

test("a user that only the echo names is not copied to the other trace", async () => {
  const named = ofClient({ attributes: { "gen_ai.response.id": "msg_7", "user.id": "only-here" } });
  const { scope, calls } = await countsOf([named, ...run(answered("msg_7"))]);
  const notes = await scope.db.writer`select facts from span_logs where project_id = ${scope.project.id}`;
  expect([calls, notes.length]).toEqual([1, 2]);
  expect(JSON.stringify(notes)).not.toContain("only-here");
});
