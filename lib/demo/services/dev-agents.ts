import { ANTHROPIC_FAILS } from "../failures";
import { GEMINI_PRO, OPUS, SONNET } from "../models";
import { anyUser } from "../people";
import type { CallRequest } from "../provider";
import type { Recorder } from "../recorder";
import { stated } from "../senders/stated";
import { ALWAYS, type Service } from "../service";
import { agent, call, fetchFrom, runTool, tokens } from "../steps";

// Each of these agents has a bug in its loop, so that the demo shows every way to mishandle an ending.

function stepOf(trace: Recorder, task: string, step: number): Pick<CallRequest, "prompt" | "inputTokens"> {
  return { prompt: `${task} ${trace.random.hex(8)}.`, inputTokens: tokens(trace, 6000 + step * 3500, 0.15) };
}

/** Sometimes takes Gemini's STOP for the end of the turn, although a function call came with it. */
function reviewCode(trace: Recorder): void {
  const files = trace.random.integer(1, 5);
  for (let step = 0; step <= files; step++) {
    const tool = step === files ? undefined : step % 2 ? "search_code" : "read_file";
    const reply = call(trace, stated, {
      ...stepOf(trace, "Review change", step),
      model: GEMINI_PRO,
      maxTokens: 8192,
      answer: tool ? [45, 0.3] : [620, 0.4],
      reasoning: [380, 0.6],
      tool,
      risks: [["malformed", tool ? 0.045 : 0]],
    });
    if (reply.ending !== "tool" || trace.random.chance(0.045)) return;
    runTool(trace, reply, () => fetchFrom(trace, "git.example"));
  }
}

/** Runs whatever tool call came back, whole or not. */
function writeTests(trace: Recorder): void {
  const steps = [
    { tool: "read_file", answer: [70, 0.3] },
    { tool: "write_file", answer: [1250, 0.5] },
    { tool: "run_tests", answer: [60, 0.3] },
    { answer: [180, 0.4] },
  ] as const;
  for (const [step, plan] of steps.entries()) {
    const reply = call(trace, stated, {
      ...stepOf(trace, "Write tests for module", step),
      ...plan,
      model: SONNET,
      maxTokens: 2048,
    });
    runTool(trace, reply, () => trace.wait(trace.random.around(step === 2 ? 5200 : 25)));
  }
}

/** Resumes a paused turn only once, and sends a refused request again as it was. */
function research(trace: Recorder): void {
  const request = (step: number): CallRequest => ({
    ...stepOf(trace, "Research the impact of advisory", step),
    model: OPUS,
    maxTokens: 8192,
    answer: [900, 0.4],
    risks: [
      ["paused", 0.4],
      ["refusal", step === 0 ? 0.13 : 0],
      [ANTHROPIC_FAILS.context, step > 0 ? 0.15 : 0],
    ],
  });
  const first = request(0);
  const reply = call(trace, stated, first);
  if (reply.ending === "refusal") call(trace, stated, { ...first, risks: [["refusal", 1]] });
  if (reply.ending === "paused") call(trace, stated, request(1));
}

function asAgent(name: string, work: (trace: Recorder) => void): (trace: Recorder) => void {
  return (trace) => agent(trace, name, anyUser(trace), () => work(trace));
}

export const DEV_AGENTS: Service = {
  name: "dev-agents",
  language: "nodejs",
  releases: [["0.31.4", ALWAYS]],
  routes: [
    { perMinute: 0.05, run: asAgent("code-review", reviewCode) },
    { perMinute: 0.035, run: asAgent("test-writer", writeTests) },
    { perMinute: 0.05, run: asAgent("security-research", research) },
  ],
};
