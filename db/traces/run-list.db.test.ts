import { expect, test } from "vitest";
import { FACET_KEYS } from "@/lib/model/dimensions";
import { parseFilter } from "@/lib/model/filter";
import { openingSpanId } from "@/lib/traces/opening-span";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { readHistogram } from "../counts/histogram";
import { countTraces } from "../counts/trace-counts";
import { listTraces } from "./trace-list";

const { newProject } = await createTestIngest();

/** An agent with a call for each model and finish word. */
function run(name, steps, attributes = {}, timing = {}) {
  const root = span({
    name,
    durationMs: 5000,
    attributes: { "gen_ai.operation.name": "invoke_agent", ...attributes },
    ...timing,
  });
  const calls = steps.map(([model, finish], n) =>
    call({ parent: root, model, finish, start: root.start + n * 1000, durationMs: 900 }),
  );
  return [root, ...calls];
}

const rowsOf = async (scope, filter) => (await listTraces(scope, filter, { limit: 100 })).traces;

test("every facet and the histogram agree with the list of runs, under a user, a session or a search too", async () => {
  const scope = await newProject();
  const ada = { "user.id": "u1", "session.id": "s1" };
  await scope.send([
    ...run(
      "plan",
      [
        ["a", "length"],
        ["b", "stop"],
      ],
      ada,
    ),
    ...run(
      "plan",
      [
        ["a", "stop"],
        ["b", "length"],
      ],
      ada,
    ),
    ...run("write", [["a", "content_filter"]], { ...ada, "session.id": "s2" }),
    ...run("write", [["b", "length"]]),
    ...run("write", [["a", "tool_calls"]]),
    call({ parent: span(), finish: "length", attributes: ada }),
    span(),
  ]);
  const totals = [];
  for (const query of ["", "user=u1", "session=s1", "q=writ", "outcome=truncated", "model=a"]) {
    for (const ending of ["", "any", "bad"]) {
      const filter = parseFilter(`${query}&ending=${ending}`);
      const { total, facets } = await countTraces(scope, filter);
      for (const key of ending ? FACET_KEYS : ["ending"]) {
        for (const { value, traces } of facets[key])
          expect(await rowsOf(scope, { ...filter, [key]: [value] }), `${query} ${key}=${value}`).toHaveLength(traces);
      }
      if (!ending) continue;
      const { unit, buckets } = await readHistogram(scope, filter, 60);
      const drawn = buckets.flatMap(({ parts }) => Object.entries(parts).flatMap(([part, n]) => Array(n).fill(part)));
      expect([unit, drawn.sort()]).toEqual(["run", (await rowsOf(scope, filter)).map((row) => row.ending).sort()]);
      totals.push(total);
    }
  }
  expect(totals).toEqual([5, 3, 3, 2, 2, 1, 3, 2, 3, 2, 2, 1]);
});

test("a row opens on the span that decided, unless the filter picks another, and shows the model that matched", async () => {
  const scope = await newProject();
  const [root, cut, last] = run("plan", [
    ["a", "length"],
    ["b", "stop"],
  ]);
  await scope.send([root, cut, last]);
  async function shown(query) {
    const [row] = await rowsOf(scope, parseFilter(query));
    return [openingSpanId(row, parseFilter(query)), row.model];
  }
  expect(await shown("ending=answered&model=b")).toEqual([last.spanId, "b"]);
  expect(await shown("ending=answered&outcome=truncated")).toEqual([cut.spanId, "b"]);
  expect(await shown("outcome=truncated")).toEqual([cut.spanId, "a"]);
  expect((await shown(""))[0]).toBe(last.spanId);
});
