import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import path from "node:path";
import { text } from "node:stream/consumers";
import { expect, mergeTests } from "@playwright/test";
import { freePort } from "../db/embedded/free-port";
import { test as withSdk } from "./sdk/fixtures";
import { test as withCommand } from "./support/command";

const test = mergeTests(withSdk, withCommand);

test("spans made while Lastword is away arrive once after its restart", async ({ app, lastword, request }) => {
  const first = await lastword.start();
  // Ends a span for each line that it reads, and never flushes.
  const code = `const { droppedSpans, setup, traceAgent } = require("lastword-sdk");
    setup({ endpoint: "${first.url}" });
    require("node:readline").createInterface(process.stdin).on("line", (name) => traceAgent(name, () => {}));
    process.on("exit", () => console.log(droppedSpans()));`;
  await writeFile(path.join(app.folder, "restart.cjs"), code);
  const env = { OTEL_EXPORTER_OTLP_TIMEOUT: "2000" };
  const child = spawn(process.execPath, ["restart.cjs"], { cwd: app.folder, env });
  const dropped = text(child.stdout);
  const stored = async () => {
    const { traces } = await (await request.get(`${first.url}/api/v1/traces`)).json();
    return traces.map(({ name, span_count }) => `${name} ${span_count}`).sort();
  };
  try {
    child.stdin.write("before\n");
    await expect.poll(stored).toHaveLength(1);
    first.child.kill();
    await first.exited;
    child.stdin.write("during\n");
    expect(String(await once(child.stderr, "data"))).toContain("They are queued");
    // Past the time-out, which bounds one try and not the wait.
    await new Promise((resolve) => setTimeout(resolve, 2500));
    child.stdin.write("later\n");
    await lastword.start({ PORT: new URL(first.url).port });
    await expect.poll(stored).toEqual(["before", "during", "later"].map((name) => `invoke_agent ${name} 1`));
  } finally {
    child.stdin.end();
  }
  expect(await dropped).toBe("0\n");
});

for (const [way, ending] of Object.entries({ "runs out of work": "", "calls exit": "process.exit();" })) {
  test(`a process that ${way} while Lastword is away ends, and says what it lost`, async ({ app }) => {
    const code = `const { setup, traceAgent } = require("lastword-sdk");
      setup({ endpoint: "http://127.0.0.1:${await freePort()}" });
      for (const name of ["one", "two", "three"]) traceAgent(name, () => {});
      ${ending}`;
    await writeFile(path.join(app.folder, "away.cjs"), code);
    const { stderr } = await app.run("away.cjs", { OTEL_EXPORTER_OTLP_TIMEOUT: "500" });
    expect(stderr).toContain("LastwordWarning: Spans were dropped: 3 as the process ended");
  });
}
