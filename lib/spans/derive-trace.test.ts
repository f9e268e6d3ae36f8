import { describe, expect, test } from "vitest";
import { chat, derive, deriveById, otlpSpan } from "@/testing/read-spans";

const USAGE = { "gen_ai.usage.input_tokens": 40, "gen_ai.usage.output_tokens": 12 };
const callIds = (spans) => derive(spans).flatMap(({ role, span }) => (role === "call" ? [span.spanId] : []));

describe("calls", () => {
  test("nested spans of one request are one call, whose tokens count once", () => {
    const { outer, inner } = deriveById([
      otlpSpan("outer", chat("stop", USAGE), { scope: "@openlit/instrumentation-anthropic" }),
      otlpSpan("inner", chat(undefined, { ...USAGE, "anthropic.message.stop_reason": "pause_turn" }), {
        parentSpanId: "outer",
        scope: "com.anthropic.sdk.typescript",
      }),
    ]);
    expect(inner).toMatchObject({ role: "call", outcome: { finish_raw: "pause_turn" }, usage: { input: 40 } });
    expect([outer.role, outer.callSpanId, outer.usage, outer.outcome]).toEqual(["wrapper", "inner", {}, {}]);
  });

  test("the span that states the finish wins the merge", () => {
    const { outer, inner } = deriveById([
      otlpSpan("outer", chat("stop", { "lastword.finish_normalized": "refusal" })),
      otlpSpan("inner", chat("length", USAGE), { parentSpanId: "outer" }),
    ]);
    expect(outer).toMatchObject({ role: "call", chips: ["refusal"], usage: { output: 12 } });
    expect(inner.role).toBe("wrapper");
  });

  test.each([
    ["the same call", [1.001, 2.002], 40, ["sdk"]],
    ["a call that ends later", [1, 2.5], 40, ["langfuse", "sdk"]],
    ["a call with another prompt", [1, 2], 90, ["langfuse", "sdk"]],
  ])("Langfuse's span of %s, beside our SDK's", (_, at, input, expected) => {
    const generation = {
      "langfuse.observation.type": "generation",
      "langfuse.observation.usage_details": JSON.stringify({ input }),
    };
    const spans = [
      otlpSpan("sdk", chat("stop", { ...USAGE, "lastword.finish_normalized": "refusal" }), { scope: "lastword-sdk" }),
      otlpSpan("langfuse", generation, { scope: "langfuse-sdk", at }),
    ];
    expect(callIds(spans)).toEqual(expected);
  });

  test("each try inside one span is a call", () => {
    const tries = [1, 3].map((start) =>
      otlpSpan(`try${start}`, chat("stop"), { parentSpanId: "outer", at: [start, start + 1] }),
    );
    expect(callIds([otlpSpan("outer", chat("stop"), { at: [0, 5] }), ...tries])).toEqual(["try1", "try3"]);
  });

  test("a call made by a tool inside another call is its own", () => {
    const tool = otlpSpan("tool", { "gen_ai.operation.name": "execute_tool" }, { parentSpanId: "a" });
    expect(callIds([otlpSpan("a", chat("stop")), tool, otlpSpan("b", chat("stop"), { parentSpanId: "tool" })])).toEqual(
      ["a", "b"],
    );
  });

  test("two libraries side by side that saw one response make one call", () => {
    const attributes = chat("stop", { "gen_ai.response.id": "chatcmpl-1" });
    expect(callIds([otlpSpan("a", attributes), otlpSpan("b", attributes, { scope: "lastword-sdk" })])).toHaveLength(1);
    expect(callIds([otlpSpan("a", attributes), otlpSpan("b", attributes)])).toHaveLength(2);
  });

  test("a choice logged without its content gives the finish, and is not an empty answer", () => {
    const log = {
      spanId: "a",
      timeUs: 1,
      eventName: "gen_ai.choice",
      attributes: {},
      body: { finish_reason: "length", message: {} },
    };
    expect(deriveById([otlpSpan("a", chat(undefined))], [log, log]).a.chips).toEqual(["truncated"]);
  });
});

test("a dimension comes from the span, else its nearest ancestor, else the resource", () => {
  const resource = { "service.name": "api", "service.version": "v1", "user.id": "resource" };
  const { call } = deriveById([
    otlpSpan("root", { "user.id": "far", "session.id": "far" }, { name: "POST /ask" }),
    otlpSpan("near", { "enduser.id": "near" }),
    otlpSpan("call", chat("stop", { "gen_ai.conversation.id": "own" }), { parentSpanId: "near", resource }),
  ]);
  expect(call.dimensions).toEqual({
    service: "api",
    release: "v1",
    user: "near",
    session: "own",
    operation: "POST /ask",
  });
});

test("a chain of 10,000 spans and a cycle of parents are both derived", () => {
  const chain = Array.from({ length: 10_000 }, (_, index) =>
    otlpSpan(`s${index}`, index ? {} : { "user.id": "top" }, {
      parentSpanId: `s${index - 1}`,
      at: [10_000 - index, 20_000],
    }),
  );
  expect(derive(chain).every((span) => span.dimensions.user === "top")).toBe(true);
  expect(
    callIds([otlpSpan("a", chat("stop"), { parentSpanId: "b" }), otlpSpan("b", chat("stop"), { parentSpanId: "a" })]),
  ).toHaveLength(1);
});
