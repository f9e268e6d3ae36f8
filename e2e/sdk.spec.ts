import type { APIRequestContext } from "@playwright/test";
import { test } from "./sdk/installed";
import { CASES } from "./sdk/matrix";
import { SECRET } from "./sdk/wire/wire";
import { expect, type TestProject } from "./support/test";

interface ApiSpan {
  span_id: string;
  parent_span_id: string | null;
  name: string;
  is_call: boolean;
  marks: string[];
  outcome: Record<string, unknown>;
  attributes: Record<string, unknown>;
}

async function tracesOf(
  request: APIRequestContext,
  project: TestProject,
): Promise<{ name: string; spans: ApiSpan[] }[]> {
  const { traces } = await (await request.get(project.url("/api/v1/traces?limit=500"))).json();
  const whole = async ({ trace_id }: { trace_id: string }) =>
    (await request.get(project.url(`/api/v1/traces/${trace_id}`))).json();
  return Promise.all(traces.map(whole));
}

test("the server shows the true outcome of every ending, with every client", async ({
  app,
  provider,
  tap,
  project,
  request,
}) => {
  const env = { PROVIDER_URL: provider.url, LASTWORD_URL: tap.url, PROJECT: project.slug };
  const { stdout, stderr } = await app.run("e2e/sdk/matrix-app.ts", env);
  const { bare, wrapped } = JSON.parse(stdout);
  expect(stderr).not.toContain("LastwordWarning");

  const traces = await tracesOf(request, project);
  for (const { driver, scenario, calls, outcome, action, streams } of CASES) {
    const name = `${driver} ${scenario}`;
    const spans = traces.find((trace) => trace.name === `invoke_agent ${driver}`)?.spans ?? [];
    const found = spans.filter((span) => span.is_call && span.attributes["gen_ai.agent.name"] === scenario);
    const { error_class, provider_code, ...shown } = found.at(-1)?.outcome ?? {};
    expect.soft({ calls: found.length, outcome: shown }, name).toEqual({ calls, outcome });
    expect.soft(wrapped[name], `${name} gives the application the same`).toEqual(bare[name]);
    if (action && !streams) expect.soft(wrapped[name].action, `${name} has its next step`).toBe(action);
  }
  expect(traces.flatMap(({ spans }) => spans.filter((span) => span.is_call))).toHaveLength(
    CASES.reduce((total, { calls }) => total + calls, 0),
  );

  expect(tap.exported()).toContain("lastword.finish_normalized");
  expect(tap.exported()).not.toContain(SECRET);
});
