import { readFile, writeFile } from "node:fs/promises";
import { SECRET } from "@/testing/provider/content";
import { type StandIn, script, startStandIn } from "@/testing/provider/stand-in";
import { test } from "../sdk/fixtures";
import { type Api, scenariosOf } from "../sdk/matrix";
import { type Env, shell } from "../support/shell";
import { expect } from "../support/test";
import { sdkEnvironment } from "./environment";

/** The names in drivers/bare_clients.py. */
const DRIVERS: Record<Api, string> = {
  openAiChat: `chat chat-parse chat-azure chat-stream chat-httpx-stream chat-helper
    async-chat async-chat-stream async-chat-aiohttp-stream`,
  openAiResponses: "responses responses-stream async-responses async-responses-helper",
  anthropic: `anthropic anthropic-beta anthropic-stream anthropic-helper
    async-anthropic async-anthropic-stream async-anthropic-helper`,
  gemini: `gemini gemini-chat gemini-stream gemini-requests gemini-requests-stream
    async-gemini async-gemini-stream async-gemini-httpx-stream`,
  geminiInteractions: "interactions interactions-stream async-interactions async-interactions-stream",
  bedrockConverse: "converse converse-stream",
  bedrockInvoke: "invoke invoke-stream invoke-anthropic-stream",
};

function casesOf(api: Api, driver: string) {
  const streams = /stream|helper/.test(driver);
  const scenarios = scenariosOf(api, driver, streams);
  const all: Record<string, { turns: Parameters<typeof script>[1][]; outcome: object; application?: string }> =
    scenarios;
  if (driver.startsWith("async-") && scenarios.timeout)
    all.deadline = { ...scenarios.timeout, application: "deadline" };
  return Object.entries(all).map(([scenario, { turns, outcome, application }]) => {
    const id = `${driver}.${scenario}`;
    const [prompt, retries] = [script(id, ...turns), turns.length - 1];
    return { id, driver, scenario, streams, application, prompt, retries, outcome: { attempt: 1, ...outcome } };
  });
}

const CASES = Object.fromEntries(
  Object.entries(DRIVERS).flatMap(([api, drivers]) =>
    drivers.split(/\s+/).map((driver) => [driver, casesOf(api as Api, driver)]),
  ),
);

interface ApiSpan {
  is_call: boolean;
  outcome: Record<string, unknown>;
  attributes: Record<string, unknown>;
}

test("the server shows the true outcome of every ending, with every Python client", async ({
  provider,
  tap,
  project,
  request,
}) => {
  test.slow();
  const environment = await sdkEnvironment();
  const listed = test.info().outputPath("cases.json");
  await writeFile(listed, JSON.stringify(CASES));
  async function run(side: string, python: string, standIn: StandIn, settings: Env) {
    const written = test.info().outputPath(`${side}.json`);
    const printed = await shell(`${python} drivers/every_ending.py "$LISTED" "$WRITTEN"`, import.meta.dirname, {
      ...environment,
      ...settings,
      AWS_EC2_METADATA_DISABLED: "true",
      PROVIDER_URL: standIn.url,
      LISTED: listed,
      WRITTEN: written,
    });
    return { printed, got: JSON.parse(await readFile(written, "utf8")) };
  }
  const unwatched = await startStandIn();
  const [bare, watched] = await Promise.all([
    run("bare", "python", unwatched, { OTEL_SDK_DISABLED: "true" }).finally(unwatched.close),
    run("watched", "python -m lastword", provider, {
      OTEL_EXPORTER_OTLP_ENDPOINT: tap.url,
      OTEL_EXPORTER_OTLP_HEADERS: `x-lastword-project=${project.slug}`,
    }),
  ]);
  expect(watched.printed).not.toContain("Lastword");

  const json = async (route: string) => (await request.get(project.url(route))).json();
  const { traces } = await json("/api/v1/traces?limit=500");
  expect(traces).toHaveLength(Object.keys(CASES).length);
  for (const { trace_id, name } of traces) {
    const { spans }: { spans: ApiSpan[] } = await json(`/api/v1/traces/${trace_id}`);
    const cases = CASES[name.replace("invoke_agent ", "")] ?? [];
    const calls = spans.filter((span) => span.is_call);
    expect.soft(calls.length, `${name} counts each call once`).toBe(cases.length);
    for (const { id, scenario, outcome } of cases) {
      const call = calls.find((span) => span.attributes["gen_ai.agent.name"] === scenario);
      const { error_class, provider_code, ...shown } = call?.outcome ?? {};
      expect.soft(shown, id).toEqual(outcome);
      expect.soft(watched.got[id], `${id} gives the application the same`).toEqual(bare.got[id]);
      expect.soft(provider.requests(id), `${id} sends the same`).toEqual(unwatched.requests(id));
    }
  }
  expect(tap.exported()).toContain("lastword.evidence");
  expect(tap.exported()).not.toContain(SECRET);
});
