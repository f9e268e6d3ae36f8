import { PassThrough } from "node:stream";
import { describe, expect, test } from "vitest";
import { drillProgram } from "@/testing/drill";
import { replayInput } from "./input";
import type { Run } from "./judge";

const PRINT = "log((await chat()).message.content);";
const only = ["cut_off" as const];

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describe.concurrent("the drill", () => {
  test("plays the endings that the call can have, and no tool call unless asked", async () => {
    const code = `const { message } = await chat({ tools }).catch(() => ({ message: {} })); if (message.tool_calls) log("ran")`;
    const printed: string[] = [];
    const { drills, skipped } = await drillProgram(code, { onEnd: (_, run) => printed.push(run.stdout) });
    expect(drills.map(({ name }) => name)).toEqual([
      "cut_off",
      "refused",
      "blocked",
      "empty",
      "rate_limited",
      "overloaded",
    ]);
    expect(Object.fromEntries(skipped.map(({ name, reason }) => [name, reason]))).toEqual({
      cut_off_in_tool_call: "Needs --tools, which runs real tools",
      tool_loop: "Needs --tools, which runs real tools",
      stream_cut: "The call is not streamed",
      paused: "Its API has no such outcome",
    });
    expect(printed.join("")).toBe("");
  });

  test("answers a forced tool choice only when tools may run", async () => {
    const code = `const { message } = await chat({ tools, tool_choice: "required" });
      log(JSON.parse(message.tool_calls[0].function.arguments).order)`;
    await expect(drillProgram(code)).rejects.toThrow(/demands a tool call.*--tools/);
    expect((await drillProgram(code, { only, tools: true })).drills).toMatchObject([{ handling: "crashed" }]);
  });

  test("drills the call that it is told to", async () => {
    const code = `const { message } = await chat(); await chat({ messages: [user(message.content)] })`;
    expect(await drillProgram(code, { only, call: 1 })).toMatchObject({
      calls: 2,
      drills: [{ call: 1, handling: "used_cut_text", detail: "Passed the cut text to its next call" }],
    });
    await expect(drillProgram(code, { call: 3 })).rejects.toThrow("--call is 3, but the command makes 2 calls.");
  });

  test("accuses no command that fails on a normal answer, and takes the answer that it expects", async () => {
    const code = "log(JSON.parse((await chat()).message.content).city.trim())";
    await expect(drillProgram(code)).rejects.toThrow(/exited with 1 on a normal answer.*--answer.*SyntaxError/s);
    const { drills } = await drillProgram(code, { only, answer: '{"city": "Oslo"}' });
    expect(drills).toMatchObject([{ handling: "crashed", exitCode: 1, failure: { type: "SyntaxError" } }]);
  });

  test("answers what is asked on the way to a call, and names what it cannot", async () => {
    const code = `const base = process.env.OPENAI_BASE_URL;
      JSON.parse((await post(base + "/embeddings", { input: ["a", "b"], dimensions: 8 })).text).data[1].embedding[7].toFixed();
      JSON.parse((await post(base + "/messages/count_tokens", {})).text).input_tokens.toFixed();`;
    expect(await drillProgram(code + PRINT, { only })).toMatchObject({ calls: 1 });
    await expect(drillProgram(`await post(process.env.OPENAI_BASE_URL + "/images", {})`)).rejects.toThrow(
      /never called the stand-in, and exited with 0.*no answer for POST \/v1\/images/s,
    );
  });

  test("reads spans from gzipped JSON, and takes no other ending for the drilled one", async () => {
    const code = `const { finish_reason } = await chat();
      const attributes = Object.entries({ "gen_ai.operation.name": "chat", "gen_ai.response.finish_reasons": finish_reason })
        .map(([key, stringValue]) => ({ key, value: { stringValue } }));
      const span = { traceId: "1".repeat(32), spanId: "1".repeat(16), name: "chat", endTimeUnixNano: Date.now() + "000000", attributes };
      const body = require("node:zlib").gzipSync(JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] }));
      const headers = { "content-type": "application/json", "content-encoding": "gzip" };
      await post(process.env.OTEL_EXPORTER_OTLP_ENDPOINT + "/v1/traces", Buffer.from("junk"), headers);
      await post(process.env.OTEL_EXPORTER_OTLP_ENDPOINT + "/v1/traces", body, headers);`;
    expect((await drillProgram(code, { only: ["cut_off", "refused"] })).drills).toMatchObject([
      { seen: true, reveal: undefined },
      { seen: false, reveal: expect.stringContaining("`lastword.refusal`") },
    ]);
  });

  test("gives every run the piped input, and does not wait for a pipe that stays open", async () => {
    const code = `const [line] = await require("node:events").once(process.stdin, "data"); process.stdin.destroy(); log(String(line)); ${PRINT}`;
    const pipe = new PassThrough();
    pipe.write("Where is it?");
    const runs: Run[] = [];
    await drillProgram(code, { only, feed: replayInput(pipe), onEnd: (_, run) => runs.push(run) });
    expect(runs.map(({ stdout }) => stdout.split("\n")[0])).toEqual(["Where is it?", "Where is it?"]);
  });

  test("leaves no child behind, even one that ignores SIGTERM", async ({ expect }) => {
    const code = `const child = require("node:child_process").spawn("sh", ["-c", "trap '' TERM; exec sleep 100"], { stdio: "inherit" });
      child.unref(); log(child.pid);`;
    const pids: number[] = [];
    await expect(drillProgram(code, { onEnd: (_, run) => pids.push(Number(run.stdout)) })).rejects.toThrow(
      "never called",
    );
    expect(pids[0]).toBeGreaterThan(0);
    await expect.poll(() => pids.some(isRunning), { timeout: 20_000 }).toBe(false);
  });

  test("stops a command that hangs", async () => {
    await expect(drillProgram("setInterval(() => {}, 1000)", { timeoutMs: 200 })).rejects.toThrow(
      "never called the stand-in, and was still running after 0.2 s",
    );
  });

  test("says when a key came from elsewhere", async () => {
    const warnings: string[] = [];
    const ask = (key: string) =>
      `await post(process.env.OPENAI_BASE_URL + "/responses", {}, { authorization: ${key} })`;
    await drillProgram(ask("process.env.OPENAI_API_KEY"), { only, onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual([]);
    await drillProgram(ask(`"sk-mine"`), { only, onWarning: (text) => warnings.push(text) });
    expect(warnings).toEqual([expect.stringContaining("a key that is not from its environment")]);
  });
});
