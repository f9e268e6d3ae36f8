import { isDeepStrictEqual } from "node:util";
import type { APIRequestContext } from "@playwright/test";
import { SECRET } from "@/testing/provider/content";
import { expect, type ServedProject } from "../support/test";
import { preloaded, type Tap } from "./fixtures";
import type { App, Versions } from "./install";
import { CASES, expectedOf } from "./matrix";
import { tracesOf } from "./traces";

interface Setting {
  provider: { url: string };
  tap: Tap;
  project: ServedProject;
  request: APIRequestContext;
}

/** Makes every call of the matrix bare, wrapped, preloaded and both, and checks what the server shows of each. */
export async function checkEveryEnding(app: App, versions: Versions, { provider, tap, project, request }: Setting) {
  const env = { PROVIDER_URL: provider.url, LASTWORD_URL: tap.url, PROJECT: project.slug };
  const entry = await app.compile("e2e/sdk/matrix-app.ts");
  const runs = await Promise.all([
    app.run(entry, env, ["bare", "wrapped"]),
    app.run(entry, { ...env, ...preloaded(tap.url, project.slug) }, ["preloaded", "both"]),
  ]);
  const got = Object.assign({}, ...runs.map(({ stdout }) => JSON.parse(stdout)));
  for (const { stderr } of runs) expect(stderr).not.toContain("LastwordWarning");

  const traces = await tracesOf(request, project);
  let total = 0;
  // Thousands of soft expectations would take seconds.
  const check = (actual: unknown, expected: unknown, name: string) =>
    isDeepStrictEqual(actual, expected) || expect.soft(actual, name).toEqual(expected);
  for (const side of ["wrapped", "preloaded", "both"] as const) {
    for (const one of CASES) {
      const name = `${one.driver} ${one.scenario}`;
      const spans = traces.find((trace) => trace.name === `invoke_agent ${side} ${one.driver}`)?.spans ?? [];
      const found = spans.filter((span) => span.is_call && span.attributes["gen_ai.agent.name"] === one.scenario);
      const { error_class, provider_code, ...outcome } = found.at(-1)?.outcome ?? {};
      const truth = expectedOf(one, side, versions);
      total += truth.calls;
      check({ calls: found.length, outcome }, truth, `${side} ${name}`);
      check(got[side][name], got.bare[name], `${side} ${name} gives the application the same`);
      if (one.action && !one.streams) check(got[side][name].action, one.action, `${name} has its next step`);
    }
  }
  expect(traces.flatMap(({ spans }) => spans.filter((span) => span.is_call)).length).toBe(total);
  expect(tap.exported()).toContain("lastword.finish_normalized");
  expect(tap.exported()).not.toContain(SECRET);
}
