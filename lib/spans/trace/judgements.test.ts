import { describe, expect, test } from "vitest";
import { chat, deriveById, otlpSpan } from "@/testing/read-spans";

const root = (sketch = {}) => otlpSpan("root", {}, { at: [0, 100], ...sketch });
const call = (id, start, finish, attributes = {}, sketch = {}) =>
  otlpSpan(id, chat(finish, attributes), { at: [start, start + 1], ...sketch });
const failed = (id, start, attributes = {}) =>
  call(id, start, undefined, { "error.type": "RateLimitError", ...attributes }, { statusCode: 2 });
const tool = (start, name, id) =>
  otlpSpan(
    "tool",
    { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name, "gen_ai.tool.call.id": id },
    { at: [start, start + 1] },
  );
const asks = (names, ids = []) => ({ "lastword.tool_call.names": names, "lastword.tool_call.ids": ids });
const prompt = (content) => ({
  "gen_ai.input.messages": JSON.stringify([{ role: "user", parts: [{ type: "text", content }] }]),
});
const input = (count) => ({ "gen_ai.usage.input_tokens": count });
const CLIPPED = {
  "gen_ai.input.messages": prompt("You are a helpful assistant")["gen_ai.input.messages"].slice(0, -12),
};
const OTHER_MODEL = { "gen_ai.request.model": "claude-sonnet-4-6" };

describe("mishandling", () => {
  const found = (spans) =>
    deriveById(spans)
      .a.mishandlings.map(({ mark, otherSpanId }) => `${mark} ${otherSpanId}`)
      .join();

  test.each([
    [
      "a cut tool call that ran",
      [call("a", 1, "length", asks(["x"], ["1"])), tool(3, "x", "1")],
      "tool_after_cutoff tool",
    ],
    ["the same, by name", [call("a", 1, "length", asks(["x"])), tool(3, "x")], "tool_after_cutoff tool"],
    ["a tool that ran earlier", [call("a", 5, "length", asks(["x"])), tool(3, "x")], ""],
    ["a tool with another id", [call("a", 1, "length", asks(["x"], ["1"])), tool(3, "x", "2")], ""],
    [
      "a whole tool call before the cut one",
      [call("a", 1, "length", asks(["x", "y"], ["1", "2"])), tool(3, "x", "1")],
      "",
    ],
    [
      "a tool that a retry asked for",
      [call("a", 1, "length", asks(["x"])), call("b", 3, "tool_calls", asks(["x"])), tool(5, "x")],
      "",
    ],
    ["a tool call under STOP, then nothing", [call("a", 1, "STOP", asks(["x"]))], "tool_call_dropped root"],
    ["the same, then the tool", [call("a", 1, "STOP", asks(["x"])), tool(3, "x")], ""],
    ["the same, then a call", [call("a", 1, "STOP", asks(["x"])), call("b", 3, "STOP")], ""],
    ["a forced tool choice", [call("a", 1, "stop", { ...asks(["x"]), "lastword.tool_choice_forced": true })], ""],
    ["a tool call under completed", [call("a", 1, "completed", asks(["x"]))], ""],
    ["a pause, then nothing", [call("a", 1, "pause_turn")], "pause_abandoned root"],
    ["a pause that was resumed", [call("a", 1, "pause_turn"), call("b", 3, "end_turn")], ""],
    [
      "a refused prompt sent again",
      [call("a", 1, "refusal", prompt("p")), call("b", 3, "stop", prompt("p"))],
      "declined_retried b",
    ],
    [
      "the same, by stated hash",
      [
        call("a", 1, "SAFETY", { "lastword.request_hash": "h" }),
        call("b", 3, "stop", { "lastword.request_hash": "h" }),
      ],
      "declined_retried b",
    ],
    ["a changed prompt", [call("a", 1, "refusal", prompt("p")), call("b", 3, "stop", prompt("q"))], ""],
    [
      "another model",
      [call("a", 1, "refusal", prompt("p")), call("b", 3, "stop", { ...prompt("p"), ...OTHER_MODEL })],
      "",
    ],
    ["the same prompt in parallel", [call("a", 1, "refusal", prompt("p")), call("b", 1.1, "stop", prompt("p"))], ""],
    ["prompts that were recorded blank", [call("a", 1, "refusal", prompt("")), call("b", 3, "stop", prompt(""))], ""],
    ["prompts that were clipped alike", [call("a", 1, "refusal", CLIPPED), call("b", 3, "stop", CLIPPED)], ""],
    [
      "a change that only the token count shows",
      [
        call("a", 1, "refusal", { ...prompt("p"), ...input(40) }),
        call("b", 3, "stop", { ...prompt("p"), ...input(55) }),
      ],
      "",
    ],
    [
      "the same model at another provider",
      [
        call("a", 1, "content_filter", { ...prompt("p"), "gen_ai.provider.name": "azure.ai.openai" }),
        call("b", 3, "stop", prompt("p")),
      ],
      "",
    ],
    [
      "a quick tool in the millisecond before a cut-off call",
      [{ ...tool(1, "x"), endUs: 1_000_200 }, call("a", 1, "length", asks(["x"]))],
      "",
    ],
    [
      "a quick tool in the millisecond before a dropped tool call",
      [{ ...tool(1, "x"), endUs: 1_000_200 }, call("a", 1, "STOP", asks(["x"]))],
      "tool_call_dropped root",
    ],
    [
      "a tool call under STOP that the AI SDK translated",
      [call("a", 1, "STOP", { ...asks(["x"]), "lastword.client": "ai-sdk" }, { scope: "lastword-sdk" })],
      "",
    ],
    ["prompts that were not recorded", [call("a", 1, "refusal"), call("b", 3, "refusal")], ""],
  ])("%s", (_, spans, expected) => {
    expect(found([root(), ...spans])).toBe(expected);
  });

  test.each([
    ["the root has not arrived", [], {}],
    ["the parent failed", [root({ statusCode: 2 })], {}],
    ["the parent ended first", [root({ at: [0, 1.5] })], {}],
    ["the call is its own trace", [], { parentSpanId: null }],
  ])("an unresumed pause is not marked when %s", (_, others, sketch) => {
    expect(found([...others, call("a", 1, "pause_turn", {}, sketch)])).toBe("");
  });

  test("a parent that ends with its call outlives it, though its clock is a little behind", () => {
    expect(found([root({ at: [0, 1.9992] }), call("a", 1, "pause_turn")])).toBe("pause_abandoned root");
  });

  test("a stated hash is stored only under our own key", () => {
    const { a } = deriveById([root(), call("a", 1, "refusal", { "lastword.request_hash": "5d41402abc4b2a76" })]);
    expect(a.span.facts.promptHash).toHaveLength(12);
    expect(JSON.stringify(a.span)).not.toContain("5d41402");
  });

  test("the mark is also a filter value, with a reason", () => {
    const { a } = deriveById([root(), call("a", 1, "pause_turn")]);
    expect(a.marks).toEqual(["incomplete", "pause_abandoned"]);
    expect(a.reasons.at(-1)).toMatchObject({ subject: "pause_abandoned", value: "pause_turn" });
  });
});

test.each([
  ["a good call", [call("a", 1, "stop")], undefined],
  ["a failure with nothing after", [failed("a", 1)], "final"],
  ["two failures, then success", [failed("a", 1), failed("b", 3), call("c", 5, "stop")], "repaired"],
  ["retries that all failed", [failed("a", 1), failed("b", 3)], "final"],
  ["a retry with a finish word that is not known", [failed("a", 1), call("b", 3, "halted_by_gateway")], "final"],
  ["a fallback to another model", [failed("a", 1), call("b", 3, "stop", OTHER_MODEL)], "repaired"],
  ["a later call with another prompt", [failed("a", 1, prompt("p")), call("b", 3, "stop", prompt("q"))], "final"],
  [
    "another prompt sent to another provider",
    [failed("a", 1, prompt("p")), call("b", 3, "stop", { ...prompt("q"), ...OTHER_MODEL })],
    "final",
  ],
  ["a later call after a tool", [failed("a", 1), tool(2.5, "x"), call("b", 4, "stop")], "final"],
  ["a call in parallel", [failed("a", 1), call("b", 1.5, "stop")], "final"],
  ["a later call elsewhere", [failed("a", 1), call("b", 3, "stop", {}, { parentSpanId: "other" })], "final"],
  [
    "the same prompt elsewhere",
    [failed("a", 1, prompt("p")), call("b", 3, "stop", prompt("p"), { parentSpanId: "other" })],
    "repaired",
  ],
  ["a cut-off asked again", [call("a", 1, "length", input(40)), call("b", 3, "stop", input(40))], "repaired"],
  ["a cut-off that the next step used", [call("a", 1, "length", input(40)), call("b", 3, "stop", input(300))], "final"],
  [
    "a pause that was resumed",
    [call("a", 1, "pause_turn", prompt("p")), call("b", 3, "stop", prompt("q"))],
    "repaired",
  ],
  ...[
    ["to another model of the same provider", "openai", "gpt-4o-mini", "final"],
    [
      "in the shape of the provider's other API",
      "openai",
      "gpt-4o-mini",
      "repaired",
      { "openai.api.type": "responses" },
    ],
    ["in another provider's shape", "anthropic", "claude-sonnet-4-6", "repaired"],
  ].map(([where, provider, model, impact, api]) => {
    const sent = (hash, name, to) => ({
      "lastword.request_hash": hash,
      "gen_ai.provider.name": name,
      "gen_ai.request.model": to,
    });
    const spans = [
      failed("a", 1, sent("p", "openai", "gpt-4o")),
      call("b", 3, "stop", { ...sent("q", provider, model), ...api }),
    ];
    return [
      `another hash from our SDK ${where}`,
      spans.map((span) => ({ ...span, scope: { name: "lastword-sdk", version: "" } })),
      impact,
    ];
  }),
])("impact of %s", (_, spans, impact) => {
  expect(deriveById([root(), ...spans]).a.impact).toBe(impact);
});
