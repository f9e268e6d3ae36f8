import { describe, expect, test } from "vitest";
import { summarizeTrace } from "@/lib/model/summarize";
import { chat, derive, deriveById, otlpSpan, storedSpan, threw } from "@/testing/read-spans";
import { deriveTrace } from "../derive-trace";

const AGENT = { "gen_ai.operation.name": "invoke_agent" };
const TOOL = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "look_up" };
const BLOCK = { "lastword.guardrail": "cards", "lastword.blocked": true };
const RESULT = { final_result: "SECRET" };
const prompt = (text) => ({ "gen_ai.input.messages": JSON.stringify([{ role: "user", content: text }]) });

const root = (attributes = {}, sketch = {}) => otlpSpan("root", attributes, { at: [0, 20], ...sketch });
const agent = (sketch = {}, attributes = {}) => root({ ...AGENT, ...attributes }, sketch);
/** Lasts one second from `start`. */
const step = (id, start, attributes = {}, sketch = {}) =>
  otlpSpan(id, attributes, { at: [start, start + 1], ...sketch });
const call = (start, finish, sketch = {}, attributes = {}) =>
  step(`call${start}`, start, chat(finish, attributes), sketch);
const under = (parentSpanId) => ({ parentSpanId });
const summaryOf = (spans) => summarizeTrace("1", derive(spans));

describe("the first row that fits decides", () => {
  test.each([
    [null, "a trace with neither call nor agent", [root({}, threw("GraphRecursionError")), step("tool", 1, TOOL)]],
    [null, "creating an agent", [root({ "gen_ai.operation.name": "create_agent" })]],
    ["answered", "a stated ending", [agent({}, { "lastword.ending": "answered" }), call(1, "length")]],
    [
      "waiting",
      "the outermost stated ending",
      [agent({}, { "lastword.ending": "waiting" }), call(1, "stop", {}, { "lastword.ending": "failed" })],
    ],
    ["truncated", "a stated value that is no ending", [agent({}, { "lastword.ending": "fine" }), call(1, "length")]],
    ["waiting", "a wait, over a chip", [agent(), call(1, "length"), step("tool", 3, TOOL, threw("ApprovalRequired"))]],
    ["cancelled", "an abort, over a chip", [agent(threw("asyncio.CancelledError")), call(1, "length")]],
    ["guardrail", "a guardrail, over a chip", [agent(), call(1, "length"), step("check", 3, BLOCK)]],
    ["truncated", "a chip, over a limit", [agent(threw("GraphRecursionError")), call(1, "length")]],
    ["truncated", "a cut-off that only the framework saw", [agent(threw("MaxTokensError")), call(1, undefined)]],
    ["step_limit", "a limit", [agent(threw("agents.exceptions.MaxTurnsExceeded")), call(1, "tool_calls")]],
    ["step_limit", "a limit that the application recorded", [root({}, threw("UsageLimitExceeded")), call(1, "stop")]],
    ["invalid_output", "a parser's error", [agent(threw("OutputParserException")), call(1, "stop")]],
    ["invalid_output", "a validation error over an answer", [agent(threw("ValidationError")), call(1, "stop")]],
    ["failed", "a validation error after a tool call", [agent(threw("ValidationError")), call(1, "tool_calls")]],
    [
      "failed",
      "a validation error over the provider's error",
      [agent(), call(1, undefined, threw("AI_TypeValidationError", "Model is overloaded"))],
    ],
    ["invalid_output", "a call's own validation error", [agent(), call(1, undefined, threw("AI_TypeValidationError"))]],
    ["failed", "a failed last word", [agent(), call(1, undefined, threw("RateLimitError"))]],
    ["failed", "an agent's other error", [agent(threw("TypeError")), call(1, "stop")]],
    [
      "failed",
      "an error that quotes a class",
      [agent(threw("Error", "No page on GraphInterrupt: x")), call(1, "stop")],
    ],
    ["ended_on_tool", "a tool with no call after it", [agent(), call(1, "tool_calls"), step("tool", 3, TOOL)]],
    ["answered", "a normal stop", [agent(), call(1, "stop"), step("save", 3, TOOL)]],
    ["answered", "an error of the application's own", [root({}, threw("ValidationError")), call(1, "stop")]],
    ["answered", "an aborted request beside it", [root(), call(1, "stop"), step("GET", 3, {}, threw("AbortError"))]],
    ["answered", "an agent without calls", [agent()]],
    ["unknown", "no finish", [agent(), call(1, undefined)]],
    [
      "answered",
      "a result after a call with counts but no finish",
      [agent({ scope: "pydantic-ai" }, RESULT), call(1, undefined, {}, { "gen_ai.usage.output_tokens": 9 })],
    ],
    ["unknown", "a result after a call with neither", [agent({ scope: "pydantic-ai" }, RESULT), call(1, undefined)]],
    ["unknown", "a paused turn", [agent(), call(1, "pause_turn")]],
    ["truncated", "no root", [call(1, "length")]],
  ])("%s: %s", (ending, _, spans) => {
    expect(summaryOf(spans).ending).toBe(ending);
    expect(JSON.stringify(derive(spans))).not.toContain("SECRET");
  });
});

describe("trouble that an agent got past", () => {
  test.each([
    ["a cut-off", [call(1, "length")]],
    ["a guardrail", [step("check", 1, BLOCK)]],
    ["an interrupt that was resumed", [step("node", 1, {}, threw("GraphInterrupt"))]],
    ["a sub-agent's limit", [step("sub", 1, AGENT, threw("MaxTurnsExceeded"))]],
  ])("%s leaves it answered", (_, spans) => {
    expect(summaryOf([agent(), ...spans, call(5, "stop")]).ending).toBe("answered");
  });

  test("the call of a tool is never the last word", () => {
    const tool = otlpSpan("tool", TOOL, { at: [3, 8] });
    const spans = [agent(threw("MaxTurnsExceeded")), call(1, "tool_calls"), tool, call(4, "length", under("tool"))];
    expect(deriveById(spans).root.decides).toMatchObject({ ending: "step_limit", lastWordId: "call1" });
  });
});

describe("side by side under a plain parent", () => {
  const failed = (start, text) => call(start, undefined, threw("RateLimitError"), prompt(text));
  const tried = (id, start, sketch) => [
    otlpSpan(id, AGENT, { at: [start, start + 3], ...sketch }),
    call(start + 1, sketch ? "tool_calls" : "stop", under(id), prompt("a")),
  ];

  test.each([
    ["truncated", "the worst", [call(1, "length"), failed(3, "a"), call(5, "stop", {}, prompt("b"))]],
    ["answered", "a repaired call", [failed(1, "a"), call(3, "stop", {}, prompt("a"))]],
    ["answered", "an agent that was run again", [...tried("a", 1, threw("MaxTurnsExceeded")), ...tried("b", 5)]],
    ["answered", "the last, if none is bad", [call(1, "tool_calls"), call(3, "stop")]],
  ])("%s: %s", (ending, _, spans) => {
    expect(summaryOf([root(), ...spans]).ending).toBe(ending);
  });

  test("the worst is not called the last", () => {
    const { call1 } = deriveById([root(), failed(1, "a"), call(3, "stop", {}, prompt("b"))]);
    expect(call1.decides.why).toMatch(/^One call failed \(Rate limit.*Others ran too/);
  });

  test("a retry whose ending is unknown repairs nothing", () => {
    const retry = call(3, undefined, {}, { ...prompt("a"), "gen_ai.usage.output_tokens": 40 });
    const { call1 } = deriveById([root(), failed(1, "a"), retry]);
    expect(call1).toMatchObject({ impact: "final", decides: { ending: "failed" } });
  });
});

describe("limits that throw nothing", () => {
  const crew = (limit) => [
    root({ crew_agents: JSON.stringify([{ max_iter: limit }]) }, { name: "a.kickoff", scope: "crewai" }),
    otlpSpan("task", AGENT, { at: [1, 19], scope: "crewai" }),
    ...[2, 6].flatMap((at) => [call(at, "tool_calls", under("task")), step(`tool${at}`, at + 2, TOOL, under("task"))]),
    call(10, "stop", under("task")),
  ];
  const smolagent = (lastParent) => [
    agent({ scope: "smolagents" }, { "smolagents.max_steps": 1 }),
    otlpSpan("step", {}, { at: [1, 4] }),
    call(lastParent === "root" ? 5 : 2, "stop", under(lastParent)),
  ];
  const graph = (...texts) => {
    const output = JSON.stringify({ messages: texts.map(([role, content]) => ({ role, content })) });
    return [root({ "output.value": output }, { name: "LangGraph", scope: "langchain" }), call(1, "stop")];
  };
  const APOLOGY = "Sorry, need more steps to process this request.";

  test.each([
    ["step_limit", "CrewAI's forced answer", crew(2)],
    ["answered", "CrewAI's answer on its last step", crew(3)],
    ["step_limit", "smolagents' forced answer", smolagent("root")],
    ["answered", "smolagents' answer on its last step", smolagent("step")],
    ["step_limit", "LangGraph's apology", graph(["assistant", APOLOGY])],
    ["answered", "an apology earlier in the thread", graph(["assistant", APOLOGY], ["assistant", "At six."])],
    ["answered", "the same words from the user", graph(["user", APOLOGY])],
  ])("%s: %s", (ending, _, spans) => {
    const { ending: got, marks } = summaryOf(spans);
    expect([got, marks]).toEqual([ending, ending === "step_limit" ? ["step_limit"] : []]);
  });
});

describe("marks", () => {
  test.each([
    threw("langgraph.errors.GraphInterrupt"),
    threw("ParentCommand"),
    threw("CallDeferred"),
    threw(undefined, `[${"{}, ".repeat(2_000)}]\n\nGraphInterrupt: []\n    at interrupt (interrupt.js:1:1)`),
  ])("control flow is no error: %#", (thrown) => {
    const spans = [agent(), call(1, "tool_calls"), step("node", 3, {}, thrown), step("tool", 3, TOOL, thrown)];
    expect(summaryOf(spans)).toMatchObject({ marks: [], errored: false });
  });

  const parsed = (finish) => {
    const error = threw("OutputParserException");
    return deriveById([agent(error), call(1, finish), step("parser", 3, {}, error)]);
  };

  test("an error is marked once, where it began", () => {
    const { root, parser, call1 } = parsed("stop");
    expect(parser).toMatchObject({
      marks: ["invalid_output"],
      cause: "invalid_output",
      decides: { lastWordId: "call1" },
    });
    expect([root.marks, call1.marks]).toEqual([[], []]);
  });

  test("an answer that was cut off is not also invalid", () => {
    expect(Object.values(parsed("length")).flatMap(({ marks }) => marks)).toEqual([]);
  });

  test("an agent that a tool's error ended is decided by that tool", () => {
    const error = threw("TypeError");
    const { tool } = deriveById([agent(error), call(1, "tool_calls"), step("tool", 3, TOOL, error)]);
    expect(tool).toMatchObject({ cause: "tool_error", decides: { ending: "failed" } });
  });
});

test.each([
  [true, "a lost parent within the root", [call(3, "length", under("lost"))]],
  [true, "a lost parent on a clock that is a little ahead", [call(19.5, "length", under("lost"))]],
  [false, "a call after the root, whose parent is still open", [call(30, "length", under("task"))]],
  [true, "that parent", [call(30, "length", under("task")), step("task", 31, {})]],
])("closed is %s with %s", (closed, _, spans) => {
  expect(summaryOf([root(), ...spans]).isClosed).toBe(closed);
});

describe("the operation", () => {
  const langChain = { scope: "openinference.instrumentation.langchain" };
  const graph = (name, rootAttributes = {}) => [
    root(rootAttributes, { name: "POST /" }),
    otlpSpan("graph", {}, { ...langChain, name, at: [1, 9] }),
    otlpSpan("model", { metadata: '{"langgraph_node":"model"}' }, { ...langChain, ...under("graph"), at: [2, 8] }),
    call(3, "stop", under("model")),
  ];

  test.each([
    ["support", "a graph's name", graph("support")],
    ["POST /", "the root's name, for a graph that has none", graph("LangGraph")],
    ["desk", "an attribute's, over the framework's", graph("support", { "gen_ai.agent.name": "desk" })],
  ])("is %s: %s", (operation, _, spans) => {
    expect(deriveById(spans).call3.dimensions.operation).toBe(operation);
    expect(summaryOf(spans).betterName).toBe(operation === "POST /" ? null : operation);
  });

  const served = (name, attributes, kind = 2) => ({ ...otlpSpan("served", attributes, { name, at: [1, 9] }), kind });
  const docs = served("GET /docs/:id", { "http.route": "/docs/:id" });

  test.each([
    ["GET /docs/:id", "GET", docs],
    ["GET /docs/:id", "HTTP GET", served("GET /docs/17", { "http.route": "/docs/:id" })],
    ["query Summary", "POST", served("query Summary", { "graphql.operation.name": "Summary" }, 1)],
    ["GET", "GET", served("middleware", { "http.route": "/orgs/acme" }, 1)],
    ["GET /shop", "GET /shop", docs],
  ])("is %s under a root named %s", (operation, name, below) => {
    const rooted = [root({}, { name }), below, call(3, "stop", under("served"))];
    const continued = rooted.with(0, { ...rooted[0], parentSpanId: "caller" });
    expect([rooted, continued].map((spans) => deriveById(spans).call3.dimensions.operation)).toEqual([
      operation,
      operation,
    ]);
  });

  test("is the only route served, for a call whose parent was lost", () => {
    const spans = [root({}, { name: "GET" }), docs, call(3, "stop", under("lost"))];
    const twoRoutes = [...spans, { ...served("GET /faq", { "http.route": "/faq" }), spanId: "other" }];
    expect([spans, twoRoutes].map((all) => deriveById(all).call3.dimensions.operation)).toEqual([
      "GET /docs/:id",
      "GET",
    ]);
  });

  test("is a sub-agent's own name, though its calls were handed that of the agent above", () => {
    const of = (node) => ({ metadata: JSON.stringify({ lc_agent_name: "main", langgraph_node: node }) });
    const spans = [
      root(of(), { ...langChain, name: "main" }),
      otlpSpan("sub", of("tools"), { ...langChain, at: [1, 9] }),
      otlpSpan("model", of("model"), { ...langChain, ...under("sub"), at: [2, 8] }),
      otlpSpan("inner", { ...of("model"), "openinference.span.kind": "LLM" }, { ...langChain, ...under("model") }),
      otlpSpan("outer", { ...of("model"), "openinference.span.kind": "LLM" }, langChain),
    ];
    const { inner, outer } = deriveById(spans);
    expect([inner, outer].map(({ dimensions }) => dimensions.operation)).toEqual(["sub", "main"]);
  });

  test("is withheld where an agent's name reads as a sentence", () => {
    const named = { "openinference.span.kind": "AGENT", "graph.node.id": "Tell me where my SECRET order is" };
    expect(JSON.stringify(derive([root(named, { scope: "crewai" }), call(1, "stop")]))).not.toContain("SECRET");
  });
});

test("calls under a lost span take no user from a trace that has several", () => {
  const users = ["a", "b"].map((user) => otlpSpan(user, { "user.id": user }, { at: [0, 9] }));
  const lost = call(1, "stop", under("lost"));
  expect(deriveById([root(), users[0], lost]).call1.dimensions.user).toBe("a");
  expect(deriveById([root(), ...users, lost]).call1.dimensions.user).toBeUndefined();
});

describe("facts from before signals were read", () => {
  test.each([
    ["unknown", "an agent's error", [agent(threw("GraphRecursionError")), call(1, "tool_calls")]],
    ["unknown", "an error after a normal stop", [root({}, threw("OutputParserException")), call(1, "stop")]],
    ["unknown", "an agent without calls", [agent()]],
    ["answered", "an error that was got past", [root(), step("node", 1, {}, threw("Error")), call(3, "stop")]],
    ["truncated", "a chip", [agent(threw("Error")), call(1, "length")]],
    ["waiting", "a tool's class", [agent(), call(1, "tool_calls"), step("tool", 3, TOOL, threw("CallDeferred"))]],
  ])("%s: %s", (ending, _, spans) => {
    const stored = spans.map((span) => storedSpan(span));
    for (const { facts } of stored) delete facts.signal;
    expect(summarizeTrace("1", deriveTrace(stored, [])).ending).toBe(ending);
  });
});

describe("work that a request queued", () => {
  const task = (id, start, state) => step(id, start, { "celery.state": state }, { kind: 5 });

  test.each([
    [
      false,
      "a quick first call whose parent is still open",
      [call(20, "tool_calls", { ...under("job"), at: [20.1, 20.5] })],
    ],
    [false, "a task that will be retried", [task("one", 21, "RETRY"), call(21, undefined, threw("RateLimitError"))]],
    [true, "a retry of other work", [call(1, undefined, threw("RateLimitError")), task("one", 21, "RETRY")]],
    [
      true,
      "its retry",
      [
        task("one", 21, "RETRY"),
        call(21, undefined, threw("RateLimitError")),
        task("two", 90, "SUCCESS"),
        call(90, "stop", under("two")),
      ],
    ],
  ])("is closed (%s) after %s", (closed, _, spans) => {
    expect(summaryOf([root(), ...spans]).isClosed).toBe(closed);
  });
});
