import { readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { TEXT } from "@/testing/provider/content";
import { script, startStandIn } from "@/testing/provider/stand-in";
import { ROOT } from "../support/command";
import { test as base } from "../support/first-run";
import { shell } from "../support/shell";
import { expect } from "../support/test";
import { sdkEnvironment } from "./environment";

interface Sandbox {
  /** Runs a command in the folder that holds the docs' samples, as `sample_0.py` and so on. */
  run(command: string): Promise<string>;
  write(name: string, code: string): Promise<void>;
  /** Oldest first: the name, the ending, the number of calls, and the chips and marks. */
  traces(filter?: string): Promise<unknown[][]>;
}

const test = base.extend<{ sandbox: Sandbox }>({
  sandbox: async ({ folder, project, request, baseURL }, use) => {
    const provider = await startStandIn("stop");
    const env = {
      ...(await sdkEnvironment("sdk-docs")),
      ANTHROPIC_BASE_URL: provider.url,
      ANTHROPIC_API_KEY: "unused",
      OPENAI_BASE_URL: provider.url,
      OPENAI_API_KEY: "unused",
      OTEL_EXPORTER_OTLP_ENDPOINT: baseURL,
      OTEL_EXPORTER_OTLP_HEADERS: `x-lastword-project=${project.slug}`,
      MYPY_CACHE_DIR: path.join(ROOT, ".venv", "sdk-docs", "mypy"),
    };
    const write = (name: string, code: string) => writeFile(path.join(folder, name), code);
    const doc = await readFile(path.join(ROOT, "docs", "reference", "sdk.md"), "utf8");
    const samples = [...doc.matchAll(/```python\n(.*?)```/gs)];
    for (const [index, [, code = ""]] of samples.entries()) await write(`sample_${index}.py`, code);
    await use({
      run: (command) => shell(command, folder, env),
      write,
      async traces(filter = "") {
        const { traces } = await (await request.get(project.url(`/api/v1/traces?${filter}`))).json();
        return traces.toReversed().map((one) => [one.name, one.ending, one.call_count, ...one.chips, ...one.marks]);
      },
    });
    provider.close();
  },
});

test("the documented code is well typed and runs, and its loop handles every ending", async ({ sandbox }) => {
  test.slow();
  await sandbox.run("mypy --strict sample_*.py");
  expect(await sandbox.run("python sample_0.py")).toBe(`${TEXT}\n`);
  expect(await sandbox.run("python sample_1.py")).toBe("Please don't send card numbers.\n");
  expect(await sandbox.traces("session=s-81&user=u-7")).toEqual([
    ["invoke_agent support", "guardrail", 0, "guardrail"],
  ]);

  await sandbox.write(
    "each.py",
    `import runpy, sys
for question in sys.argv[1:]:
    sys.argv[1:] = [question]
    try:
        runpy.run_path("sample_2.py")
    except RuntimeError as error:
        print(error)`,
  );
  const questions = [
    script("long", "tool_call", "pause", "stop"),
    script("cut", "cut_off_in_tool_call"),
    script("refused", "refusal"),
    script("empty", "empty"),
    script("endless", "tool_call"),
  ];
  const printed = await sandbox.run(`python each.py '${questions.join("' '")}'`);
  expect(printed.trim().split("\n")).toEqual([
    TEXT,
    "No answer: cut_off (max_tokens)",
    "I can't help with that request.",
    "No answer: empty (end_turn)",
    "No answer after 10 turns",
  ]);
  expect((await sandbox.traces()).slice(2).map((trace) => trace.slice(1))).toEqual([
    ["answered", 3, "incomplete"],
    ["truncated", 1, "truncated"],
    ["refusal", 1, "refusal"],
    ["empty_response", 1, "empty_response"],
    ["step_limit", 10, "step_limit", "tool_loop"],
  ]);
});

test("what is raised through an agent decides its run's ending", async ({ sandbox }) => {
  await sandbox.write(
    "app.py",
    `import asyncio, contextlib, anthropic, lastword, pydantic
client = anthropic.Anthropic()
def ask(prompt):
    client.messages.create(model="claude", max_tokens=99, messages=[{"role": "user", "content": prompt}])

class MaxTurnsExceeded(Exception): pass
for name, prompt, error in [
    ("limit", "${script("limit", "tool_call")}", MaxTurnsExceeded()),
    ("retries", "", RuntimeError("Exceeded maximum output retries (1)")),
    ("cut", "${script("cut", "cut_off")}", RuntimeError("Exceeded maximum output retries (1)")),
    ("cancelled", "", asyncio.CancelledError()),
    ("crash", "", KeyError()),
    ("exit", "", SystemExit(0)),
]:
    with contextlib.suppress(BaseException), lastword.agent(name):
        ask(prompt)
        raise error

with contextlib.suppress(ValueError), lastword.agent("parsed"):
    ask("")
    pydantic.TypeAdapter(int).validate_json("text")

@lastword.agent
def left():
    yield ask("")
next(left())

with lastword.agent("polling"):
    for state in range(6):
        lastword.tool("poll")(lambda: state)()
`,
  );
  expect(await sandbox.run("python -m lastword app.py")).toBe("");
  expect(await sandbox.traces()).toEqual([
    ["invoke_agent limit", "step_limit", 1, "step_limit"],
    ["invoke_agent retries", "invalid_output", 1, "invalid_output"],
    ["invoke_agent cut", "truncated", 1, "truncated"],
    ["invoke_agent cancelled", "cancelled", 1],
    ["invoke_agent crash", "failed", 1],
    ["invoke_agent exit", "answered", 1],
    ["invoke_agent parsed", "invalid_output", 1, "invalid_output"],
    ["invoke_agent left", "cancelled", 1],
    ["invoke_agent polling", "answered", 0],
  ]);
});

test("an outline gives a trace its root, proves no mishandling, and yields to the whole span", async ({ sandbox }) => {
  await sandbox.write(
    "app.py",
    `import anthropic, lastword
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
provider = TracerProvider()
trace.set_tracer_provider(provider)
span = trace.get_tracer("shop").start_as_current_span
client = anthropic.Anthropic()
def pause():
    client.messages.create(model="claude", max_tokens=99, messages=[{"role": "user", "content": "${script("pause", "pause")}"}])

with span("job"):
    pause()
with span("request"), lastword.agent("support"), span("step"):
    pause()
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter()))
with span("whole"):
    pause()
`,
  );
  expect(await sandbox.run("python -m lastword app.py")).toBe("");
  expect((await sandbox.traces()).map(([name, , ...rest]) => [name, ...rest])).toEqual([
    ["job", 1, "incomplete"],
    ["request", 1, "incomplete", "pause_abandoned"],
    ["whole", 1, "incomplete", "pause_abandoned"],
  ]);
});
