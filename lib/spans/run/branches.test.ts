import { describe, expect, test } from "vitest";
import { runRecordOf } from "@/lib/causes/fit/run-record";
import { entriesOf, runEntryOf } from "@/lib/model/entries";
import { summarizeTrace } from "@/lib/model/summarize";
import { chat, derive, otlpSpan, threw } from "@/testing/read-spans";

const [CRASH, CANCEL, LIMITED] = ["KeyError", "asyncio.CancelledError", "RateLimitError"].map((type) => threw(type));
const [OUT_OF_TURNS, TIMED_OUT, ABORT] = ["MaxTurnsExceeded", "TimeoutError", "AbortError"].map((type) => threw(type));
const OF_ADK = { ...LIMITED, scope: "gcp.vertex.agent" };
const AGENT = { "gen_ai.operation.name": "invoke_agent" };

/** Each gives its spans once it is told its parent. */
const node =
  (id, attributes, at, sketch = {}, ...children) =>
  (parentSpanId, scope) => [
    otlpSpan(id, attributes, { at, parentSpanId, scope, ...sketch }),
    ...children.flatMap((child) => child(id, scope)),
  ];
const agent = (id, ...rest) => node(id, { ...AGENT, "gen_ai.agent.name": id }, ...rest);
const tool = (id, ...rest) => node(id, { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": id }, ...rest);
const call = (at, finish, sketch) => node(`call${at[0]}`, chat(finish), at, sketch);
const PROMPT = { "gen_ai.input.messages": JSON.stringify([{ role: "user", content: "a" }]) };
const hedged = (at, finish, sketch) => node(`call${at[0]}`, chat(finish, PROMPT), at, sketch);
const streamed = (at, finish) => node(`call${at[0]}`, chat(finish, { "gen_ai.request.stream": true }), at);
const team = (sketch, ...children) => agent("team", [0, 20], sketch, ...children);

/** The ending, then the cause and operation of the issue that has the run. */
function verdictOf(tree, scope) {
  const spans = derive(tree(null, scope));
  const { ending, cause, operation } = runEntryOf(summarizeTrace("1", spans), spans).series;
  return cause ? `${ending}: ${cause} in ${operation}` : ending;
}

describe.each([
  ["first", 2, 3],
  ["last", 3, 2],
])("beside another agent, whose call began %s", (_, theirs, ours) => {
  const failing = agent("a", [1, 9], LIMITED, call([ours, 8], undefined, LIMITED));
  const cutOff = agent("a", [1, 9], {}, call([ours, 8], "length"));
  const well = agent("b", [1, 10], {}, call([theirs, 9], "stop"));
  const quick = agent("b", [1, 5], {}, call([theirs, 5], "stop"));
  const statesLimit = node(
    "a",
    { ...AGENT, "lastword.ending": "step_limit" },
    [1, 9],
    CRASH,
    call([ours, 8], "tool_calls"),
  );
  const stopped = agent("b", [1, 10], CANCEL, call([theirs, 9], undefined, CANCEL));
  const unaware = agent("b", [1, 19], {}, call([theirs, 9], "tool_calls"), call([12, 18], "stop"));

  test.each([
    ["failed: rate_limit in a", "a failure stops the other", team(LIMITED, failing, stopped)],
    ["failed: rate_limit in a", "a failure lets the other finish", team(OF_ADK, failing, well)],
    ["failed", "the application waits for both and then throws", team(CRASH, failing, well)],
    ["failed: rate_limit in a", "the other goes on long after a failure", team(OF_ADK, failing, unaware)],
    ["failed", "a step without calls crashes", team(CRASH, node("save", {}, [1, 9], CRASH), stopped)],
    ["cancelled", "the caller stops both", team(CANCEL, agent("a", [1, 9], CANCEL), stopped)],
    ["truncated: output_truncated in a", "the one that ends last is cut off", team({}, cutOff, quick)],
    ["answered", "the one that ends first is cut off", team({}, cutOff, well)],
    ["answered", "a failure is caught", team({}, failing, well)],
    ["failed: rate_limit in a", "the one that ends last fails", team({}, failing, quick)],
    ["answered", "the loser of a race is stopped", team({}, agent("a", [1, 10], {}, call([ours, 9], "stop")), stopped)],
    [
      "cancelled",
      "one is stopped long after the other",
      team({}, agent("a", [1, 5], {}, call([ours, 5], "stop")), stopped),
    ],
    ["waiting", "one waits while the other goes on", team({}, agent("a", [1, 9], threw("GraphInterrupt")), unaware)],
    ["answered", "a caught sub-agent states its ending", team({}, statesLimit, well)],
    ["answered", "a later call gets past a cut-off", team({}, cutOff, well, call([12, 13], "stop"))],
    ["answered", "a later call gets past a failure", team({}, failing, well, call([12, 13], "stop"))],
  ])("%s, when %s", (verdict, _, tree) => {
    expect(verdictOf(tree)).toBe(verdict);
  });
});

test.each([
  [
    "failed: timeout in a",
    "its team times an agent out",
    team(TIMED_OUT, agent("a", [1, 19], CANCEL, call([2, 18], undefined, CANCEL))),
  ],
  [
    "failed: timeout in request",
    "a busy server reports its time-out late",
    node("request", {}, [0, 18.7], TIMED_OUT, call([2, 18], undefined, CANCEL)),
  ],
  [
    "cancelled",
    "the request times out long after its stream was left",
    node("request", {}, [0, 20], TIMED_OUT, call([2, 10], undefined, ABORT)),
  ],
  [
    "cancelled",
    "a query times out just after the stream was left",
    node("request", {}, [0, 10.5], TIMED_OUT, call([2, 10], undefined, ABORT), node("q", {}, [10.2, 10.5], TIMED_OUT)),
  ],
  [
    "cancelled",
    "the caller aborts with a reason of its own",
    team(CRASH, call([2, 18], undefined, threw("AbortError"))),
  ],
  [
    "cancelled",
    "a tool is cancelled with its agent",
    team({ scope: "openai_agents" }, call([1, 2], "tool_calls"), tool("ask", [3, 21], CANCEL)),
  ],
  ["ended_on_tool", "a tool cancels itself", team({}, call([1, 2], "tool_calls"), tool("ask", [3, 20], CANCEL))],
  [
    "cancelled",
    "the Agents SDK says so in words",
    team(
      { scope: "openai_agents" },
      call([1, 2], "tool_calls"),
      tool("ask", [3, 21], { statusCode: 2, statusMessage: "Function span cancelled: None" }),
    ),
  ],
  [
    "refusal: provider_refusal in team",
    "a block is thrown as a refusal",
    team(threw("ModelRefusalError"), call([1, 2], "content_filter")),
  ],
])("%s, when %s", (verdict, _, tree) => {
  expect(verdictOf(tree)).toBe(verdict);
});

test.each([
  [
    "failed: timeout in team",
    "a call times out and its agent is aborted",
    team(ABORT, call([2, 20], undefined, TIMED_OUT)),
  ],
  ["cancelled", "the caller stops a wait after a time-out", team(ABORT, call([2, 18], undefined, TIMED_OUT))],
  [
    "cancelled",
    "a reason of the caller's own goes through a sub-agent",
    team(CRASH, node("step", {}, [1, 19], CRASH, agent("a", [1, 19], ABORT, call([2, 19], undefined, ABORT)))),
  ],
  [
    "failed: rate_limit in team",
    "an earlier stream stays open",
    team({}, call([1, 19], "tool_calls"), call([5, 6], undefined, LIMITED)),
  ],
  [
    "failed: rate_limit in team",
    "the calls overlap a little",
    team({}, call([1, 5.05], "stop"), call([5, 19], undefined, LIMITED)),
  ],
  [
    "failed: rate_limit in team",
    "a stream fails after its agent",
    team({}, call([1, 19], "stop"), call([2, 30], undefined, LIMITED)),
  ],
  ["answered", "a cut answer comes after the agent", team({}, call([1, 30], "length"), call([2, 19], "stop"))],
  ["answered", "a dropped stream closes late", team({}, call([1, 19.01], undefined), call([5, 19], "stop"))],
  [
    "answered",
    "a side agent outlasts several calls",
    team({}, agent("memo", [1, 15], {}, call([1, 15], "stop")), call([2, 5], "tool_calls"), call([6, 10], "stop")),
  ],
  [
    "cancelled",
    "something timed out long before",
    team(ABORT, call([1, 20], undefined, ABORT), node("cache", {}, [2, 3], TIMED_OUT)),
  ],
  ["answered", "a busy agent drops it late", team({}, hedged([1, 5], "stop"), hedged([2, 5.7], undefined, ABORT))],
  [
    "ended_on_tool",
    "the application catches a time-out of its own after the call",
    node("request", {}, [0, 20], {}, call([2, 10], "tool_calls"), node("cache", {}, [10.01, 10.05], TIMED_OUT)),
  ],
  [
    "failed: timeout in a",
    "a time-out stops an agent that records none between two steps",
    node("request", {}, [0, 20], TIMED_OUT, agent("a", [1, 19], {}, call([2, 18], "tool_calls"))),
  ],
  ["answered", "a hedged request is dropped", team({}, call([1, 5], "stop"), call([2, 5], undefined, ABORT))],
  [
    "truncated: output_truncated in team",
    "a side agent ends before the cut answer",
    team({}, call([1, 9], "length"), agent("title", [2, 5], {}, call([3, 4], "stop"))),
  ],
  [
    "invalid_output: invalid_output in team",
    "a step fails after another has ended",
    team(
      threw("OutputParserException"),
      node("model", {}, [1, 4], {}, call([2, 3], "stop")),
      node("parser", {}, [5, 6], threw("OutputParserException")),
    ),
  ],
])("%s, when %s", (verdict, _, tree) => {
  expect(verdictOf(tree)).toBe(verdict);
});

describe("under a plain span", () => {
  const request = (...children) => node("POST /chat", {}, [0, 20], {}, ...children);
  const abortedAt = (end) => agent("b", [1, end], ABORT, call([3, end], undefined, ABORT));
  const served = (...children) => node("POST /chat", {}, [0, 5.5], {}, ...children);
  const first = (finish, sketch) => agent("a", [1, 5], sketch, call([2, 5], finish, sketch));

  test.each([
    ["answered", "the loser of a race is aborted", request(first("stop"), abortedAt(5.01))],
    [
      "failed: rate_limit in a",
      "the rest is aborted after a failure",
      request(first(undefined, LIMITED), abortedAt(5.01)),
    ],
    [
      "answered",
      "a busy server aborts the loser late",
      request(hedged([2, 5], "stop"), hedged([3, 5.7], undefined, ABORT)),
    ],
    ["answered", "the winner's span closes after the loser's", request(first("stop"), abortedAt(4.99))],
    [
      "failed: rate_limit in a",
      "a busy server aborts the rest late",
      request(first(undefined, LIMITED), abortedAt(5.7)),
    ],
    ["cancelled", "the caller leaves soon after another prompt was answered", request(first("stop"), abortedAt(5.7))],
    [
      "cancelled",
      "the request itself is aborted just after one has answered",
      node("POST /chat", {}, [0, 5.02], ABORT, first("stop"), abortedAt(5.01)),
    ],
    [
      "cancelled",
      "an agent has no span of the call that was aborted",
      request(agent("a", [1, 5]), call([2, 5], undefined, ABORT)),
    ],
    ["cancelled", "the caller aborts long after one has answered", request(first("stop"), abortedAt(9))],
    [
      "answered",
      "a title is cut off once the answer was streamed",
      served(streamed([1, 5], "stop"), call([6, 7], "length")),
    ],
    [
      "truncated: output_truncated in POST /chat",
      "a call in the request only started the job",
      served(first("stop"), call([6, 7], "length")),
    ],
    [
      "truncated: output_truncated in POST /chat",
      "a stream outlasts the request",
      served(streamed([1, 9], "stop"), call([10, 11], "length")),
    ],
    [
      "truncated: output_truncated in POST /chat",
      "another stream follows the request",
      served(streamed([1, 5], "stop"), streamed([6, 7], "length")),
    ],
    [
      "truncated: output_truncated in b",
      "an agent goes on after the request",
      served(streamed([1, 5], "stop"), agent("b", [6, 9], {}, call([6, 7], "tool_calls"), call([8, 9], "length"))),
    ],
  ])("%s, when %s", (verdict, _, tree) => {
    expect(verdictOf(tree)).toBe(verdict);
  });
});

describe("calls that are recorded both in an agent's branches and outside the agent", () => {
  const seen = (scope, id, at, finish, ...inside) =>
    node(`${scope} ${id}`, chat(finish, { "gen_ai.response.id": id }), at, { scope }, ...inside);
  const [ofGraph, ofSdk] = ["@traceloop/instrumentation-langchain", "lastword-sdk"].map((scope) =>
    seen.bind(null, scope),
  );

  test("take their places in the branches", () => {
    const branch = (id, at, finish) => node(id, {}, at, {}, ofGraph(id, at, finish));
    const graph = team({}, branch("slow", [1, 19], "stop"), branch("cut", [2, 5], "length"));
    const watched = [ofSdk("slow", [1.1, 18.9], "stop"), ofSdk("cut", [2.1, 4.9], "length")];
    expect(verdictOf(node("POST /chat", {}, [0, 20], {}, graph, ...watched))).toBe("answered");
  });

  test("stay where they are if the agent is inside them", () => {
    const graph = team(CRASH, ofGraph("one", [1, 19], "stop"), call([2, 18], undefined, LIMITED));
    expect(verdictOf(ofSdk("one", [0, 20], "stop", graph))).toMatch(/^failed/);
  });
});

describe("a call whose parent was never sent", () => {
  const withOrphan = (tree, orphan) => (parent) => [...tree(parent), ...orphan("lost")];

  test("is got past by a later call of the agent around it", () => {
    const tree = withOrphan(team({}, call([10, 11], "stop")), call([2, 3], undefined, LIMITED));
    expect(verdictOf(tree)).toBe("answered");
  });

  test("does not take the last word", () => {
    const tree = withOrphan(team({}, call([1, 9], "length")), call([10, 12], "stop"));
    expect(verdictOf(tree)).toBe("truncated: output_truncated in team");
  });

  test("repairs nothing by ending after the agent threw", () => {
    const failing = agent("a", [1, 19], LIMITED, call([2, 19], undefined, LIMITED));
    expect(verdictOf(withOrphan(team(LIMITED, failing), call([3, 30], "stop")))).toBe("failed: rate_limit in a");
  });
});

test("a call that is recorded beside its branch goes with its twin inside it", () => {
  const sighting = (id, at, scope, finish, sketch) =>
    node(id, chat(finish, { "gen_ai.response.id": `id${at[0]}` }), at, { ...sketch, scope });
  const tree = team(
    LIMITED,
    agent(
      "a",
      [1, 9],
      LIMITED,
      sighting("theirs", [2, 8], "openinference.instrumentation.langchain", undefined, LIMITED),
    ),
    sighting("ours", [2, 8], "lastword-sdk", undefined, LIMITED),
    agent("b", [1, 10], CANCEL, call([3, 9], undefined, CANCEL)),
  );
  expect(verdictOf(tree)).toMatch(/^failed: rate_limit/);
});

test("agents of CrewAI that run at once do not use up each other's steps", () => {
  const working = (id, at) =>
    agent(
      id,
      [1, 19],
      {},
      call([at, at + 1], "tool_calls"),
      tool(`look ${id}`, [at + 1, at + 2]),
      call([at + 8, at + 9], "stop"),
    );
  const crew = node(
    "a.kickoff",
    { crew_agents: JSON.stringify([{ max_iter: 2 }]) },
    [0, 20],
    {},
    working("a", 2),
    working("b", 5),
  );
  expect(verdictOf(crew, "crewai")).toBe("answered");
});

test.each([
  ["suspended", "waiting"],
  ["canceled", "cancelled"],
])("a Mastra workflow that is %s is %s", (status, verdict) => {
  const attributes = { "mastra.span.type": "workflow_run", "mastra.workflow_run.status": status };
  expect(verdictOf(node("flow", attributes, [0, 20], {}, call([1, 2], "stop")), "@mastra/otel-exporter")).toBe(verdict);
});

describe("an agent in a tool", () => {
  const asking = (ofTeam, ofTool, ofSub, last, ...later) =>
    team(ofTeam, call([1, 2], "tool_calls"), tool("ask", [3, 9], ofTool, agent("sub", [4, 8], ofSub, last)), ...later);
  const [failed, cutOff] = [call([5, 7], undefined, LIMITED), call([5, 7], "length")];

  test.each([
    ["failed: rate_limit in sub", "its error ends the run", asking(LIMITED, LIMITED, LIMITED, failed)],
    ["truncated: output_truncated in sub", "its cut-off is thrown", asking(CRASH, CRASH, CRASH, cutOff)],
    ["ended_on_tool", "its caller stops quietly", asking({}, LIMITED, LIMITED, failed)],
    [
      "failed: tool_error in team",
      "a slower tool throws",
      asking(CRASH, CRASH, CRASH, cutOff, tool("db", [3, 19], CRASH)),
    ],
    ["answered", "its caller goes on", asking({}, LIMITED, LIMITED, failed, call([10, 11], "stop"))],
    ["step_limit: step_limit in team", "its caller runs out", asking(OUT_OF_TURNS, CRASH, CRASH, cutOff)],
    ["failed: tool_error in team", "the tool fails after it", asking(CRASH, CRASH, {}, cutOff)],
  ])("%s, when %s", (verdict, _, tree) => {
    expect(verdictOf(tree)).toBe(verdict);
  });

  test("ends a run of the Agents SDK, whose spans stay OK", () => {
    const tree = asking({}, CRASH, CRASH, cutOff);
    expect(verdictOf(tree, "openai_agents")).toBe("truncated: output_truncated in sub");
  });

  test("does not have its caller's limit where the Agents SDK handled its own", () => {
    const handled = { statusCode: 2, statusMessage: "Error running tool (non-fatal): {}" };
    const tree = asking(OUT_OF_TURNS, handled, OUT_OF_TURNS, call([5, 7], "tool_calls"));
    expect(verdictOf(tree, "openai_agents")).toBe("step_limit: step_limit in team");
  });

  test("has the limit that it throws to itself, and no steps of its caller's", () => {
    const spans = derive(asking(OUT_OF_TURNS, OUT_OF_TURNS, OUT_OF_TURNS, call([5, 7], "tool_calls"))(null));
    const limits = entriesOf(summarizeTrace("1", spans), spans, false).filter(
      ({ series }) => series.cause === "step_limit",
    );
    expect(limits.map(({ series }) => series.operation)).toEqual(["sub"]);
    expect(runRecordOf("1", new Date(), spans)).toMatchObject({ ending: "step_limit", steps: 0 });
  });

  test("has the last word in Pydantic AI's output function", () => {
    const handOff = tool("final_result", [3, 9], {}, agent("sub", [4, 8], {}, cutOff));
    const tree = team({}, call([1, 2], "tool_calls"), handOff);
    expect(verdictOf(tree, "pydantic-ai")).toBe("truncated: output_truncated in sub");
  });
});

describe("a Strands swarm", () => {
  const OK = { statusCode: 1 };
  const first = agent(
    "a",
    [1, 8],
    OK,
    call([2, 3], "tool_calls"),
    tool("handoff_to_agent", [4, 5]),
    call([6, 7], "stop"),
  );
  const swarm = (...agents) => team({ name: "invoke_swarm" }, ...agents);

  test.each([
    ["answered", "its last agent answers", swarm(first, agent("b", [9, 12], OK, call([10, 11], "stop")))],
    ["ended_on_tool", "no agent takes over", swarm(first)],
  ])("is %s when %s", (verdict, _, tree) => {
    expect(verdictOf(tree, "strands.telemetry.tracer")).toBe(verdict);
  });
});

describe("a tool with an agent in it", () => {
  const asked = call([1, 2], "tool_calls");
  const inner = (end, sketch = ABORT) => agent("sub", [4, end], ABORT, call([5, end], undefined, sketch));
  const causeOfTool = (tree) => derive(tree(null)).find(({ role }) => role === "tool").cause;

  test.each([
    ["cancelled", "the caller's abort passes through it", team(ABORT, asked, tool("ask", [3, 20], CRASH, inner(20)))],
    ["cancelled", "the abort has a reason of its own", team(CRASH, asked, tool("ask", [3, 20], CRASH, inner(20)))],
    [
      "tool_error",
      "it gave up on its agent, and the run went on",
      team({}, asked, tool("ask", [3, 9], TIMED_OUT, inner(9)), call([10, 11], "stop")),
    ],
    [
      "tool_error",
      "it gave up on its agent long before the caller aborted",
      team(ABORT, asked, tool("ask", [3, 9], CRASH, inner(9)), call([10, 20], undefined, ABORT)),
    ],
  ])("has the cause %s, when %s", (cause, _, tree) => {
    expect(causeOfTool(tree)).toBe(cause);
  });

  test("does not hide a deadline around the run that caught its call", () => {
    const tree = team(CANCEL, asked, tool("ask", [3, 20], CANCEL, inner(20, TIMED_OUT)));
    expect(verdictOf(tree)).toBe("failed: timeout in team");
  });
});
