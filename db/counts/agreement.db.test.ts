import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS, floorTo, MINUTE_MS } from "@/lib/base/time";
import { filtersBySpan, filterWith, parseFilter } from "@/lib/model/filter";
import { isOk } from "@/lib/model/summarize";
import { createTestIngest } from "@/testing/ingest";
import { randomTraces } from "@/testing/random-traces";
import { call, span } from "@/testing/spans";
import { callPages } from "../traces/export-pages";
import { getTrace } from "../traces/trace-detail";
import { listTraces } from "../traces/trace-list";
import { callMetrics } from "./call-counts";
import { readHistogram } from "./histogram";
import { tallyEntries } from "./tally";
import { countTraces } from "./trace-counts";

const { newProject } = await createTestIngest();
const scope = await newProject();
const [sampled] = fc.sample(randomTraces(+scope.now, 3 * DAY_MS, { minLength: 150, maxLength: 150 }), {
  seed: 1,
  numRuns: 1,
});
// Calls on both sides of the minute that makes one long, and some that outlast many buckets.
const DURATIONS_MS = [0, 5, 1200, 45_000, 60_000, 60_001, 600_000, 5 * 3_600_000];
const spans = sampled.map((one, index) => ({ ...one, durationMs: DURATIONS_MS[index % DURATIONS_MS.length] }));
// Half is folded into the counts and half is still pending.
await scope.send(spans.filter((_, index) => index % 2));
await scope.fold();
await scope.send(spans.filter((_, index) => index % 2 === 0));
const traces = await Promise.all([...new Set(spans.map((one) => one.traceId))].map((id) => getTrace(scope, id)));

/** The contract's rules, applied span by span with no counts or indexes. */
function expected(filter) {
  const inRange = (time) => time >= +filter.time.from && time < +filter.time.to;
  const allows = (values, ...own) => values.length === 0 || own.some((value) => values.includes(value));
  const timeOf = ({ span }) => (filter.at === "end" ? span.endUs : span.startUs) / 1000;
  const found = { ids: [], calls: 0, times: [], tokens: 0 };
  for (const trace of traces) {
    const notable = trace.spans.filter((one) => one.role === "call" || one.cause);
    const head = trace.spans.find((one) => one.span.spanId === "1".padStart(16, "0"));
    const matching = (notable.length > 0 ? notable : [head]).filter(
      (one) =>
        allows(filter.outcome, ...one.chips, ...one.marks, isOk(trace) && "ok") &&
        allows(filter.model, one.model) &&
        allows(filter.cause, one.cause) &&
        ["service", "user", "operation"].every((key) => allows(filter[key], one.dimensions[key])),
    );
    const timely = matching.filter((one) => inRange(timeOf(one)));
    for (const one of timely.filter(({ role }) => role === "call")) {
      found.calls++;
      found.times.push(timeOf(one));
      found.tokens += one.usage.output ?? 0;
    }
    if (filtersBySpan(filter) ? timely.length > 0 : matching.length > 0 && inRange(+trace.startTime))
      found.ids.push(trace.traceId);
  }
  return found;
}

async function allPages(within, filter, sort, limit) {
  const pages = [await listTraces(within, filter, { sort, limit })];
  while (pages.at(-1).nextCursor)
    pages.push(await listTraces(within, filter, { sort, limit, cursor: pages.at(-1).nextCursor }));
  return pages;
}
const idsOf = (pages) => pages.flatMap((page) => page.traces.map((trace) => trace.traceId));

const some = (...values) =>
  fc.oneof(fc.constant([]), fc.constant([]), fc.subarray(values, { minLength: 1, maxLength: 2 }));
// A range ends on a span's very start or end, where a slip shows.
const instant = fc
  .noBias(fc.tuple(fc.constantFrom(...spans), fc.constantFrom(0, 1), fc.boolean()))
  .map(([one, after, atEnd]) => one.start + (atEnd ? one.durationMs : 0) + after);
const filters = fc
  .record({
    outcome: some("ok", "truncated", "blocked", "failed"),
    model: some("a", "b"),
    cause: fc.constantFrom([], [], [], ["tool_error"], ["output_truncated"]),
    service: some("web", "worker"),
    operation: some("planner", "handle request"),
    user: some("u1", "u2"),
    at: fc.constantFrom("start", "end"),
    time: fc.tuple(instant, instant).map((ends) => ({
      from: new Date(Math.min(...ends)),
      to: new Date(Math.max(...ends) + Number(ends[0] === ends[1])),
    })),
  })
  .map(filterWith);

test("for any filter and range, the list, its counts and every facet agree with the spans", async () => {
  let nonEmpty = 0;
  await fc.assert(
    fc.asyncProperty(filters, async (filter) => {
      const { ids, calls, times, tokens } = expected(filter);
      nonEmpty += Number(ids.length > 0);
      expect(idsOf(await allPages(scope, filter, undefined, 500)).sort()).toEqual(ids.sort());
      expect((await callMetrics(scope, filter)).matching).toBe(calls);
      const { buckets, bucketMs } = await readHistogram(scope, filter, 60);
      expect(buckets.reduce((sum, bucket) => sum + bucket.count, 0)).toBe(calls);
      expect(buckets.map((bucket) => bucket.count)).toEqual(
        buckets.map(({ start }) => times.filter((time) => time >= +start && time < +start + bucketMs).length),
      );
      const byMinute = await tallyEntries(scope, filter, { by: [], bucketMs: MINUTE_MS });
      expect(byMinute.flatMap(({ bucket, count }) => Array(count).fill(+bucket)).sort()).toEqual(
        times.map((time) => +floorTo(time, MINUTE_MS)).sort(),
      );
      expect(byMinute.reduce((sum, row) => sum + row.output_tokens, 0)).toBe(tokens);
      expect((await callPages(scope, filter, true).next()).value).toHaveLength(calls);
      const { total, facets } = await countTraces(scope, filter);
      expect(total).toBe(ids.length);
      for (const [key, value] of [
        ["outcome", "ok"],
        ["outcome", "truncated"],
        ["outcome", "failed"],
        ["model", "a"],
        ["service", "web"],
      ]) {
        const shown = facets[key].find((facet) => facet.value === value)?.traces ?? 0;
        expect(shown, `${key}=${value}`).toBe(expected({ ...filter, [key]: [value] }).ids.length);
      }
    }),
    { seed: 1, numRuns: 80, endOnFailure: true },
  );
  expect(nonEmpty).toBeGreaterThan(40);
});

test.each([
  ["time", true, (trace) => +trace.startTime],
  ["duration", true, (trace) => trace.durationMs],
  ["tokens", false, (trace) => (trace.inputTokens ?? 0) + (trace.outputTokens ?? 0)],
])("paging by %s skips and repeats nothing, forwards or back", async (key, descending, value) => {
  const [filter, sort] = [parseFilter("range=7d"), { key, descending }];
  const pages = await allPages(scope, filter, sort, 17);
  const ascending = traces
    .toSorted((a, b) => value(a) - value(b) || (a.traceId < b.traceId ? -1 : 1))
    .map((trace) => trace.traceId);
  expect(idsOf(pages)).toEqual(descending ? ascending.reverse() : ascending);
  const back = await listTraces(scope, filter, { sort, limit: 17, cursor: pages[1].previousCursor });
  expect(back).toEqual(pages[0]);
  await expect(
    listTraces(scope, filter, { sort: { key, descending: !descending }, limit: 5, cursor: back.nextCursor }),
  ).rejects.toThrow(/cursor/);
});

test("short pages, where the walk often runs out of budget, give the same traces in every order", async () => {
  const sorts = fc.record({ key: fc.constantFrom("time", "duration", "tokens"), descending: fc.boolean() });
  await fc.assert(
    fc.asyncProperty(filters, sorts, async (filter, sort) => {
      const whole = idsOf(await allPages(scope, filter, sort, 500));
      const first = await listTraces(scope, filter, { sort, limit: 1 });
      const second =
        first.nextCursor && (await listTraces(scope, filter, { sort, limit: 1, cursor: first.nextCursor }));
      expect(whole.toSorted()).toEqual(expected(filter).ids.sort());
      expect(idsOf(second ? [first, second] : [first])).toEqual(whole.slice(0, 2));
    }),
    { seed: 2, numRuns: 40, endOnFailure: true },
  );
});

test("matches behind many other traces are found, however many entries each has", async () => {
  const busy = await newProject();
  const roots = [1, 2, 3].map((n) => span({ start: +busy.now - n * 3_600_000 }));
  const cutOffs = roots.flatMap((parent) => Array.from({ length: 30 }, () => call({ parent, finish: "length" })));
  await busy.send([...roots, ...cutOffs, ...Array.from({ length: 200 }, () => call())]);
  const pages = await allPages(busy, parseFilter("outcome=truncated"), undefined, 2);
  expect(idsOf(pages)).toEqual(roots.map(({ traceId }) => traceId));
});

test("with thousands of matches the list takes another route to the same traces", async () => {
  const busy = await newProject();
  const from = +busy.now - 600_000;
  const earlyRoot = span({ start: from - 300_000 });
  const crossing = [
    earlyRoot,
    call({ parent: earlyRoot, finish: "length", start: from, attributes: { "user.id": "u1" } }),
  ];
  const lateRoot = span({ start: from - 1 });
  const missing = [lateRoot, call({ parent: lateRoot, finish: "length" }), call({ parent: lateRoot, start: from })];
  const many = Array.from({ length: 4100 }, (_, n) =>
    call({ finish: "length", start: from + n, attributes: { "user.id": "u1" } }),
  );
  await busy.send([...many, ...crossing, ...missing, call({ start: from })]);
  for (const user of [[], ["u1"]]) {
    const filter = filterWith({ outcome: ["truncated"], user, time: { from: new Date(from) } });
    const ids = idsOf(await allPages(busy, filter, undefined, 2000));
    expect(new Set(ids)).toEqual(new Set([...many, earlyRoot].map((one) => one.traceId)));
    expect((await countTraces(busy, filter)).total).toBe(4101);
  }
});

test("by the end, a range with no other filter lists the traces whose calls ended in it", async () => {
  const small = await newProject();
  const ago = (minutes) => +small.now - minutes * MINUTE_MS;
  const slow = call({ start: ago(12), durationMs: 10 * MINUTE_MS });
  const overnight = call({ start: ago(3000), durationMs: 2999 * MINUTE_MS });
  await small.send([slow, overnight, call({ start: ago(12) }), call({ start: ago(4), durationMs: 10 * MINUTE_MS })]);
  const filter = filterWith({ at: "end", time: { from: new Date(ago(5)), to: small.now } });
  expect(idsOf(await allPages(small, filter, undefined, 1))).toEqual([slow.traceId, overnight.traceId]);
  expect((await countTraces(small, filter)).total).toBe(2);
  expect((await callMetrics(small, filter)).calls).toBe(2);
  expect(idsOf(await allPages(small, { ...filter, q: slow.spanId }, undefined, 5))).toContain(slow.traceId);
  expect(() => parseFilter("at=finish")).toThrow("Use one of: start, end.");
});

test("search finds a name as typed, and a pasted id outside the range", async () => {
  const small = await newProject();
  const [percent, old] = [span({ name: "Refund 100%" }), span({ name: "Refund 1000", start: +small.now - 5 * DAY_MS })];
  await small.send([percent, old]);
  const search = async (query) => idsOf(await allPages(small, parseFilter(query), undefined, 10));
  expect(await search("range=7d&q=refund 100%25")).toEqual([percent.traceId]);
  expect(await search("range=7d&q=_")).toEqual([]);
  expect(await search(`q=${old.traceId.toUpperCase()}`)).toEqual([old.traceId]);
  expect(await search(`q=${percent.spanId}`)).toEqual([percent.traceId]);
});

test("a rate is null without calls, and an outcome never narrows its denominator", async () => {
  const small = await newProject();
  expect((await callMetrics(small, parseFilter(""))).rates.truncated_rate).toBeNull();
  await small.send([call({ finish: "length" }), call(), call(), call({ start: +small.now + 3_600_000 })]);
  expect(await callMetrics(small, parseFilter("outcome=truncated"))).toMatchObject({
    calls: 4,
    matching: 1,
    rates: { truncated_rate: 0.25 },
  });
});
