import { describe, expect, test } from "vitest";
import { runRecordOf } from "@/lib/causes/fit/run-record";
import { entriesOf, runEntryOf } from "@/lib/model/entries";
import { summarizeTrace } from "@/lib/model/summarize";
import { chat, derive, otlpSpan, threw } from "@/testing/read-spans";

const [CRASH, CANCEL, LIMITED] = ["KeyError", "asyncio.CancelledError", "RateLimitError"].map((type) => threw(type));
const OUT_OF_TURNS = threw("MaxTurnsExceeded");

/** Each gives its spans once it is told its parent. */
const node =
  (id, attributes, at, sketch = {}, ...children) =>
  (parentSpanId, scope) => [
    otlpSpan(id, attributes, { at, parentSpanId, scope, ...sketch }),
    ...children.flatMap((child) => child(id, scope)),
  ];
const agent = (id, ...rest) => node(id, { "gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": id }, ...rest);
const tool = (id, ...rest) => node(id, { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": id }, ...rest);
const call = (at, finish, sketch) => node(`call${at[0]}`, chat(finish), at, sketch);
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
  const stopped = agent("b", [1, 10], CANCEL, call([theirs, 9], undefined, CANCEL));
  const unaware = agent("b", [1, 19], {}, call([theirs, 9], "tool_calls"), call([12, 18], "stop"));

  test.each([
    ["failed: rate_limit in a", "a failure stops the other", team(LIMITED, failing, stopped)],
    ["failed: rate_limit in a", "a failure lets the other finish", team(LIMITED, failing, well)],
    ["failed: rate_limit in a", "the other goes on long after a failure", team(LIMITED, failing, unaware)],
    ["failed", "a step without calls crashes", team(CRASH, node("save", {}, [1, 9], CRASH), stopped)],
    ["cancelled", "the caller stops both", team(CANCEL, agent("a", [1, 9], CANCEL), stopped)],
    ["truncated: output_truncated in a", "one is cut off", team({}, cutOff, well)],
    ["answered", "a later call gets past a cut-off", team({}, cutOff, well, call([12, 13], "stop"))],
    ["answered", "a later call gets past a failure", team({}, failing, well, call([12, 13], "stop"))],
  ])("%s, when %s", (verdict, _, tree) => {
    expect(verdictOf(tree)).toBe(verdict);
  });
});

test.each([
  ["failed", "its team times an agent out", team(CRASH, agent("a", [1, 19], CANCEL, call([2, 18], undefined, CANCEL)))],
  [
    "cancelled",
    "the caller aborts with a reason of its own",
    team(CRASH, call([2, 18], undefined, threw("AbortError"))),
  ],
  [
    "cancelled",
    "a tool is cancelled with its agent",
    team({}, call([1, 2], "tool_calls"), tool("ask", [3, 20], CANCEL)),
  ],
  ["ended_on_tool", "a tool cancels itself", team({}, call([1, 2], "tool_calls"), tool("ask", [3, 9], CANCEL))],
  [
    "cancelled",
    "the Agents SDK says so in words",
    team(
      {},
      call([1, 2], "tool_calls"),
      tool("ask", [3, 20], { statusCode: 2, statusMessage: "Function span cancelled: None" }),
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

describe("an agent in a tool", () => {
  const asking = (ofTeam, ofTool, ofSub, last, ...later) =>
    team(ofTeam, call([1, 2], "tool_calls"), tool("ask", [3, 9], ofTool, agent("sub", [4, 8], ofSub, last)), ...later);
  const [failed, cutOff] = [call([5, 7], undefined, LIMITED), call([5, 7], "length")];

  test.each([
    ["failed: rate_limit in sub", "its error ends the run", asking(LIMITED, LIMITED, LIMITED, failed)],
    ["truncated: output_truncated in sub", "its cut-off is thrown", asking({}, CRASH, CRASH, cutOff)],
    ["answered", "its caller goes on", asking({}, LIMITED, LIMITED, failed, call([10, 11], "stop"))],
    ["step_limit: step_limit in team", "its caller runs out", asking(OUT_OF_TURNS, CRASH, CRASH, cutOff)],
    ["failed: tool_error in team", "the tool fails after it", asking(CRASH, CRASH, {}, cutOff)],
  ])("%s, when %s", (verdict, _, tree) => {
    expect(verdictOf(tree)).toBe(verdict);
  });

  test("has the limit that it throws to itself, and no steps of its caller's", () => {
    const spans = derive(asking(OUT_OF_TURNS, OUT_OF_TURNS, OUT_OF_TURNS, call([5, 7], "tool_calls"))(null));
    const limits = entriesOf(summarizeTrace("1", spans), spans).filter(({ series }) => series.cause === "step_limit");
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
