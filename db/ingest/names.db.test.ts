import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { ALLOWANCES } from "@/lib/model/value-limit";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { callMetrics } from "../counts/call-counts";
import { MOST_FOUND_BY_NAME } from "../counts/search";
import { syncIssues } from "../counts/sync-issues";
import { countTraces } from "../counts/trace-counts";
import { listOverflows, overflowedTerms } from "../coverage/overflow";
import { listIssues } from "../issues/list";
import { findNewTraces } from "../traces/new-traces";
import { listTraces } from "../traces/trace-list";
import { Catalog } from "./catalog";

const { db, newProject } = await createTestIngest();
const list = async (scope, query = "") => (await listTraces(scope, parseFilter(query), { limit: 500 })).traces;
const many = (length, make) => Array.from({ length }, (_, n) => make(n)).flat();
/** No rule can tell it from a word. */
const slug = (n) => `item-${[...String(n)].map((digit) => "klmnopqrst"[digit]).join("")}`;
const ROUTE = { "http.route": "/orders/:id", "http.request.method": "GET" };

test.each([
  ["GET /orders/:id", (n) => ({ name: `GET /orders/${slug(n)}`, attributes: ROUTE })],
  ["GET /orders/:id", (n) => ({ name: `order ${n}`, attributes: ROUTE })],
  ["GET /orders/:id", () => ({ name: "HTTP GET", attributes: { "http.route": "/orders/:id" } })],
  ["checkout", () => ({ name: "checkout", attributes: ROUTE })],
  ["GET /orders/*", (n) => ({ name: `GET /orders/${n ** 5}` })],
  ["GET /orders/*", (n) => ({ name: `GET /orders/${n}`, attributes: { "http.route": "/*" } })],
  ["GET /orders/*", (n) => ({ name: `GET /orders/${n}`, attributes: { "http.route": `/orders/${n}` } })],
  ["GET /forms/step-10", () => ({ name: "GET /forms/step-10", attributes: { "http.route": "/forms/step-10" } })],
  ["GET /forms/step-10", () => ({ name: "GET", attributes: { "http.route": "/forms/step-10" } })],
  ["GET /:lang?/faq", () => ({ name: "GET /:lang?/faq", attributes: { "http.route": "/:lang?/faq" } })],
  ["clerk-*", (n) => ({ attributes: { "gen_ai.agent.name": `clerk-${70_000 + n}` } })],
])("one fault is one issue, in %s", async (operation, rootOf) => {
  const scope = await newProject();
  const roots = many(30, (n) => span(rootOf(n)));
  // Half of the roots come before their calls, and so are read back.
  await scope.send(roots.slice(0, 15));
  await scope.send([...roots.slice(15), ...roots.map((parent) => call({ parent, finish: "length" }))]);
  await syncIssues(db);
  const { issues } = await listIssues(scope, parseFilter(""), { limit: 100 });
  expect(issues).toMatchObject([{ operation, calls: 30 }]);
  const betterName = /GET$/.test(roots[0].name) ? operation : null;
  expect((await list(scope)).map((trace) => trace.betterName)).toEqual(Array(30).fill(betterName));
  const [{ series }] =
    await db.writer`select count(*)::int as series from series where project_id = ${scope.project.id}`;
  expect(series).toBeLessThan(10);
});

test("a trace keeps the name that it was sent with, and search finds it by that", async () => {
  const scope = await newProject();
  await scope.send([
    ...many(20, (n) => call({ name: `GET /orders/${n + 100}` })),
    call({ model: "gpt-4o-2024-08-06" }),
  ]);
  for (const [q, total] of Object.entries({
    "orders/117": 1,
    "orders/11": 10,
    "orders/*": 20,
    other: 0,
    "2024-08": 1,
  })) {
    expect(await list(scope, `q=${q}`)).toHaveLength(total);
    expect((await countTraces(scope, parseFilter(`q=${q}`))).total).toBe(total);
  }
  expect(await list(scope, "operation=chat gpt-4o-2024-08-06")).toHaveLength(1);
});

test("search finds names with ids beside other names, however many, and from before the range", async () => {
  const scope = await newProject();
  const early = span({ name: "GET /orders/777", start: +scope.now - 3 * HOUR_MS });
  await scope.send([
    early,
    call({ parent: early, model: "late", start: +scope.now - 1000 }),
    call({ name: "top-7" }),
    ...many(MOST_FOUND_BY_NAME + 1, (n) => call({ name: `GET /carts/5${n % 7}` })),
  ]);
  const totals = { "q=7": 2, "q=777&range=1h&model=late": 1, "q=777&range=1h": 0, "q=carts/5": MOST_FOUND_BY_NAME + 1 };
  for (const [query, total] of Object.entries(totals)) {
    expect(await list(scope, query), query).toHaveLength(Math.min(total, 500));
    expect((await countTraces(scope, parseFilter(query))).total, query).toBe(total);
  }
});

test("names past the limit are reported, crowd out no model, and get no more room from a restart", async () => {
  const scope = await newProject();
  const [calls, others] = [ALLOWANCES.runs.service + 50, ALLOWANCES.others.service + 7];
  await scope.send(many(others, (n) => span({ name: `GET /${slug(n)}` })));
  await scope.send(many(calls, (n) => call({ name: slug(n) })));
  await scope.send(
    many(100, () =>
      call({ name: slug(0), model: "gpt-5", resource: { "service.name": "checkout", "service.version": "v2" } }),
    ),
  );
  expect((await callMetrics(scope, parseFilter("model=gpt-5&release=v2"))).calls).toBe(100);
  expect(await listOverflows(scope)).toEqual([{ field: "operation", service: "checkout", spans: 50, otherTraces: 7 }]);
  expect(await listOverflows(scope, parseFilter("model=gpt-5"))).toEqual([]);
  const missed = (query) => overflowedTerms(scope, parseFilter(query));
  expect(await missed(`operation=${slug(calls - 1)}&service=checkout`)).toEqual(["operation"]);
  for (const query of ["service=checkout", "operation=(other)", "operation=any&model=gpt-5"])
    expect(await missed(query), query).toEqual([]);
  expect(await list(scope, "operation=(other)&show=runs")).toHaveLength(50);
  expect(await list(scope, `q=${slug(calls - 1)}`)).toHaveLength(1);

  const [{ id: _, ...stored }] =
    await db.writer`select * from series where project_id = ${scope.project.id} and kind = 'call' limit 1`;
  const fitsAfterRestart = async () => {
    const catalog = await Catalog.open({ ...db }, scope.project.id);
    return catalog.seriesId({ ...stored, operation: "new" }) !== catalog.seriesId({ ...stored, operation: "(other)" });
  };
  expect(await fitsAfterRestart()).toBe(false);
  await db.writer`update series set first_used = first_used - 1 where project_id = ${scope.project.id}`;
  expect(await fitsAfterRestart()).toBe(true);
});

test("show=runs leaves out the traces with no call, agent or failed step, from lists and counts alike", async () => {
  const scope = await newProject();
  const late = span({ name: "late" });
  await scope.send([
    late,
    call({ name: "bare" }),
    span({ name: "agent", attributes: { "gen_ai.operation.name": "invoke_agent" } }),
    span({ name: "tool", failed: true, attributes: { "gen_ai.operation.name": "execute_tool" } }),
    ...many(60, (n) => span({ name: "GET /health", failed: n === 0 })),
  ]);
  await scope.send([call({ parent: late })]);
  for (const _ of ["queued", "folded"]) {
    expect((await list(scope, "show=runs")).map(({ name }) => name).sort()).toEqual(["agent", "bare", "late", "tool"]);
    for (const [query, total] of Object.entries({ "show=runs": 4, "show=all": 64, "": 64, "show=runs&q=health": 0 })) {
      const counts = await countTraces(scope, parseFilter(query));
      expect(await list(scope, query)).toHaveLength(total);
      expect(counts.total).toBe(total);
      expect(counts.facets.service).toEqual(total ? [{ value: "checkout", traces: total }] : []);
      expect((await findNewTraces(scope, parseFilter(query), new Date(0))).count).toBe(total);
    }
    await scope.fold();
  }
});

test("search finds the agent that a row shows, when operations have overflowed and its route has not", async () => {
  const scope = await newProject();
  const run = (agent) => call({ name: "POST /chat", attributes: { "gen_ai.agent.name": agent } });
  await scope.send(many(ALLOWANCES.runs.service, (n) => run(slug(n))));
  await scope.send([run("refunds")]);
  expect(await list(scope, "operation=(other)&q=refund")).toMatchObject([{ betterName: "refunds" }]);
  expect((await countTraces(scope, parseFilter("q=refund"))).total).toBe(1);
});
