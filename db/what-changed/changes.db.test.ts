import { beforeAll, expect, test } from "vitest";
import { floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest, type TestIngest } from "@/testing/ingest";
import { call, type TestSpan } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { whatChanged } from "./changes";

let ingest: TestIngest;
beforeAll(async () => {
  ingest = await createTestIngest();
});

interface Plan {
  route?: string;
  model?: string;
  release?: string;
  user?: string;
  prompt?: string;
  limit?: number;
  input?: number;
  risk: number;
}

/** Two hours of calls in one request. `plan` is told how many minutes ago each call began. */
async function twoHours(plan: (ago: number, random: Random) => Plan, { calls = 600, finish = "length" } = {}) {
  // Buckets are aligned to the clock, so with the real time the seeded calls would fall into them differently on each run.
  const project = await ingest.newProject(new Date(+floorTo(Date.now() - HOUR_MS, HOUR_MS) + 17.3 * MINUTE_MS));
  const random = new Random("two hours");
  const spans = Array.from({ length: calls }, (_, position): TestSpan => {
    const ago = 121 - (position / calls) * 120;
    const {
      route = "summarize",
      model,
      release = "v1",
      user,
      prompt,
      limit = 1024,
      input = 900,
      risk,
    } = plan(ago, random);
    const bad = random.chance(risk);
    return call({
      name: route,
      model,
      start: +project.now - ago * MINUTE_MS,
      finish: bad ? finish : "stop",
      failed: bad && finish === "error",
      resource: { "service.name": "docs", "service.version": release },
      attributes: {
        "gen_ai.request.max_tokens": limit,
        "gen_ai.usage.input_tokens": Math.round(random.around(input)),
        "user.id": user ?? `user-${random.integer(1, 60)}`,
        ...(prompt && { "lastword.prompt_version": prompt }),
        ...(bad && finish === "error" && { "error.type": "RateLimitError" }),
      },
    });
  });
  await project.send(spans);
  const ask = (query = "outcome=truncated") => whatChanged(project, parseFilter(query));
  const first = async (query?: string) => {
    const finding = (await ask(query))?.findings[0];
    return finding && `${finding.dimension}=${finding.value}`;
  };
  return { project, ask, first, minutesAgo: (time: Date) => (+project.now - +time) / MINUTE_MS };
}

const anyRoute = (random: Random) => ["summarize", "chat", "title"][random.integer(0, 2)];

function loweredLimit(ago: number, random: Random): Plan {
  const route = anyRoute(random);
  const lowered = route === "summarize" && ago < 45;
  const limit = lowered || route === "title" ? 256 : 1024;
  return { route, release: ago < 45 ? "v42" : "v41", limit, risk: lowered ? 0.5 : 0.01 };
}

test("a release everywhere that lowers one route's limit: the limit is the finding", async () => {
  const { ask, project, minutesAgo } = await twoHours(loweredLimit);
  const change = await ask();
  expect(change.findings.map(({ dimension, value }) => `${dimension}=${value}`)).toEqual([
    "max_tokens=256",
    "release=v42",
    "operation=summarize",
  ]);
  expect(change.findings[0].sentence).toMatch(
    /^Truncated rose from [\d.]+% \(\d+ of \d+\) to [\d.]+% \(\d+ of \d+\) on summarize at .*\d\d:\d\d UTC\. On summarize, max_tokens went from 1024 to 256 with release v42\.$/,
  );
  expect(Math.abs(minutesAgo(change.onset) - 45)).toBeLessThan(3);
  expect(change.end).toBeNull();
  expect(change.examples.good).toMatchObject({
    maxTokens: 1024,
    finishRaw: "stop",
    values: { operation: "summarize" },
  });
  expect(change.examples.bad).toMatchObject({ maxTokens: 256, outcomes: ["truncated"] });
  for (const { bad, filter } of change.findings.flatMap(({ before, during }) => [before, during])) {
    expect((await countTraces(project, filter)).total).toBe(bad);
  }

  await project.fold();
  expect(await ask()).toEqual(change);
});

test("filters narrow what is searched, and the onset may lie before the range", async () => {
  const { ask, first, project } = await twoHours(loweredLimit);
  for (const query of [
    "outcome=truncated&range=15m",
    "outcome=truncated&range=400d",
    "outcome=truncated&operation=summarize",
    "outcome=truncated,refusal,failed",
    "cause=output_truncated&service=docs&q=summ",
  ]) {
    expect(await first(query), query).toBe("max_tokens=256");
  }
  const ago = (minutes: number) => new Date(+project.now - minutes * MINUTE_MS).toISOString();
  for (const query of [
    "outcome=truncated&operation=chat",
    "outcome=truncated&user=user-7",
    "outcome=truncated&service=absent",
    "outcome=refusal",
    "outcome=ok",
    "",
    `outcome=truncated&from=${ago(120)}&to=${ago(50)}`,
    `outcome=truncated&from=${ago(-60)}`,
  ]) {
    expect(await ask(query), query).toBeNull();
  }
  expect(await whatChanged(await ingest.newProject(), parseFilter("outcome=truncated"))).toBeNull();
});

test("a broken route is not blamed on its usual model, nor on a release an hour earlier", async () => {
  const { ask } = await twoHours((ago, random) => {
    const route = anyRoute(random);
    const model = random.chance(route === "chat" ? 0.9 : 0.2) ? "gpt-4o-mini" : "gpt-4o";
    return { route, model, release: ago < 100 ? "v2" : "v1", risk: route === "chat" && ago < 40 ? 0.5 : 0.01 };
  });
  expect((await ask()).findings).toMatchObject([{ dimension: "operation", value: "chat" }]);
});

test("a model that serves the broken route and nothing else is named beside it", async () => {
  const { ask } = await twoHours((ago, random) => {
    const route = anyRoute(random);
    return { route, model: route === "chat" ? "o3" : "gpt-4o", risk: route === "chat" && ago < 40 ? 0.5 : 0.01 };
  });
  expect((await ask()).findings.map(({ value }) => value)).toEqual(["chat", "o3"]);
});

test("a release in the middle of a rise is not its onset", async () => {
  const { ask, minutesAgo } = await twoHours((ago, random) => {
    const route = anyRoute(random);
    return { route, release: ago < 25 ? "v2" : "v1", risk: route === "chat" && ago < 60 ? 0.5 : 0.01 };
  });
  const { onset, findings } = await ask();
  expect(findings).toMatchObject([{ dimension: "operation", value: "chat" }]);
  expect(Math.abs(minutesAgo(onset) - 60)).toBeLessThan(6);
});

test.each<[string, (late: boolean, random: Random) => Plan]>([
  ["user=acme", (late, random) => (random.chance(0.12) ? { user: "acme", risk: late ? 0.9 : 0.01 } : { risk: 0.01 })],
  [
    "release=canary",
    (late, random) => (late && random.chance(0.12) ? { release: "canary", risk: 0.7 } : { risk: 0.01 }),
  ],
  ["model=o3", (late, random) => (random.chance(0.3) ? { model: "o3", risk: late ? 0.4 : 0.01 } : { risk: 0.01 })],
  ["prompt_version=b", (late) => ({ prompt: late ? "b" : "a", release: late ? "v2" : "v1", risk: late ? 0.25 : 0.01 })],
])("finds %s", async (expected, plan) => {
  const { first } = await twoHours((ago, random) => ({ route: anyRoute(random), ...plan(ago < 50, random) }));
  expect(await first()).toBe(expected);
});

test("finds inputs that grew", async () => {
  const { ask } = await twoHours((ago) => (ago < 50 ? { input: 8000, risk: 0.3 } : { risk: 0.01 }));
  const [{ dimension, value }] = (await ask()).findings;
  expect(dimension).toBe("input_tokens");
  expect(Number(value) / 8000).toBeCloseTo(1, 0);
});

test("a limit or an input size that changed for some calls only is said to", async () => {
  const claimWith = async (some: Partial<Plan>) => {
    const { ask } = await twoHours((ago, random) =>
      ago < 50 && random.chance(0.25) ? { ...some, risk: 0.8 } : { risk: 0.01 },
    );
    return (await ask()).findings[0].claim;
  };
  expect(await claimWith({ limit: 64 })).toBe("On summarize, max_tokens went from 1024 to 64 for some calls.");
  expect(await claimWith({ input: 30_000 })).toMatch(
    /^On summarize, inputs of about \d\d,\d{3} tokens became common, where \d{3} was typical/,
  );
});

test("finds traffic moving to a route that was always bad", async () => {
  const { ask } = await twoHours((ago, random) =>
    random.chance(ago < 50 ? 0.6 : 0.08) ? { route: "export", risk: 0.5 } : { risk: 0.01 },
  );
  const [{ dimension, value, claim }] = (await ask()).findings;
  expect([dimension, value]).toEqual(["operation", "export"]);
  expect(claim).toMatch(/^Operation export grew from .* of the calls\. Its own rate was already/);
});

test("a spell of failures that is over has an end, and is not news for a later range", async () => {
  const { ask, minutesAgo } = await twoHours(
    (ago, random) => {
      const model = random.chance(0.5) ? "o3" : "gpt-4o";
      return { model, risk: model === "o3" && ago < 70 && ago > 40 ? 0.8 : 0.01 };
    },
    { finish: "error" },
  );
  const change = await ask("outcome=failed&error_kind=rate_limit");
  expect(change).toMatchObject({ label: "Rate limit", findings: [{ dimension: "model", value: "o3" }] });
  expect(Math.abs(minutesAgo(change.onset) - 70)).toBeLessThan(4);
  expect(Math.abs(minutesAgo(change.end) - 40)).toBeLessThan(4);
  expect(await ask("outcome=failed&range=20m")).toBeNull();
});

test("a rise everywhere with nothing new has an onset and no finding", async () => {
  const { ask } = await twoHours((ago, random) => ({ route: anyRoute(random), risk: ago < 40 ? 0.4 : 0.01 }));
  expect(await ask()).toMatchObject({ where: "", findings: [] });
});

test("a steady rate, one user's burst and a handful of calls give nothing", async () => {
  const steady = await twoHours((ago, random) => ({ route: anyRoute(random), release: `v${ago >> 5}`, risk: 0.1 }));
  const burst = await twoHours((ago) => (ago < 30 && ago > 26 ? { user: "stubborn", risk: 1 } : { risk: 0.02 }));
  const few = await twoHours((ago) => ({ risk: ago < 30 ? 1 : 0 }), { calls: 16 });
  for (const { ask } of [steady, burst, few]) expect(await ask()).toBeNull();
});
