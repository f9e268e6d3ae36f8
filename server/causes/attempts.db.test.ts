import { describe, expect, test } from "vitest";
import { filterWith } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { explainCause } from "./explain-cause";
import { loadFit } from "./load-fit";

const ingest = await createTestIngest();

const failure = (status, attributes = {}) => ({
  failed: true,
  attributes: { "error.type": `${status}`, "http.response.status_code": status, ...attributes },
});
const wrote = (output, limit) => ({
  finish: output === limit ? "length" : "stop",
  attributes: { "gen_ai.usage.output_tokens": output, "gen_ai.request.max_tokens": limit },
});
const asking = (content, step = {}) => {
  const messages = JSON.stringify([{ role: "user", parts: [{ type: "text", content }] }]);
  return { ...step, attributes: { ...step.attributes, "gen_ai.input.messages": messages } };
};
const [OK, CUT, ASKS, TOOL, DOWN] = [{}, wrote(256, 256), { finish: "tool_calls" }, { tool: "search" }, failure(500)];
const BROKEN_TOOL = { ...TOOL, ...failure("ConnectionError") };
const ELSEWHERE = { model: "gpt-4o-mini" };

let agents = 0;

/** An agent whose steps run one after another, unless one says `at`. A list among them is a sub-agent. */
function agent(steps, { parent, start = Date.now() - 600_000 + agents++ * 10, weight, ...given } = {}) {
  const name = parent ? "research" : "helper";
  const shared = weight ? { SampleRate: weight } : {};
  const attributes = { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name, ...given.attributes };
  const own = span({ ...given, parent, start, name: `invoke_agent ${name}`, attributes: { ...attributes, ...shared } });
  let end = start;
  const children = steps.flatMap((step) => {
    const { at, tool, attributes, ...rest } = Array.isArray(step) ? {} : step;
    const placed = { parent: own, start: at === undefined ? end + 100 : start + at, durationMs: 500, ...rest };
    const ofTool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": tool, ...attributes };
    const made = Array.isArray(step)
      ? agent(step, placed)
      : [
          tool
            ? span({ ...placed, name: `execute_tool ${tool}`, attributes: ofTool })
            : call({ ...placed, attributes: { ...attributes, ...shared } }),
        ];
    end = Math.max(end, made[0].start + made[0].durationMs);
    return made;
  });
  own.durationMs = end - start + 10;
  return [own, ...children];
}

const times = (count, steps, options?) => Array.from({ length: count }, () => agent(steps, options)).flat();

async function fitted(cause, spans) {
  const scope = await ingest.newProject();
  await scope.send(spans);
  return await loadFit(scope, cause, filterWith({ cause: [cause] }));
}

describe("a failure is judged by the attempts at its own request", () => {
  const beside = asking("b", { at: 5, durationMs: 3000 });
  const unreported = { attributes: { "gen_ai.response.finish_reasons": [] } };

  test.each([
    ["a retry that ended well", [DOWN, OK], "Retries are working", "retry"],
    ["a retry that was cut off", [DOWN, CUT], "Retries are working", "retry"],
    ["a retry that does not say how it ended", [DOWN, unreported], "Retries are working", "retry"],
    ["a fallback that ended well", [DOWN, DOWN, ELSEWHERE], "The fallback is working", "fall-back"],
    ["a fallback that failed", [DOWN, { ...DOWN, ...ELSEWHERE }], "The fallback fails too", "report"],
    ["a fallback with a bad key", [DOWN, { ...failure(401), ...ELSEWHERE }], "The fallback fails too", "fall-back"],
    [
      "a retry whose stream was cut",
      [DOWN, { attributes: { "lastword.finish_missing": true, "gen_ai.response.finish_reasons": [] } }],
      "Retries are running out",
      "fall-back",
    ],
    ["another kind of failure before it", [failure(429), DOWN], "Retries are running out", "fall-back"],
    ["another kind of failure after it", [DOWN, failure(429)], "Retries are running out", "fall-back"],
    [
      "a retry with another request in between",
      [asking("a", { ...DOWN, at: 0 }), beside, asking("a", { ...DOWN, at: 800 })],
      "Retries are running out",
      "fall-back",
    ],
    ["attempts inside the call", [failure(500, { "lastword.attempt": 3 })], "Retries are running out", "fall-back"],
    ["a parent's cut-off after a sub-agent's", [ASKS, [DOWN, DOWN], CUT], "Retries are running out", "fall-back"],
    ["a parent's answer after a sub-agent's one try", [ASKS, [DOWN], OK], "No retry was seen", "retry"],
    ["another request after it", [asking("a", DOWN), TOOL, asking("b", CUT)], "No retry was seen", "retry"],
    ["an earlier request that was repaired", [DOWN, ASKS, TOOL, DOWN], "Some failures show no retry", "retry"],
  ])("with %s", async (_, steps, title, fix) => {
    expect((await fitted("server_error", agent(steps))).fit.diagnoses).toMatchObject([{ title, fix }]);
  });

  test("and not at all where the caller cancelled the retry", async () => {
    const cancelled = { failed: true, attributes: { "error.type": "AbortError" } };
    expect(await fitted("server_error", agent([DOWN, cancelled]))).toBeUndefined();
  });

  test("nor while its run goes on", async () => {
    expect(await fitted("server_error", agent([DOWN], { start: Date.now() - 5000 }).slice(1))).toBeUndefined();
  });

  test("nor where most failures are of embeddings", async () => {
    const embedding = failure(500, { "gen_ai.operation.name": "embeddings" });
    expect(await fitted("server_error", [...times(3, [embedding]), ...agent([DOWN, OK])])).toBeUndefined();
  });

  test("requests with one prompt each have their own retry", async () => {
    const wave = (at) => [0, 1, 2].map((offset) => asking("a", { ...DOWN, at: at + offset }));
    const { fit } = await fitted("server_error", agent([...wave(0), ...wave(1000)]));
    expect(fit.diagnoses[0].detail).toBe("3 of 3 requests failed on every attempt.");
  });

  test("one long trace leaves the short ones read", async () => {
    const short = times(4, [DOWN, DOWN]);
    const { fit } = await fitted("server_error", [
      ...short,
      ...agent([DOWN, OK, ...Array(5000).fill(TOOL)], { start: Date.now() - 500_000 }),
    ]);
    expect(fit.diagnoses[0].detail).toMatch(/^4 of 5 requests failed on every attempt/);
  });

  test("a request counts once, however often it was tried", async () => {
    const { fit } = await fitted("server_error", [...times(5, [DOWN, DOWN, DOWN, DOWN, OK]), ...times(5, [DOWN])]);
    expect(fit.diagnoses[0].detail).toMatch(/^5 of 10 requests had no further attempt.* 5 of 10 requests got through/);
    expect(fit.parts).toMatchObject([{ calls: 5 }, { calls: 5 }]);
  });

  test("a sampled request counts for those that it stands for", async () => {
    const { fit } = await fitted("server_error", [...times(10, [DOWN]), ...times(5, [DOWN, OK], { weight: 100 })]);
    expect(fit.diagnoses[0].title).toBe("Retries are working");
    expect(fit.diagnoses[0].detail).toMatch(/^≈98% \(5 of the 15 that arrived\) of requests ended well/);
  });

  test("one provider's wait does not hold for another", async () => {
    const limited = failure(429, { "lastword.retry_after_ms": 20_000 });
    const leadAfter = async (...next) => (await fitted("rate_limit", agent([limited, ...next]))).fit.diagnoses[0].kind;
    expect(await leadAfter(OK)).toBe("wait_ignored");
    expect(await leadAfter({ ...DOWN, ...ELSEWHERE }, OK)).toBe("wait_ignored");
    expect(await leadAfter({ attributes: { "gen_ai.provider.name": "azure.ai.openai" } })).toBe("repaired");
  });
});

describe("a retry with more room sizes the limit", () => {
  test.each([
    ["that finished", () => [...times(30, [wrote(150, 256)]), ...times(3, [CUT, wrote(1600, 4096)])], 3072],
    ["that needed little more", () => times(20, [CUT, wrote(300, 4096)]), 512],
    ["that was cut off too", () => times(4, [CUT, wrote(2048, 2048)]), 8192],
  ])("%s", async (_, traffic, limit) => {
    const { suggestion, answers } = (await fitted("output_truncated", traffic())).cutOff;
    expect(suggestion).toMatchObject({ limit });
    expect(answers.some(({ output }) => output > 256)).toBe(true);
  });

  test("unless the few that need it never end", async () => {
    const traffic = [1, 2].flatMap(() => [...agent([CUT, wrote(4096, 4096)]), ...times(100, [wrote(100, 256)])]);
    const scope = await ingest.newProject();
    await scope.send(traffic);
    for (const query of ["", `trace=${traffic[0].traceId}`]) {
      const { cutOff } = (await explainCause({ ...scope, query: new URLSearchParams(query) }, "output_truncated"))
        .fitted;
      expect([cutOff.diagnoses[0].kind, cutOff.suggestion]).toEqual(["rare_long_answers", undefined]);
    }
  });

  test.each([
    ["its own retry", [CUT, wrote(3000, 4096)], 256, 6144],
    ["the cut-off that ended it", [CUT, wrote(2048, 2048)], 2048, 8192],
    ["its own cut-off, and not a sub-agent's", [ASKS, [wrote(64, 64)], wrote(2048, 2048)], 2048, 8192],
  ])("and a trace is fitted by %s", async (_, steps, from, limit) => {
    const [scope, spans] = [await ingest.newProject(), agent(steps)];
    // Others like it run at the same time, and their retries are no raised limit.
    await scope.send([...spans, ...times(5, steps)]);
    const query = new URLSearchParams({ trace: spans[0].traceId });
    const { cutOff } = (await explainCause({ ...scope, query }, "output_truncated")).fitted;
    expect(cutOff).toMatchObject({ limit: from, suggestion: { limit } });
  });
});

test("steps that were spent on a failing tool get no higher limit", async () => {
  const stopped = { failed: true, attributes: { "error.type": "MaxTurnsExceeded" } };
  const withTool = (tool, ...more) =>
    fitted("step_limit", [
      ...times(5, [...Array(4).fill([ASKS, tool]).flat(), ...more], stopped),
      ...times(15, [ASKS, TOOL, ASKS, TOOL, OK]),
    ]);
  const { fit, runs } = await withTool(BROKEN_TOOL);
  expect([fit.diagnoses[0].title, runs.suggestion]).toEqual(["The tool search kept failing", undefined]);
  // One bad step is no failing tool, however many calls it has.
  expect((await withTool(TOOL, BROKEN_TOOL, BROKEN_TOOL, BROKEN_TOOL)).runs.suggestion).toMatchObject({ steps: 8 });
});

test("sampled runs and operations count for those that they stand for", async () => {
  const stopped = { failed: true, attributes: { "error.type": "MaxTurnsExceeded" } };
  const steps = (tool) => Array(4).fill([ASKS, tool]).flat();
  const { runs } = await fitted("step_limit", [
    ...times(6, steps(BROKEN_TOOL), stopped),
    ...times(3, steps(TOOL), { ...stopped, weight: 20 }),
    ...times(15, [ASKS, TOOL, ASKS, TOOL, OK]),
  ]);
  expect(runs.suggestion).toMatchObject({ steps: 8 });

  const admin = times(5, [wrote(1024, 1024)], { attributes: { "gen_ai.agent.name": "admin" } });
  expect((await fitted("output_truncated", [...admin, ...times(2, [CUT], { weight: 50 })])).cutOff.limit).toBe(256);
});
