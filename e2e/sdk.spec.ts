import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { promisify } from "node:util";
import { SECRET, TEXT } from "@/testing/provider/content";
import { script } from "@/testing/provider/stand-in";
import { checkEveryEnding } from "./sdk/endings";
import { test } from "./sdk/fixtures";
import { tracesOf } from "./sdk/traces";
import { ROOT } from "./support/command";
import { expect } from "./support/test";
import { visit } from "./support/trace-pages";

test("the server shows the true outcome of every ending, with every client", ({
  app,
  provider,
  tap,
  project,
  request,
}) => checkEveryEnding(app, "oldest", { provider, tap, project, request }));

test("a mishandled ending is marked, found, opened as an issue and linked to its other span", async ({
  app,
  provider,
  tap,
  project,
  request,
  page,
}) => {
  await app.run("e2e/sdk/mishandling-app.ts", {
    PROVIDER_URL: provider.url,
    LASTWORD_URL: tap.url,
    PROJECT: project.slug,
  });
  const json = async (route: string) => (await request.get(project.url(route))).json();
  const traces = await tracesOf(request, project);
  expect(traces).toHaveLength(11);
  expect(tap.exported()).not.toContain(SECRET);

  const found = traces.flatMap(({ name, spans }) =>
    spans.flatMap(({ mishandlings }) =>
      mishandlings.map(({ mark, other_span_id }) => [
        name,
        mark,
        spans.find((span) => span.span_id === other_span_id)?.name,
      ]),
    ),
  );
  expect(found.sort()).toEqual([
    ["invoke_agent declined_retried", "declined_retried", "chat claude-test"],
    ["invoke_agent pause_abandoned", "pause_abandoned", "invoke_agent pause_abandoned"],
    ["invoke_agent tool_after_cutoff", "tool_after_cutoff", "execute_tool look_up"],
    ["invoke_agent tool_call_dropped", "tool_call_dropped", "invoke_agent tool_call_dropped"],
  ]);
  const marks = found.map(([, mark]) => mark);
  for (const mark of marks) {
    const listed = await json(`/api/v1/traces?outcome=${mark}&user=user-1&session=session-1&service=agents`);
    expect(listed.traces).toMatchObject([{ name: `invoke_agent ${mark}` }]);
  }
  const issues = async () => (await json("/api/v1/issues")).issues.map(({ cause }: { cause: string }) => cause);
  await expect.poll(issues).toEqual(expect.arrayContaining([...marks, "guardrail_blocked"]));
  expect((await json("/api/v1/metrics")).rates.blocked_rate).toBe(0);

  const ran = traces.find(({ name }) => name.endsWith("tool_after_cutoff"));
  const tool = ran?.spans.find(({ name }) => name.startsWith("execute_tool"));
  await visit(page, project.url(`/traces/${ran?.trace_id}`));
  await page.getByText("The tool that ran").getByRole("button", { name: "execute_tool look_up" }).click();
  await expect(page).toHaveURL(new RegExp(`span=${tool?.span_id}`));
});

test("beside other instrumentation, each call counts once and has the SDK's outcome", async ({
  app,
  provider,
  project,
  request,
  baseURL,
}) => {
  await app.run("e2e/sdk/beside-app.ts", { PROVIDER_URL: provider.url, LASTWORD_URL: baseURL, PROJECT: project.slug });
  const causes = { refusal: "provider_refusal", cut_off: "output_truncated", quota: "quota" };
  const traces = await tracesOf(request, project);
  expect(traces).toHaveLength(12);
  for (const { name, spans } of traces) {
    const cause = causes[name.split(" ").at(-1) as keyof typeof causes];
    expect.soft(spans.length, `${name} was seen by both`).toBeGreaterThan(2);
    expect
      .soft(
        spans.filter((span) => span.is_call),
        name,
      )
      .toMatchObject([{ cause, attributes: { "lastword.attempt": 1 } }]);
  }
});

test("the documented code compiles and runs, and its loop handles every ending", async ({
  app,
  provider,
  project,
  request,
  baseURL,
}) => {
  const doc = await readFile(path.join(ROOT, "docs", "reference", "sdk.md"), "utf8");
  const samples = [...doc.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code ?? "");
  const files = Object.fromEntries(samples.map((code, index) => [`sample-${index}.mts`, code]));
  files["common.cts"] = `import { nextStep } from "lastword-sdk";
    const { action } = nextStep({});
    // @ts-expect-error: a switch that left out the other actions would end up here.
    if (action !== "answer" && action !== "run_tools") action satisfies never;`;
  for (const [name, code] of Object.entries(files)) await writeFile(path.join(app.folder, name), code);
  const flags = "--strict --skipLibCheck --module nodenext --target es2023 --types node".split(" ");
  const tsc = path.join(ROOT, "node_modules", "typescript", "bin", "tsc");
  const compiled = promisify(execFile)(process.execPath, [tsc, ...flags, ...Object.keys(files)], { cwd: app.folder });
  expect((await compiled.catch((error) => error)).stdout).toBe("");

  const env = {
    ANTHROPIC_BASE_URL: provider.url,
    ANTHROPIC_API_KEY: "unused",
    OTEL_EXPORTER_OTLP_ENDPOINT: baseURL,
    OTEL_EXPORTER_OTLP_HEADERS: `x-lastword-project=${project.slug}`,
  };
  const standIn = `${baseURL}/stand-in/v1`;
  const unscripted = { ...env, ANTHROPIC_BASE_URL: standIn, OPENAI_BASE_URL: standIn, OPENAI_API_KEY: "unused" };
  for (let index = 0; index < samples.length - 1; index++) {
    await app.run(`sample-${index}.mjs`, unscripted);
    const endings = (await tracesOf(request, project)).map(({ ending }) => ending);
    expect(endings, samples[index]).toEqual(Array(index + 1).fill("answered"));
  }

  const loop = (question: string) => app.run(`sample-${samples.length - 1}.mjs`, env, [question]);
  expect((await loop(script("long", "tool_call", "pause", "stop"))).stdout).toBe(`${TEXT}\n`);
  expect(provider.requests("long").at(-1)?.messages).toMatchObject(
    ["user", "assistant", "user", "assistant"].map((role) => ({ role })),
  );
  expect((await tracesOf(request, project))[0]).toMatchObject({ call_count: 3, marks: ["incomplete"] });
  await expect(loop(script("cut", "cut_off_in_tool_call"))).rejects.toThrow(/No answer: cut_off/);
});

test("a stream that is neither finished nor closed is recorded as the process ends", async ({
  app,
  provider,
  tap,
  project,
  request,
}) => {
  const code = `const { setup, wrap } = require("lastword-sdk");
    const { OpenAI } = require("openai");
    setup({ endpoint: "${tap.url}", project: "${project.slug}" });
    const openai = wrap(new OpenAI({ baseURL: "${provider.url}", apiKey: "unused" }));
    openai.responses.create({ input: "${script("left", "stop")}", stream: true }).then(async (stream) => {
      globalThis.kept = stream[Symbol.asyncIterator]();
      await kept.next();
      if (process.argv[2]) process.exit();
    });`;
  await writeFile(path.join(app.folder, "left.cjs"), code);
  for (const args of [[], ["exit"]]) await app.run("left.cjs", {}, args);
  expect((await tracesOf(request, project)).map(({ ending }) => ending)).toEqual(["cancelled", "cancelled"]);
});

test("a process that kills itself after its shutdown sends its spans first, also of a call in flight", async ({
  app,
  tap,
  project,
  request,
}) => {
  const code = `const { setup, traceAgent, wrap } = require("lastword-sdk");
    const { OpenAI } = require("openai");
    setup({ endpoint: "${tap.url}", project: "${project.slug}" });
    traceAgent("done", () => {});
    const fetch = () => new Promise(() => process.kill(process.pid, "SIGTERM"));
    wrap(new OpenAI({ baseURL: "http://127.0.0.1", apiKey: "unused", fetch })).responses.create({ input: "Hi" }).then();`;
  await writeFile(path.join(app.folder, "killed.cjs"), code);
  await expect(app.run("killed.cjs")).rejects.toMatchObject({ signal: "SIGTERM" });
  expect((await tracesOf(request, project)).map(({ ending }) => ending).sort()).toEqual(["answered", "cancelled"]);
});

test("a call that begins in the application's own handler of beforeExit is not cancelled", async ({
  app,
  provider,
  tap,
  project,
  request,
}) => {
  const code = `const { setup, wrap } = require("lastword-sdk");
    const { OpenAI } = require("openai");
    process.once("beforeExit", () => openai.responses.create({ input: "${script("late", "stop")}" }).then());
    setup({ endpoint: "${tap.url}", project: "${project.slug}" });
    const openai = wrap(new OpenAI({ baseURL: "${provider.url}", apiKey: "unused" }));`;
  await writeFile(path.join(app.folder, "late.cjs"), code);
  await app.run("late.cjs");
  expect((await tracesOf(request, project)).map(({ ending }) => ending)).toEqual(["answered"]);
});

test("the package stands alone, and a Lastword that never answers costs only a warning", async ({ app, provider }) => {
  const manifest = JSON.parse(await readFile(path.join(app.folder, "node_modules/lastword-sdk/package.json"), "utf8"));
  expect(Object.keys(manifest.dependencies).filter((name) => !name.startsWith("@opentelemetry/"))).toEqual([]);

  const silent = createServer(() => {});
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const code = `const { flush, setup, wrap } = require("lastword-sdk");
    const { OpenAI } = require("openai");
    setup({ endpoint: "http://127.0.0.1:${(silent.address() as AddressInfo).port}" });
    const openai = wrap(new OpenAI({ baseURL: "${provider.url}", apiKey: "unused" }));
    const ask = async () => console.log((await openai.responses.create({ input: "${script("down", "stop")}" })).output_text);
    ask().then(() => Promise.all([flush().then(() => console.log("flushed")), ask()])).then(() => process.exit());`;
  await writeFile(path.join(app.folder, "down.cjs"), code);
  const { stdout, stderr } = await app
    .run("down.cjs", { OTEL_EXPORTER_OTLP_TIMEOUT: "300" })
    .finally(() => silent.close().closeAllConnections());
  expect(stdout.split("\n").sort()).toEqual(["", TEXT, TEXT, "flushed"]);
  expect(stderr.match(/LastwordWarning: Spans were dropped: 2 as the process ended/g)).toHaveLength(1);
});
