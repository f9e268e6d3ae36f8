import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { filterWith, parseFilter } from "@/lib/model/filter";
import { finishedAfterMs } from "@/lib/model/runs";
import { isOk } from "@/lib/model/summarize";
import { BAD_ENDINGS } from "@/lib/outcome/endings";
import { createTestIngest } from "@/testing/ingest";
import { randomTraces } from "@/testing/random-traces";
import { call, span } from "@/testing/spans";
import { deleteTraces } from "../deletion/delete-traces";
import { settleTraces } from "../ingest/settle";
import { callPages } from "../traces/export-pages";
import { getTrace } from "../traces/trace-detail";
import { listTraces } from "../traces/trace-list";
import { callMetrics } from "./call-counts";
import { runMetrics } from "./run-counts";
import { tallyEntries } from "./tally";
import { countTraces } from "./trace-counts";

const { db, newProject } = await createTestIngest();

const listed = async (scope, filter, options = {}) =>
  (await listTraces(scope, filter, { limit: 500, ...options })).traces.map(({ traceId }) => traceId);

test("for any filter and range, the counts of runs agree with their lists and with the traces", async () => {
  const scope = await newProject();
  const [spans] = fc.sample(randomTraces(+scope.now - DAY_MS, DAY_MS, { minLength: 120, maxLength: 120 }), {
    seed: 3,
    numRuns: 1,
  });
  await scope.send(spans.filter((_, index) => index % 2));
  await scope.fold();
  await scope.send(spans.filter((_, index) => index % 2 === 0));
  const traces = await Promise.all([...new Set(spans.map((one) => one.traceId))].map((id) => getTrace(scope, id)));

  function expected(filter) {
    const allows = (values, ...own) => values.length === 0 || own.some((value) => values.includes(value));
    const matches = traces.filter((trace) => {
      const run = trace.spans.find((one) => one.decides)?.decides;
      const lastWord = trace.spans.find((one) => one.span.spanId === run?.lastWordId);
      const time = +trace.startTime + (filter.at === "end" ? finishedAfterMs(trace) : 0);
      return (
        run &&
        time >= +filter.time.from &&
        time < +filter.time.to &&
        allows(filter.ending, run.ending, "any", BAD_ENDINGS.includes(run.ending) && "bad") &&
        allows(filter.outcome, ...trace.chips, ...trace.marks, isOk(trace) && "ok") &&
        allows(filter.model, lastWord.model) &&
        ["service", "user"].every((key) => allows(filter[key], lastWord.dimensions[key]))
      );
    });
    return matches.map(({ traceId }) => traceId).sort();
  }

  const some = (...values) => fc.oneof(fc.constant([]), fc.constant([]), fc.subarray(values, { maxLength: 1 }));
  const instant = fc.noBias(fc.tuple(fc.constantFrom(...spans), fc.nat(1))).map(([one, after]) => one.start + after);
  const filters = fc.record({
    ending: fc.constantFrom(["any"], ["bad"], ["answered"], ["truncated", "failed"]),
    outcome: some("ok", "truncated", "failed"),
    model: some("a", "b"),
    service: some("web", "worker"),
    user: some("u1", "u2"),
    at: fc.constantFrom("start", "end"),
    time: fc
      .tuple(instant, instant)
      .map((ends) => ({ from: new Date(Math.min(...ends)), to: new Date(Math.max(...ends) + 1) })),
  });
  let nonEmpty = 0;
  await fc.assert(
    fc.asyncProperty(filters.map(filterWith), async (filter) => {
      const ids = expected(filter);
      nonEmpty += Number(ids.length > 0);
      expect((await listed(scope, filter)).sort()).toEqual(ids);
      expect((await countTraces(scope, filter)).total).toBe(ids.length);
      const { facets } = await countTraces(scope, { ...filter, ending: [] });
      const shown = facets.ending.find(({ value }) => value === "bad")?.traces ?? 0;
      expect(shown).toBe(expected({ ...filter, ending: ["bad"] }).length);
      const { runs, bad } = await runMetrics(scope, filter);
      expect([runs, bad]).toEqual(
        ["any", "bad"].map((ending) => expected({ ...filter, outcome: [], ending: [ending] }).length),
      );
    }),
    { seed: 1, numRuns: 40, endOnFailure: true },
  );
  expect(nonEmpty).toBeGreaterThan(20);
});

test("a run without its root is counted 5 minutes after its last span, and an alert's window then meets it", async () => {
  const scope = await newProject();
  const failed = call({ parent: span(), failed: true });
  await scope.send([failed]);
  await settleTraces(db);
  expect(await runMetrics(scope, parseFilter(""))).toMatchObject({ runs: 0 });
  expect(await listed(scope, parseFilter("ending=any"))).toEqual([]);
  expect((await listTraces(scope, parseFilter(""), { limit: 1 })).traces).toMatchObject([{ ending: "failed" }]);

  const finish = failed.start + failed.durationMs + 5 * MINUTE_MS;
  await settleTraces(db, new Date(finish - 1));
  expect(await runMetrics(scope, parseFilter(""))).toMatchObject({ runs: 0 });
  await settleTraces(db, new Date(finish));
  const window = filterWith({ at: "end", time: { from: new Date(finish - 1000), to: new Date(finish + 1000) } });
  expect(await runMetrics(scope, window)).toMatchObject({ runs: 1, bad: 1, endings: { failed: 1 } });
});

test("a growing run rewrites none of its calls, and is sorted by what it has come to", async () => {
  const scope = await newProject();
  const root = span({ durationMs: 30_000 });
  const step = (n) => call({ parent: root, start: root.start + n * 1000, durationMs: 900, finish: "length" });
  const versions = async () =>
    (await db.reader`select xmin::text from entries where trace_id = ${root.traceId} order by start_time`).map(
      ({ xmin }) => xmin,
    );
  await scope.send([step(1), step(2)]);
  const before = await versions();
  await scope.send([step(3)]);
  expect(await versions()).toEqual([...before, expect.any(String)]);

  const whole = span();
  const user = { "user.id": "u1" };
  await scope.send([
    whole,
    ...[0, 1].map((n) => call({ parent: whole, start: whole.start + n * 2000, attributes: user })),
  ]);
  await scope.send([{ ...step(4), attributes: { ...step(4).attributes, ...user } }]);
  const byTokens = { sort: { key: "tokens", descending: true }, limit: 1 };
  expect(await listed(scope, parseFilter("user=u1"), byTokens)).toEqual([root.traceId]);
});

test("a run is counted once with all its tokens, exports all its calls, and goes with its trace", async () => {
  const scope = await newProject();
  const root = span({ durationMs: 5000 });
  const cut = call({ parent: root, start: root.start + 2000, durationMs: 900, finish: "length", model: "gpt-4o-mini" });
  await scope.send([call({ parent: root, durationMs: 900 })]);
  await scope.send([cut, root]);
  await scope.send([cut, call(), span()]);

  const bad = parseFilter("ending=bad");
  const [spent] = await tallyEntries(scope, parseFilter("cause=output_truncated&ending=bad"), {
    by: ["model"],
    unit: "run",
  });
  expect(spent).toMatchObject({ model: "gpt-4o-mini", count: 1, input_tokens: 1800, output_tokens: 336 });
  expect(spent.cost_nanos).toBeGreaterThan(0);
  expect(await callMetrics(scope, bad)).toMatchObject({ calls: 3, counts: { truncated: 1 } });
  expect((await callPages(scope, bad, true).next()).value).toHaveLength(2);
  expect(await listed(scope, parseFilter("outcome=truncated&model=gpt-4o"))).toEqual([]);
  expect((await listTraces(scope, bad, { limit: 1 })).traces).toMatchObject([
    { outcomeCounts: { truncated: 1 }, focus: { spanId: cut.spanId, outputTokens: 256 } },
  ]);

  await deleteTraces(db, scope.project.id, [root.traceId]);
  expect(await runMetrics(scope, bad)).toMatchObject({ runs: 1, bad: 0, endings: { answered: 1 } });
});
