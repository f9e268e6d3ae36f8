import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { expect } from "@playwright/test";
import { transform } from "esbuild";
import { test } from "./sdk/fixtures";
import { ALL_HANDLED, documentedLoop, drillJson, LASTWORD, NAIVE, NAIVE_FLAGS, runDrill } from "./support/drill";

const NAIVE_LOOP = `import Anthropic from "@anthropic-ai/sdk";
const client = new Anthropic();
const tools = [{ name: "look_up", input_schema: { type: "object", properties: { order: { type: "string" } } } }];
const messages = [{ role: "user", content: "Where is order 1042?" }];
for (;;) {
  const { content } = await client.messages.create({ model: "claude-sonnet-4-6", max_tokens: 4096, tools, messages });
  const call = content.find((block) => block.type === "tool_use");
  if (!call) {
    console.log(content[0].text);
    break;
  }
  const result = { type: "tool_result", tool_use_id: call.id, content: call.input.order + " has shipped" };
  messages.push({ role: "assistant", content }, { role: "user", content: [result] });
}`;

const STREAM = `(async () => {
  const stream = await client.chat.completions.create({ model: "gpt-5", messages: [{ role: "user", content: "Hi" }], stream: true });
  for await (const chunk of stream) process.stdout.write(chunk.choices[0]?.delta.content ?? "");
})();`;

test("the drill passes the documented loop, whose spans reveal every ending", async ({ app }) => {
  const { code } = await transform(await documentedLoop("ts"), { loader: "ts" });
  await writeFile(path.join(app.folder, "loop.mjs"), code);
  const drilled = await drillJson(["--tools", "--", "node", "loop.mjs"], app.folder);
  expect(drilled.handling).toEqual(ALL_HANDLED);
  expect(drilled).toMatchObject({ status: 0, missed: [], exitCode: { cut_off: 1, refused: 0 } });
});

test("the drill fails a naive loop, and says how to trace it", async ({ app }) => {
  await writeFile(path.join(app.folder, "naive.mjs"), NAIVE_LOOP);
  const drilled = await drillJson([...NAIVE_FLAGS, "--", "node", "naive.mjs"], app.folder);
  expect(drilled).toMatchObject({ status: 1, handling: NAIVE, missed: Object.keys(NAIVE) });
  expect(drilled.reveal.refused).toContain("`node --import lastword-sdk/register app.js`");

  const traced = ["--only", "refused", "--", "node", "--import", "lastword-sdk/register", "naive.mjs"];
  expect(await drillJson(traced, app.folder)).toMatchObject({ missed: [], handling: { refused: "crashed" } });
});

test("a lossy instrumentation misses endings, and each gets its own step", async ({ app }) => {
  const code = `const { NodeTracerProvider } = require("@opentelemetry/sdk-trace-node");
    const { OpenAIInstrumentation } = require("@opentelemetry/instrumentation-openai");
    const { flush, lastwordSpanProcessor } = require("lastword-sdk");
    new NodeTracerProvider({ spanProcessors: [lastwordSpanProcessor({ endpoint: "http://127.0.0.1:1" })] }).register();
    new OpenAIInstrumentation().setMeterProvider(require("@opentelemetry/api").metrics.getMeterProvider());
    process.once("beforeExit", flush);
    const client = new (require("openai").OpenAI)();
    ${STREAM}`;
  await writeFile(path.join(app.folder, "lossy.cjs"), code);
  const drilled = await drillJson(["--only", "cut_off,refused", "--", "node", "lossy.cjs"], app.folder);
  expect(drilled.missed).toEqual(["refused"]);
  expect(drilled.reveal).toEqual({
    cut_off: null,
    refused: expect.stringMatching(/^OpenTelemetry.*--import lastword-sdk\/register/),
  });

  const followed = ["--only", "refused", "--", "node", "--import", "lastword-sdk/register", "lossy.cjs"];
  expect((await drillJson(followed, app.folder)).missed).toEqual([]);
});

test("an Azure client that a .env file sets up reaches the stand-in, with no real key", async ({ app }) => {
  const code = `require("node:fs").appendFileSync("keys.txt", process.env.AZURE_OPENAI_API_KEY + "\\n");
    const client = new (require("openai").AzureOpenAI)({ endpoint: process.env.AZURE_OPENAI_ENDPOINT, apiVersion: "1" });
    ${STREAM}`;
  await writeFile(path.join(app.folder, "azure.cjs"), code);
  await writeFile(
    path.join(app.folder, ".env.azure"),
    "AZURE_OPENAI_ENDPOINT=http://127.0.0.1:1\nAZURE_OPENAI_API_KEY=real\n",
  );
  const command = ["sh", "-c", "node --env-file=.env.azure azure.cjs"];
  const { status, stdout, stderr } = await runDrill(["--only", "stream_cut", "--", ...command], app.folder);
  expect(stderr).toContain("Stream cut (1 request, exit 0");
  expect(stdout).toMatch(/Stream cut +Missed +Mishandled +Printed the cut text as an answer/);
  expect(status).toBe(1);
  expect(await readFile(path.join(app.folder, "keys.txt"), "utf8")).not.toContain("real");
});

test("what cannot be drilled exits with 2 and says why", async ({ app }) => {
  const cases = [
    [["--", "no-such-program"], "Can't run no-such-program: there is no such command."],
    [["--", "echo", "hello"], /never called the stand-in.*\| hello/s],
    [["--only", "cutoff", "--", "true"], "The drills are cut_off, "],
  ] as const;
  for (const [args, message] of cases) {
    const { status, stderr } = await runDrill([...args], app.folder);
    expect(stderr).toMatch(message);
    expect(status).toBe(2);
  }
});

test("Ctrl-C ends the drill and the command's children", async ({ app }) => {
  const args = [LASTWORD, "drill", "--", "sh", "-c", "sleep 100 & echo $! > child.pid; wait"];
  const drill = spawn(process.execPath, args, { cwd: app.folder, stdio: "ignore" });
  const readPid = () => readFile(path.join(app.folder, "child.pid"), "utf8").then(Number, () => 0);
  await expect.poll(readPid).toBeGreaterThan(0);
  const pid = await readPid();
  drill.kill("SIGINT");
  expect(await once(drill, "exit")).toEqual([130, null]);
  await expect(async () => expect(() => process.kill(pid, 0)).toThrow("ESRCH")).toPass({ timeout: 20_000 });
});
