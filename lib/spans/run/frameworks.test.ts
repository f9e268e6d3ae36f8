import { describe, expect, test } from "vitest";
import { summarizeTrace } from "@/lib/model/summarize";
import { chat, derive, otlpSpan, threw } from "@/testing/read-spans";

const inScope = (scope) => (id, at, attributes, sketch) => otlpSpan(id, attributes, { scope, at, ...sketch });
const summaryOf = (spans) => summarizeTrace("1", derive(spans));
const callsOf = (spans) =>
  derive(spans)
    .filter(({ role }) => role === "call")
    .map(({ span, cause, impact }) => [span.spanId, cause, impact].filter(Boolean).join(" "))
    .sort();
const COUNTS = { "gen_ai.usage.input_tokens": 100, "gen_ai.usage.output_tokens": 10 };

describe("Pydantic AI", () => {
  const span = inScope("pydantic-ai");
  const agent = (sketch) => span("root", [0, 9], { "gen_ai.operation.name": "invoke_agent" }, sketch);
  const gaveUp = (id, at, attributes, sketch = threw("RateLimitError")) =>
    span(
      id,
      at,
      { "gen_ai.request.model": id, "pydantic_ai.model_request.attempt": 0, ...attributes },
      { parentSpanId: "last", ...sketch },
    );
  const onTheWire = (id, at, finish, model, sketch) =>
    inScope("@traceloop/instrumentation-openai")(id, at, chat(finish, { "gen_ai.request.model": model }), {
      parentSpanId: "last",
      ...sketch,
    });

  test("a fallback that answered repairs the tries before it, and its spans stay as they were sent", () => {
    const spans = [agent(), span("last", [1, 8], chat("stop", COUNTS)), gaveUp("a", [1.1, 3]), gaveUp("b", [3.1, 5])];
    expect(callsOf(spans)).toEqual(["a rate_limit repaired", "b rate_limit repaired", "last"]);
    expect(summaryOf(spans)).toMatchObject({ ending: "answered", inputTokens: 100 });
    expect(derive(spans).map(({ span }) => [span.spanId, span.parentSpanId, span.startUs / 1e6])).toEqual([
      ["root", null, 0],
      ["last", "root", 1],
      ["a", "last", 1.1],
      ["b", "last", 3.1],
    ]);
  });

  const [asked, answered] = [{ role: "user" }, { role: "assistant" }];
  const receipt = { role: "user", parts: [{ type: "tool_call_response", name: "final_result" }] };
  test.each([
    ["cancelled", ["cancelled"], "the caller left the stream", [asked], undefined, {}],
    ["cancelled", ["cancelled"], "its task was cancelled before any history", [], undefined, {}],
    [
      "failed",
      ["not_reported"],
      "the application threw while it read the stream",
      [asked],
      undefined,
      threw("KeyError"),
    ],
    ["stream_cut", ["stream_cut"], "it took what came of the stream", [asked, answered], undefined, {}],
    ["stream_cut", ["stream_cut"], "it took a structured answer from it", [asked, answered, receipt], undefined, {}],
    ["stream_cut", ["stream_cut"], "no history was recorded", undefined, undefined, {}],
    ["unknown", ["not_reported"], "a stream has its default stop and no counts", [asked, answered], "stop", {}],
  ])("%s, with %j, where %s", (ending, outcomes, _, history, finish, sketch) => {
    const run = agent(sketch);
    if (history) run.attributes["pydantic_ai.all_messages"] = JSON.stringify(history);
    const summary = summaryOf([run, span("a", [1, 8], chat(finish, { "gen_ai.response.time_to_first_chunk": 0.2 }))]);
    expect([summary.ending, [...summary.chips, ...summary.marks]]).toEqual([ending, outcomes]);
  });

  test("an answer that the application turned down has not failed", () => {
    const cut = { "gen_ai.response.finish_reasons": ["length"], ...COUNTS };
    const spans = [agent(), span("last", [1, 8], chat("stop", COUNTS)), gaveUp("a", [1.1, 3], cut, { statusCode: 2 })];
    expect(callsOf(spans)).toEqual(["a output_truncated repaired", "last"]);
    expect(summaryOf(spans)).toMatchObject({ ending: "answered", marks: [], inputTokens: 200 });
  });

  test("when every model fails, each is one call, also beside the client's own spans", () => {
    const allFailed = threw("pydantic_ai.exceptions.FallbackExceptionGroup");
    const tries = [gaveUp("a", [1.1, 3]), gaveUp("b", [3.1, 5])];
    const spans = [agent(allFailed), span("last", [1, 5.1], chat(undefined), allFailed), ...tries];
    const failed = threw("RateLimitError");
    const seen = [
      onTheWire("wa", [1.11, 2.99], undefined, "a", failed),
      onTheWire("wb", [3.11, 4.99], undefined, "b", failed),
    ];
    for (const all of [spans, [...spans, ...seen]]) {
      expect(callsOf(all)).toEqual(["a rate_limit final", "b rate_limit final"]);
      expect(summaryOf(all).ending).toBe("failed");
    }
  });

  test("a last model whose error allows no fallback is a call of its own", () => {
    const denied = threw("AuthenticationError");
    const spans = [agent(denied), span("last", [1, 8], chat(undefined), denied), gaveUp("a", [1.1, 3])];
    expect(callsOf(spans)).toEqual(["a rate_limit final", "last auth final"]);
  });

  test.each([
    ["waiting", {}],
    ["failed", threw("pydantic_ai.exceptions.UserError")],
  ])("a deferred tool leaves the run %s", (ending, sketch) => {
    const deferred = { "gen_ai.tool.name": "pay", "pydantic_ai.tool.deferral.name": "ApprovalRequired" };
    const spans = [agent(sketch), span("call", [1, 2], chat("tool_call")), span("tool", [3, 4], deferred)];
    expect(summaryOf(spans).ending).toBe(ending);
  });

  test("a streamed result that fails its validation is invalid output", () => {
    const error = threw("pydantic_ai.exceptions.UnexpectedModelBehavior", "Output validation failed during streaming");
    expect(summaryOf([agent(error), span("call", [1, 2], chat("stop"))]).ending).toBe("invalid_output");
  });
});

const llm = (finish, attributes) => ({
  "openinference.span.kind": "LLM",
  "llm.model_name": "gpt-4o",
  ...(finish && { "llm.finish_reason": finish }),
  ...attributes,
});
const CHAIN = { "openinference.span.kind": "CHAIN" };

describe("LlamaIndex", () => {
  const span = inScope("openinference.instrumentation.llama_index");
  const client = inScope("openinference.instrumentation.openai");
  const firstChunk = (seconds) => ({
    events: [{ name: "First Token Stream Event", timeUs: seconds * 1e6, attributes: {} }],
  });
  const stream = (id, start, finish, sketch) =>
    span(id, [start, start + 0.001], llm(finish), { name: "OpenAI.astream_chat", ...sketch });

  test.each([
    [
      "beside it",
      [stream("s", 1, "length", firstChunk(4)), client("c", [1.1, 9], llm("length"), firstChunk(4))],
      ["c output_truncated final"],
    ],
    [
      "inside it",
      [
        stream("s", 1, "stop", firstChunk(2)),
        client("c", [1.1, 9], llm("stop"), { ...firstChunk(2), parentSpanId: "s" }),
      ],
      ["c"],
    ],
    [
      "that failed",
      [stream("s", 1, undefined, threw("RateLimitError")), client("c", [1.1, 9], llm(), threw("RateLimitError"))],
      ["c rate_limit final"],
    ],
    [
      "beside another of the same moment",
      [
        ...[stream("s", 1, "stop", firstChunk(2)), client("c", [1.1, 9], llm("stop"), firstChunk(2))],
        ...[stream("t", 1, "length", firstChunk(2)), client("d", [1.1, 9], llm("length"), firstChunk(2))],
      ],
      ["c", "d output_truncated final"],
    ],
    [
      "with another first chunk",
      [stream("s", 1, "stop", firstChunk(2)), client("c", [1.1, 9], llm("stop"), firstChunk(3))],
      ["c", "s"],
    ],
  ])("a stream's span that ends before its request, with a request %s", (_, spans, calls) => {
    expect(callsOf(spans)).toEqual(calls);
  });

  test.each([
    ["JokeFlow.run", "failed"],
    ["IngestionPipeline.run", "answered"],
  ])("an error of %s leaves the run %s", (name, ending) => {
    const spans = [span("root", [0, 9], CHAIN, { name, ...threw("KeyError") }), span("call", [1, 2], llm("stop"))];
    expect(summaryOf(spans).ending).toBe(ending);
  });

  test("streams that wait for their first chunks together are no retries of each other", () => {
    const counts = { "llm.token_count.prompt": 100 };
    const sized = (id, start, finish) => span(id, [start, start + 0.1], llm(finish, counts), firstChunk(5));
    expect(summaryOf([sized("a", 1, "length"), sized("b", 2, "stop")]).ending).toBe("truncated");
  });

  test("writing a streamed answer to the history is no call", () => {
    const name = "StreamingAgentChatResponse.write_response_to_history";
    expect(callsOf([span("write", [1, 3], llm(), { name }), span("call", [1, 2], llm("stop"))])).toEqual(["call"]);
  });

  test.each(["stop", "tool_calls"])("a prediction that fails its schema after %s is invalid output", (finish) => {
    const spans = [
      span("root", [0, 3], llm(), threw("pydantic_core.ValidationError")),
      span("call", [1, 2], llm(finish)),
    ];
    expect(summaryOf(spans)).toMatchObject({ ending: "invalid_output", marks: ["invalid_output"], callCount: 1 });
  });
});

describe("DSPy", () => {
  const span = inScope("openinference.instrumentation.dspy");
  const printed = (first, finish) =>
    JSON.stringify(
      `Response(\n    ${first},\n    model='gpt-4o',\n    finish_reason='${finish}',\n    usage=Usage(input_tokens=100, output_tokens=10, cache_read_tokens=None),\n)`,
    );
  const call = (id, at, finish, sketch, first = "text='SECRET'") =>
    span(id, at, llm(undefined, { "output.value": printed(first, finish) }), sketch);

  test.each([
    ["answered", "stop", undefined],
    ["truncated", "length", undefined],
    ["refusal", "stop", "message=Message(role='assistant', parts=(RefusalPart(text='SECRET'),))"],
    [
      "answered",
      "stop",
      String.raw`text="x\n    finish_reason='length',\n    usage=Usage(input_tokens=7) RefusalPart("`,
    ],
  ])("its printed response gives %s for %s", (ending, finish, first) => {
    const spans = [call("root", [0, 1], finish, {}, first)];
    expect(summaryOf(spans)).toMatchObject({ ending, inputTokens: 100, outputTokens: 10 });
    expect(JSON.stringify(derive(spans))).not.toContain("SECRET");
  });

  test("a module that crashes after its call has failed", () => {
    const spans = [
      span("root", [0, 9], CHAIN, { name: "App.forward", ...threw("KeyError") }),
      call("a", [1, 2], "stop"),
    ];
    expect(summaryOf(spans).ending).toBe("failed");
  });

  test.each([
    ["answered", "submit", "Turn 2 of 2 (this is your last turn)."],
    ["step_limit", "forced_submit", "Turn 2 of 2 (this is your last turn)."],
    ["answered", "forced_submit", "Turn 1 of 2 (1 more after this one)."],
  ])("ReAct is %s on %s in %s", (ending, termination_reason, turn_budget) => {
    const output = JSON.stringify({ termination_reason, history: { messages: [{ turn_budget }] } });
    const agent = span("root", [0, 9], { ...CHAIN, "output.value": output }, { name: "ReAct.forward" });
    expect(summaryOf([agent, call("a", [1, 2], "tool_call")]).ending).toBe(ending);
  });

  test.each([
    ["answered", "length", {}],
    ["invalid_output", "stop", threw("dspy.utils.exceptions.AdapterParseError")],
  ])("a prediction that tries a second format ends as %s", (ending, first, sketch) => {
    const spans = [
      span("root", [0, 9], CHAIN, { name: "Predict(Answer).forward", ...sketch }),
      span("xml", [1, 3], CHAIN, threw("dspy.utils.exceptions.AdapterParseError")),
      call("a", [1.1, 2.9], first, { parentSpanId: "xml" }),
      span("json", [4, 6], CHAIN, sketch),
      call("b", [4.1, 5.9], "stop", { parentSpanId: "json" }),
    ];
    expect(summaryOf(spans).ending).toBe(ending);
  });
});

test.each([
  ["set_model_response", "answered"],
  ["exit_loop", "answered"],
  ["look_up", "ended_on_tool"],
])("an ADK run that ends on the tool %s is %s", (tool, ending) => {
  const span = inScope("gcp.vertex.agent");
  const spans = [
    span("root", [0, 9], { "gen_ai.operation.name": "invoke_agent" }),
    span("call", [1, 2], chat("stop")),
    span("tool", [3, 4], { "gen_ai.operation.name": "execute_tool" }, { name: `execute_tool ${tool}` }),
  ];
  expect(summaryOf(spans).ending).toBe(ending);
});

test.each([
  "Error getting response: {'error': 'Error code: 502 - SECRET'}",
  "Error streaming response: {'error': 'Error code: 502 - SECRET'}",
  "OpenAIAPIError('Error code: 502 - SECRET')Traceback",
  "AnthropicAPIError('502 SECRET')Traceback",
])("a framework's error has its status: %s", (statusMessage) => {
  const [{ outcome }] = derive([otlpSpan("root", llm(), { statusCode: 2, statusMessage })]);
  expect(outcome).toMatchObject({ error_kind: "server_error", http_status: 502 });
});

describe("LangChain", () => {
  const span = inScope("openinference.instrumentation.langchain");
  const chain = (sketch) => span("root", [0, 9], CHAIN, { name: "RunnableSequence", ...sketch });
  const asked = (digit) => ({
    "input.value": JSON.stringify({ messages: [[{ kwargs: { content: "Hi", id: `lc_${digit.repeat(36)}` } }]] }),
  });

  test.each([
    ["answered", "stop"],
    ["failed", "error"],
  ])("a retry, whose message has another id, leaves the run %s", (ending, finish) => {
    const first = span("a", [1, 2], llm(undefined, asked("1")), threw("RateLimitError"));
    expect(summaryOf([chain(), first, span("b", [3, 4], llm(finish, asked("2")))]).ending).toBe(ending);
  });

  test.each([
    ["answered", "PydanticToolsParser", {}],
    ["answered", "execute_task JsonOutputKeyToolsParser", {}],
    ["ended_on_tool", "ToolsAgentOutputParser", {}],
    ["invalid_output", "PydanticToolsParser", threw("pydantic_core.ValidationError")],
    ["invalid_output", "PydanticToolsParser", { statusCode: 2, statusMessage: "1 validation error for Order" }],
  ])("a tool call is %s after %s", (ending, name, sketch) => {
    const spans = [
      chain(sketch),
      span("call", [1, 2], llm("tool_calls")),
      span("parse", [3, 4], CHAIN, { name, ...sketch }),
    ];
    expect(summaryOf(spans).ending).toBe(ending);
  });
});

describe("Instructor", () => {
  const span = inScope("openinference.instrumentation.instructor");
  const gaveUp = threw("instructor.core.exceptions.InstructorRetryException");
  const forced = { "llm.invocation_parameters": JSON.stringify({ tool_choice: { type: "function" } }) };

  test.each([
    ["answered", {}, "tool_calls", {}],
    ["invalid_output", gaveUp, "tool_calls", {}],
    ["invalid_output", gaveUp, "stop", {}],
    ["failed", gaveUp, undefined, threw("RateLimitError")],
  ])("a run is %s", (ending, sketch, finish, ofCall) => {
    const call = otlpSpan("call", llm(finish, forced), ofCall);
    expect(summaryOf([span("root", [0, 9], CHAIN, { name: "instructor.create", ...sketch }), call]).ending).toBe(
      ending,
    );
  });
});

test("a smolagents run is at its limit also where a client's span carries the forced answer", () => {
  const span = inScope("openinference.instrumentation.smolagents");
  const spans = [
    span("root", [0, 9], { "openinference.span.kind": "AGENT", "smolagents.max_steps": 1 }),
    span("step", [1, 2], CHAIN),
    span("generate", [3, 5], llm()),
    otlpSpan("client", llm("stop"), { at: [3.1, 4.9], parentSpanId: "generate" }),
  ];
  expect(summaryOf(spans).ending).toBe("step_limit");
});

test("a Microsoft agent that asks for approval is waiting", () => {
  const output = JSON.stringify([{ role: "assistant", parts: [{ type: "function_approval_request" }] }]);
  const agent = { "gen_ai.operation.name": "invoke_agent", "gen_ai.output.messages": output };
  expect(
    summaryOf([inScope("agent_framework")("root", [0, 9], agent), otlpSpan("call", chat("tool_calls"))]).ending,
  ).toBe("waiting");
});

test.each([
  ["tutor.Research Jane Roe.execute", "tutor.execute"],
  ["tutor.research_task.execute", "tutor.research_task.execute"],
])("CrewAI's span %s is stored as %s", (name, stored) => {
  const attributes = { "openinference.span.kind": "AGENT", task_description: "Research Jane Roe" };
  expect(derive([otlpSpan("root", attributes, { name })])[0].span.name).toBe(stored);
});
