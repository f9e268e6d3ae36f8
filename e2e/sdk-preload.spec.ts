// Only this file uses the newest packages, so that no two workers install them at once.
import { execFile } from "node:child_process";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { SECRET } from "@/testing/provider/content";
import { script } from "@/testing/provider/stand-in";
import { checkEveryEnding } from "./sdk/endings";
import { preloaded, test } from "./sdk/fixtures";
import { FRAMEWORK_CASES } from "./sdk/framework-cases";
import { tracesOf } from "./sdk/traces";
import { ROOT } from "./support/command";
import { expect } from "./support/test";

/** Code for a CommonJS application that knows nothing of Lastword. Each call is named by its model. */
const asking = (url: string) => `const { OpenAI } = require("openai");
  const openai = new OpenAI({ baseURL: "${url}", apiKey: "unused" });
  const ask = (model, turn = "cut_off") => openai.chat.completions.create({
    model, stream: turn === "hang", messages: [{ role: "user", content: "${script("any", "stop")}".replace("stop", turn) }],
  });`;

async function callsOf(...where: Parameters<typeof tracesOf>) {
  const calls = (await tracesOf(...where)).flatMap(({ spans }) => spans.filter((span) => span.is_call));
  return calls.map(({ attributes, cause }) => `${attributes["gen_ai.request.model"]} ${cause}`).sort();
}

test("every ending shows on the newest Node, with the newest clients", ({
  newestApp,
  provider,
  tap,
  project,
  request,
}) => checkEveryEnding(newestApp, "newest", { provider, tap, project, request }));

test("frameworks show every ending, and how their runs stopped", async ({
  newestApp,
  provider,
  tap,
  project,
  request,
}) => {
  const env = { ...preloaded(tap.url, project.slug), PROVIDER_URL: provider.url };
  expect((await newestApp.run("e2e/sdk/frameworks-app.ts", env)).stderr).not.toContain("LastwordWarning");
  const traces = await tracesOf(request, project);
  const traceOf = (name: string) => traces.find((trace) => trace.name === `invoke_agent ${name}`);

  for (const { name, outcome } of FRAMEWORK_CASES) {
    const calls = traceOf(name)?.spans.filter((span) => span.is_call) ?? [];
    const { error_class, provider_code, attempt, ...shown } = calls[0]?.outcome ?? {};
    const tries = calls.reduce((total, call) => total + Number(call.outcome.attempt), 0);
    expect.soft({ shown, tries }, name).toEqual({ shown: outcome, tries: provider.requests(name).length });
  }
  for (const framework of ["langchain-chat", "agents-responses"]) {
    expect.soft(traceOf(`${framework}.limit`)).toMatchObject({ ending: "step_limit", marks: ["step_limit"] });
    expect.soft(traceOf(`${framework}.loop`)?.marks).toEqual(["step_limit", "tool_loop"]);
    expect.soft(traceOf(`${framework}.invalid`)).toMatchObject({ ending: "invalid_output", marks: ["invalid_output"] });
    expect.soft(traceOf(`${framework}.tool_call`)).toMatchObject({ ending: "answered", marks: [] });
  }
  expect.soft(traceOf("call-limit")?.ending).toBe("step_limit");
  expect.soft(traceOf("stated")?.ending).toBe("waiting");
  expect(tap.exported()).not.toContain(SECRET);
});

test("workers and children are recorded too, however they end", async ({
  app,
  newestApp,
  provider,
  tap,
  project,
  request,
}) => {
  const code = `${asking(provider.url)}
    const { Worker, isMainThread } = require("node:worker_threads");
    const role = isMainThread ? process.argv[2] : "worker";
    if (role === "main") {
      new Worker(__filename);
      for (const child of ["exit", "crash", "unread"]) require("node:child_process").fork(__filename, [child]);
    }
    if (role === "unread") ask(role, "hang").then((stream) => stream[Symbol.asyncIterator]().next()).then(() => process.exit());
    else if (role === "crash") ask(role, "quota");
    else ask(role).then(() => role === "exit" && process.exit(3));`;
  const { NODE_OPTIONS, ...env } = preloaded(tap.url, project.slug);
  for (const { folder } of [app, newestApp]) await writeFile(path.join(folder, "family.cjs"), code);
  const runs = [
    await app.run("--import", env, ["lastword-sdk/register", "family.cjs", "main"]),
    await newestApp.run("family.cjs", { ...env, NODE_OPTIONS }, ["main"]),
  ];
  for (const { stderr } of runs) expect(stderr).not.toContain("LastwordWarning");
  const each = [
    "crash quota",
    "exit output_truncated",
    "main output_truncated",
    "unread cancelled",
    "worker output_truncated",
  ];
  expect(await callsOf(request, project)).toEqual(each.flatMap((call) => [call, call]));
});

test("the preload's unit tests pass on the newest Node, whose fetch reads a body in other ways", async ({
  newestApp,
}) => {
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--project=unit", "sdk/node/src/register.test.ts"];
  const result = await promisify(execFile)(newestApp.node, vitest, { cwd: ROOT }).catch((error) => error);
  expect(result.code, result.stderr).toBeUndefined();
});

const OWN_PROVIDER = `const otel = require("@opentelemetry/sdk-trace-node");
  const memory = new otel.InMemorySpanExporter();
  const register = (...more) => new otel.NodeTracerProvider({ spanProcessors: [new otel.SimpleSpanProcessor(memory), ...more] }).register();
  process.on("exit", () => console.log(memory.getFinishedSpans().map((span) => span.name).join()));`;

test("an application's own set-up keeps working, and no other library's text is sent", async ({
  app,
  provider,
  tap,
  project,
  request,
}) => {
  const options = JSON.stringify({ endpoint: tap.url, project: project.slug, release: "v7" });
  const setUps = {
    none: "",
    setup: `sdk.setup(${options})`,
    provider: `${OWN_PROVIDER} register()`,
    "provider-and-setup": `${OWN_PROVIDER} register(); sdk.setup(${options})`,
  };
  const code = (name: string, setUp: string) => `const sdk = require("lastword-sdk");
    ${setUp};
    const model = require("@ai-sdk/openai").createOpenAI({ baseURL: "${provider.url}", apiKey: "unused" }).chat("${name}");
    const ask = (prompt) => require("ai").generateText({ model, prompt, experimental_telemetry: { isEnabled: true } });
    sdk.traceAgent({ name: "support", user: "user-1" }, () => ask("${script("own", "refusal")}"));`;
  const run = async (name: string, setUp: string) => {
    await writeFile(path.join(app.folder, `${name}.cjs`), code(name, setUp));
    // Where the code says where Lastword is, the environment names a project that doesn't exist.
    const env = preloaded(tap.url, setUp.includes(options) ? "no-such-project" : project.slug);
    const { stdout, stderr } = await app.run(`${name}.cjs`, env);
    expect(stderr, name).not.toContain("LastwordWarning");
    if (setUp.includes(OWN_PROVIDER))
      expect(stdout).toContain(`chat ${name},ai.generateText.doGenerate,ai.generateText`);
  };
  await Promise.all(Object.entries(setUps).map(([name, setUp]) => run(name, setUp)));
  expect(tap.exported()).toContain("ai.generateText.doGenerate");
  expect(tap.exported()).not.toContain(SECRET);

  await run("processor", `${OWN_PROVIDER} register(sdk.lastwordSpanProcessor(${options}))`);
  const names = [...Object.keys(setUps), "processor"].sort();
  expect(await callsOf(request, project)).toEqual(names.map((name) => `${name} provider_refusal`));
  const count = async (filter: string) =>
    (await (await request.get(project.url(`/api/v1/traces?${filter}`))).json()).traces.length;
  expect([await count("user=user-1&ending=refusal"), await count("release=v7")]).toEqual([5, 1]);
});
