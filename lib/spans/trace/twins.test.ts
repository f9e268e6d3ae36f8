import { expect, test } from "vitest";
import { chat, derive, deriveById, otlpSpan } from "@/testing/read-spans";

const COUNTS = { "gen_ai.usage.input_tokens": 40, "gen_ai.usage.output_tokens": 12 };
const callIds = (spans) => derive(spans).flatMap(({ role, span }) => (role === "call" ? [span.spanId] : []));
const spanOf = (library) => (id, at, attributes, sketch) =>
  otlpSpan(id, attributes ?? chat("stop", COUNTS), { scope: `@traceloop/instrumentation-${library}`, at, ...sketch });
const [graph, client] = [spanOf("langchain"), spanOf("openai")];
const failed = (make, id, at) => make(id, at, chat(undefined), { statusCode: 2 });
const stopped = (attributes) => chat("stop", { ...COUNTS, ...attributes });

test.each([
  ["equal counts", [graph("g", [1, 3]), client("c", [2, 2.8])], ["g"]],
  [
    "a dated model",
    [graph("g", [1, 3]), client("c", [1, 3], stopped({ "gen_ai.request.model": "gpt-4o-2024-08-06" }))],
    ["g"],
  ],
  [
    "another model",
    [graph("g", [1, 3]), client("c", [1, 3], stopped({ "gen_ai.request.model": "gpt-4o-mini" }))],
    ["c", "g"],
  ],
  ["other counts", [graph("g", [1, 3]), client("c", [1, 3], stopped({ "gen_ai.usage.output_tokens": 9 }))], ["c", "g"]],
  [
    "other response ids",
    [
      graph("g", [1, 3], stopped({ "gen_ai.response.id": "a" })),
      client("c", [1, 3], stopped({ "gen_ai.response.id": "b" })),
    ],
    ["c", "g"],
  ],
  ["one after the other", [graph("g", [1, 2]), client("c", [2, 3])], ["g", "c"]],
  ["one library", [client("a", [1, 3]), client("b", [1, 3])], ["a", "b"]],
  ["a failed try", [graph("g", [1, 3]), failed(client, "try", [1, 1.5]), client("c", [2, 3])], ["g", "try"]],
  [
    "quick tries that all fail",
    [failed(graph, "g", [1, 1.03]), failed(client, "try", [1.001, 1.01]), failed(client, "c", [1.02, 1.03])],
    ["g", "try"],
  ],
  [
    "the record of a stream's end",
    [
      client("c", [1, 3]),
      otlpSpan("log", stopped({ "logfire.span_type": "log", duration: 1.8 }), {
        scope: "logfire.openai",
        name: "streaming response from {request_data[model]!r}",
        at: [3.001, 3.001],
      }),
    ],
    ["c"],
  ],
])("spans side by side: %s", (_, spans, expected) => {
  expect(callIds(spans)).toEqual(expected);
});

test("a batch of equal calls at once keeps one call for each", () => {
  const ids = Array.from({ length: 100 }, (_, index) => index);
  const spans = ids.flatMap((id) => [graph(`g${id}`, [1, 3 + id / 1e4]), client(`c${id}`, [1.01, 2.9 + id / 1e4])]);
  expect(callIds(spans).sort()).toEqual(ids.map((id) => `g${id}`).sort());
});

const own = (id, at, attributes = chat(undefined), sketch = {}) =>
  otlpSpan(id, attributes, { scope: "com.anthropic.sdk", at, ...sketch });
const wrapper = spanOf("anthropic");
const inService = (name) => ({ statusCode: 2, resource: { "service.name": name } });

test.each([
  ["a failure", [failed(graph, "g", [1, 3]), failed(client, "c", [1.5, 2])], ["g"]],
  ["a cut that only the client saw", [graph("g", [1, 3], chat(undefined)), failed(client, "c", [1.5, 2])], ["g"]],
  ["an abort that only the framework saw", [failed(graph, "g", [1, 3]), client("c", [1.5, 2], chat(undefined))], ["g"]],
  ["a left stream that is collected later", [failed(graph, "g", [1, 3]), own("c", [1.5, 9])], ["g"]],
  ["any library around Anthropic's own span", [failed(wrapper, "w", [1, 3]), own("c", [1.5, 2])], ["w"]],
  ["tries", [failed(graph, "g", [1, 3]), failed(client, "a", [1.2, 1.4]), failed(client, "b", [1.5, 2])], ["g", "a"]],
  ["an answer around a failure", [graph("g", [1, 3]), failed(client, "c", [1.5, 2])], ["g", "c"]],
  ["an answer that ended first", [graph("g", [1, 3]), client("c", [1.5, 4], chat(undefined))], ["g", "c"]],
  ["a failure around an answer", [failed(graph, "g", [1, 3]), client("c", [1.5, 2])], ["g", "c"]],
  ["a request that began before", [failed(graph, "g", [1, 3]), failed(client, "c", [0.5, 2])], ["c", "g"]],
  ["a client's span around a framework's", [failed(client, "c", [1, 3]), failed(graph, "g", [1.5, 2])], ["c", "g"]],
  [
    "two services",
    [graph("g", [1, 3], chat(undefined), inService("a")), client("c", [1.5, 2], chat(undefined), inService("b"))],
    ["g", "c"],
  ],
])("spans without counts, whose ends are far apart: %s", (_, spans, expected) => {
  expect(callIds(spans)).toEqual(expected);
});

test("of a failure and the abort that it caused at once, each meets its own twin", () => {
  const limited = chat(undefined, { "http.response.status_code": 429 });
  const spans = [
    graph("g429", [1, 2.002], limited, { statusCode: 2 }),
    failed(graph, "gAborted", [1, 2.003]),
    client("c429", [1.001, 2], limited, { statusCode: 2 }),
    failed(client, "cAborted", [1.001, 2.001]),
  ];
  expect(deriveById(spans)).toMatchObject({ c429: { callSpanId: "g429" }, cAborted: { callSpanId: "gAborted" } });
});

test("a burst of failures on a busy event loop keeps one call for each", () => {
  const ids = Array.from({ length: 100 }, (_, index) => index);
  const spans = ids.flatMap((id) => [
    failed(graph, `g${id}`, [1 + id / 1e3, 3 + id / 1e3]),
    failed(client, `c${id}`, [1.001 + id / 1e3, 2 + ((id * 37) % 100) / 1e3]),
  ]);
  expect(callIds(spans).sort()).toEqual(ids.map((id) => `g${id}`).sort());
});

const watched = (id, at, evidence, attributes = {}, sketch = {}) =>
  otlpSpan(id, chat(undefined, { "lastword.evidence": evidence, ...attributes }), {
    scope: "lastword-sdk",
    at,
    ...sketch,
  });
const ANSWERED = { "gen_ai.response.finish_reasons": ["stop"], ...COUNTS };

test.each([
  ["a failure that is written late", [failed(graph, "g", [1, 3]), watched("ours", [1.5, 2], ["error"])], ["ours"]],
  [
    "a cut stream with estimated counts",
    [graph("g", [1, 3]), watched("ours", [1.5, 2], ["stream_opened"], { "gen_ai.usage.output_tokens": 1 })],
    ["ours"],
  ],
  [
    "an answer with other counts",
    [
      graph("g", [1, 3]),
      watched("ours", [1.5, 2], ["answer", "finished"], { ...ANSWERED, "gen_ai.usage.output_tokens": 1 }),
    ],
    ["g", "ours"],
  ],
  [
    "another model's call",
    [failed(graph, "g", [1, 3]), watched("ours", [1.5, 2], ["error"], { "gen_ai.request.model": "o3" })],
    ["g", "ours"],
  ],
  [
    "two tries",
    [failed(graph, "g", [1, 3]), watched("one", [1.2, 1.4], ["error"]), watched("two", [1.5, 2], ["error"])],
    ["one", "two"],
  ],
])("a call that was watched on the wire, inside the time of %s", (_, spans, expected) => {
  expect(callIds(spans)).toEqual(expected);
});

test("a structured answer through Pydantic AI's output tool is an answer, also to our SDK alone", () => {
  const readingWith = (tool) => {
    const asked = {
      "gen_ai.provider.name": "gcp.gemini",
      "gen_ai.response.finish_reasons": ["STOP"],
      "lastword.tool_call.names": [tool],
    };
    const derived = derive([
      otlpSpan("root", { "gen_ai.operation.name": "invoke_agent" }, { scope: "lastword-sdk", at: [0, 3] }),
      watched("ours", [1, 2], ["tool_call", "finished"], asked),
    ]);
    return [derived.find(({ decides }) => decides)?.decides?.ending, ...derived.flatMap(({ marks }) => marks)];
  };
  expect(readingWith("final_result")).toEqual(["answered"]);
  expect(readingWith("look_up")).toEqual(["ended_on_tool", "tool_call_dropped"]);
});

test("LiteLLM's writing on the span around a watched call adds no call", () => {
  const borrowed = chat("stop", { "llm.request.type": "acompletion", hidden_params: "{}" });
  const raw = { "llm.openai.model": "gpt-4o", "llm.openai.messages": "[]" };
  const spans = [
    otlpSpan("root", borrowed, { at: [0, 4] }),
    otlpSpan("raw", raw, { scope: "litellm", name: "raw_gen_ai_request", at: [1, 3] }),
    watched("ours", [1.5, 2], ["answer", "finished"], ANSWERED),
  ];
  expect(callIds(spans)).toEqual(["ours"]);
});
