import { describe, expect, test } from "vitest";
import { floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { whatChanged } from "./changes";

const ingest = await createTestIngest();

/** Each request's calls ask for `limit`, and would write about `length` tokens. From the 140th on, the release is v42. */
async function requests(callsOf, parentOf = (_isNew, _position) => ({})) {
  const project = await ingest.newProject(floorTo(Date.now() - HOUR_MS, HOUR_MS));
  const random = new Random("requests");
  const spans = Array.from({ length: 200 }).flatMap((_, position) => {
    const [start, isNew] = [+project.now - (202 - position) * 0.5 * MINUTE_MS, position >= 140];
    const resource = { "service.name": "docs", "service.version": isNew ? "v42" : "v41" };
    const parent = span({
      name: "summarize",
      start,
      durationMs: 12_000,
      resource,
      ...parentOf(isNew, position),
    });
    const calls = callsOf({ isNew, random, position }).map(({ limit, length, input, model, finish = "stop" }, at) => {
      const wanted = Math.ceil(random.around(length, 0.3));
      const attributes = {
        "gen_ai.request.max_tokens": limit,
        "gen_ai.usage.input_tokens": Math.ceil(random.around(input, 0.2)),
        "gen_ai.usage.output_tokens": Math.min(limit, wanted),
      };
      return call({
        parent,
        model,
        start: start + at * 1000,
        durationMs: 900,
        attributes,
        finish: wanted >= limit ? "length" : finish,
      });
    });
    return [parent, ...calls];
  });
  await project.send(spans);
  return project;
}

const summary = (isNew) => ({ limit: isNew ? 256 : 1024, length: 330, input: 2000 });

describe.each([32, 256, 1024])("beside a call with a limit of %i", (limit) => {
  const title = { limit, length: 9, input: 2000 };
  test.each([
    ["on another model", ({ isNew }) => [summary(isNew), { ...title, model: "gpt-4o-mini", input: 300 }]],
    ["that comes first, on the same model", ({ isNew }) => [title, summary(isNew)]],
    ["and a third", ({ isNew }) => [{ limit: 512, length: 60, input: 100 }, summary(isNew), title]],
    ["that is optional", ({ isNew, random }) => [...(random.chance(0.5) ? [title] : []), summary(isNew)]],
    ["that an agent repeats", ({ isNew, random }) => [...Array(random.integer(0, 6)).fill(title), summary(isNew)]],
  ])("%s, a lowered limit is named with its release", async (_, callsOf) => {
    const project = await requests(callsOf);
    const { findings, examples } = await whatChanged(project, parseFilter("outcome=truncated"));
    expect(findings[0].claim).toBe("On summarize, max_tokens went from 1024 to 256 with release v42.");
    expect([examples.good.maxTokens, examples.bad.maxTokens]).toEqual([1024, 256]);
    expect(examples.good.outputTokens).toBeGreaterThan(100);
  });
});

test("the input that grew is compared with the same call's, and not with the title's", async () => {
  const project = await requests(({ isNew }) => [
    { limit: 1024, length: 9, input: 50 },
    { limit: 1024, length: 9, input: 50 },
    { limit: 1024, length: isNew ? 1200 : 330, input: isNew ? 8000 : 2000 },
  ]);
  const { findings } = await whatChanged(project, parseFilter("outcome=truncated"));
  expect(findings[0].claim).toMatch(/typical input grew from (1,9|2,0)\d\d to [78],\d{3} tokens with release v42/);
});

test("runs that stop before their answer have changed neither their model nor their limit", async () => {
  const loops = (isNew, position) => isNew && position % 3 > 0;
  const step = { limit: 512, length: 40, input: 900, model: "gpt-4o-mini", finish: "tool_calls" };
  const project = await requests(
    ({ isNew, position }) => (loops(isNew, position) ? Array(6).fill(step) : [step, summary(false)]),
    (isNew, position) => (loops(isNew, position) ? { attributes: { "lastword.ending": "step_limit" } } : {}),
  );
  const { findings } = await whatChanged(project, parseFilter("ending=step_limit"));
  expect(findings.map(({ claim }) => claim)).toEqual(["On summarize, the release went from v41 to v42."]);
});

test.each([
  ["a number", (n) => `${7000 + n}`, "On POST /documents/*/summary, max_tokens"],
  ["a slug", (n) => `on-${[...`${n}`].map((digit) => "klmnopqrst"[digit]).join("")}`, "max_tokens"],
])("requests that each have %s in their name are compared with one another", async (_, idOf, subject) => {
  const project = await requests(
    ({ isNew }) => [summary(isNew), { limit: 32, length: 9, input: 2000 }],
    (_, position) => ({ name: `POST /documents/${idOf(position)}/summary` }),
  );
  const { findings } = await whatChanged(project, parseFilter("outcome=truncated"));
  expect(findings[0].claim).toBe(`${subject} went from 1024 to 256 with release v42.`);
});

test.each([
  ["before", 146],
  ["after", 132],
])("a release that came minutes %s a lowered limit did not bring it", async (_, loweredAt) => {
  const project = await requests(({ position }) => [
    summary(position >= loweredAt),
    { limit: 32, length: 9, input: 300 },
  ]);
  const { findings } = await whatChanged(project, parseFilter("outcome=truncated"));
  expect(findings[0].claim).toBe("On summarize, max_tokens went from 1024 to 256.");
});

test("the old limit is the one that ran last", async () => {
  const project = await requests(({ isNew, position }) => [
    position >= 132 && !isNew ? { ...summary(false), limit: 2048 } : summary(isNew),
  ]);
  const { findings } = await whatChanged(project, parseFilter("outcome=truncated"));
  expect(findings[0].claim).toBe("On summarize, max_tokens went from 2048 to 256 with release v42.");
});
