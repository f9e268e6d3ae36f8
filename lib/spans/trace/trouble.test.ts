import { describe, expect, test } from "vitest";
import { CAPTURE_OFF, CAPTURE_ON, chat, derive, deriveById, otlpSpan, storedSpan } from "@/testing/read-spans";
import { withoutContent } from "../without-content";

const json = JSON.stringify;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).flat();
const root = otlpSpan("root", {}, { at: [0, 1000] });
const call = (id, start, finish, attributes = {}, sketch = {}) =>
  otlpSpan(id, chat(finish, attributes), { at: [start, start + 1], ...sketch });
const agent = (id, at, sketch = {}) => otlpSpan(id, { "gen_ai.operation.name": "invoke_agent" }, { at, ...sketch });
const tool = (start, input, output, attributes = {}, sketch = {}) =>
  otlpSpan(
    `tool${start}`,
    {
      "gen_ai.operation.name": "execute_tool",
      "gen_ai.tool.name": "search",
      "gen_ai.tool.call.arguments": input,
      "gen_ai.tool.call.result": output,
      ...attributes,
    },
    { at: [start, start + 0.5], ...sketch },
  );
const prompt = (...messages) => ({ "gen_ai.input.messages": json([{ role: "user", content: "Hi" }, ...messages]) });
const step = (result, input = {}, name = "search") => [
  { role: "assistant", tool_calls: [{ id: "c", function: { name, arguments: json(input) } }] },
  { role: "tool", tool_call_id: "c", content: result },
];
const marked = (mark, spans, logs = []) =>
  derive([root, ...spans], logs).flatMap(({ span, marks }) => (marks.includes(mark) ? span.spanId : []));
const QUERY = '{"q":"SECRET"}';

describe("tool_loop", () => {
  const toolMessage = (n) =>
    json({ lc: 1, id: ["ToolMessage"], kwargs: { content: "none", tool_call_id: `call_${n}`, id: `m${n}` } });
  const stated = (input, output) => ({ "lastword.arguments_hash": input, "lastword.result_hash": output });

  test.each([
    ["equal arguments and results", (n) => tool(n, QUERY, "none")],
    ["no recorded result", (n) => tool(n, QUERY)],
    ["no arguments to give", (n) => tool(n, "{}", "noon")],
    ["keys in any order", (n) => tool(n, n % 2 ? '{"a":1,"b":{"c":2,"d":3}}' : '{"b": {"d":3,"c":2}, "a":1}', "x")],
    ["Python's dicts", (n) => tool(n, n % 2 ? "{'a': 1, 'b': None}" : "{'b': None, 'a': 1}", "x")],
    ["a new call id in each result", (n) => tool(n, QUERY, toolMessage(n))],
    ["the same as Python prints it", (n) => tool(n, QUERY, `content='none' name='search' tool_call_id='call_${n}'`)],
    ["metadata beside the arguments", (n) => tool(n, json({ input_str: "tides", metadata: { step: n } }), "x")],
    ["stated hashes", (n) => tool(n, undefined, undefined, stated("a1", "b2"))],
    ["a stated hash of the arguments alone", (n) => tool(n, undefined, undefined, stated("a1"))],
    ["calls between", (n) => [call(`c${n}`, n - 0.4, "tool_calls"), tool(n, QUERY, "none")]],
    ["an agent that asks in plain text", (n) => [call(`c${n}`, n - 0.4, "stop"), tool(n, QUERY, "none")]],
  ])("is one mark, from the fifth use on, with %s", (_, use) => {
    const uses = (count) => times(count, (n) => use(n + 1));
    expect([4, 5, 12].map((count) => marked("tool_loop", uses(count)))).toEqual([[], ["tool5"], ["tool5"]]);
  });

  test.each([
    ["polling", (n) => tool(n, QUERY, `${n}% done`)],
    ["polling by stated hashes", (n) => tool(n, undefined, undefined, stated("a1", `b${n}`))],
    ["batch work", (n) => tool(n, json({ page: n }), "ok")],
    ["batch work on ids too long for a number", (n) => tool(n, `{"id":123456789012345678${n}}`, "ok")],
    ["batch work on phone calls", (n) => tool(n, json({ call_id: n }), "ok")],
    ["two tools in turn", (n) => tool(n, QUERY, "ok", { "gen_ai.tool.name": `tool_${n % 2}` })],
    ["unrecorded arguments", (n) => tool(n, undefined, "ok")],
    ["hidden arguments", (n) => tool(n, "__REDACTED__", "ok")],
    ["arguments hidden in part", (n) => tool(n, '{"to":"[REDACTED]"}', "ok")],
    ["one mask for arguments and result", (n) => tool(n, "{}", "{}")],
    ["clipped arguments", (n) => tool(n, '{"text":"Dear custom', "ok")],
    ["agents that each need it once", (n) => [agent(`a${n}`, [n, n + 1]), tool(n, QUERY, "ok", {}, under(`a${n}`))]],
    ["jobs side by side", (n) => [otlpSpan(`j${n}`, {}, { at: [0, 20] }), tool(n, QUERY, "ok", {}, under(`j${n}`))]],
    [
      "jobs that each end in an answer",
      (n) => [call(`a${n}`, n * 4, "tool_calls"), tool(n * 4 + 1, QUERY, "ok"), call(`b${n}`, n * 4 + 2, "stop")],
    ],
  ])("is not raised by %s", (_, use) => expect(marked("tool_loop", times(9, use))).toEqual([]));

  function under(parentSpanId) {
    return { parentSpanId };
  }

  test("is one mark where two libraries record each use", () => {
    const twin = (n) => ({ ...tool(n, QUERY, "none", {}, { scope: "pydantic-ai" }), spanId: `twin${n}` });
    const spans = times(7, (n) => [tool(n, QUERY, "none"), twin(n)]);
    expect(marked("tool_loop", spans)).toHaveLength(1);
  });

  test("is read from the prompts where tools have no spans", () => {
    const run = (result) =>
      times(9, (n) => call(`c${n}`, n * 2, "tool_calls", prompt(...times(n, (earlier) => step(result(earlier))))));
    const [same, changing] = [run(() => "none"), run((n) => `${n}% done`)];
    expect([marked("tool_loop", same), marked("tool_loop", changing)]).toEqual([["c5"], []]);
  });

  test("stores a keyed hash, which outlasts erasure, and neither the text nor a sender's own hash", () => {
    for (const span of [tool(1, QUERY, "SECRET"), tool(1, undefined, undefined, stated("SECRET", "SECRET"))]) {
      const stored = storedSpan(span);
      expect(json(stored)).not.toContain("SECRET");
      expect(storedSpan(span, { ...CAPTURE_OFF, hashKey: "other" }).facts.toolHash).not.toBe(stored.facts.toolHash);
      expect(withoutContent(storedSpan(span, CAPTURE_ON), CAPTURE_OFF)).toEqual(stored);
    }
  });

  test("drops a stated hash that is no short code", () => {
    const { facts } = storedSpan(tool(1, undefined, undefined, stated("not a code")));
    expect([facts.toolHash, facts.droppedFields]).toEqual([undefined, ["arguments_hash"]]);
  });
});

describe("repetition", () => {
  const BABBLE = "The SECRET ferry leaves at noon. ".repeat(40);
  const says = (part) => ({ "gen_ai.output.messages": json([{ role: "assistant", parts: [part] }]) });
  const text = says({ type: "text", content: BABBLE });
  const atLimit = { "gen_ai.request.max_tokens": 256, "gen_ai.usage.output_tokens": 256 };

  test.each([
    ["a cut-off answer", "length", text, "repetition"],
    ["cut-off reasoning", "length", says({ type: "reasoning", content: BABBLE }), "repetition"],
    ["cut-off arguments", "length", says({ type: "tool_call", arguments: `{"q":"${BABBLE}` }), "repetition"],
    ["a likely cut-off", undefined, { ...text, ...atLimit }, "repetition"],
    ["a stated one", "length", { "lastword.repetition": true }, "repetition"],
    ["an answer that ended by itself", "stop", text, null],
    ["a stated one with no cut-off", "stop", { "lastword.repetition": true }, null],
    ["a flag that is text", "length", { "lastword.repetition": "true" }, "output_truncated"],
  ])("the cause of %s", (_, finish, attributes, cause) => {
    const { a } = deriveById([call("a", 1, finish, attributes)]);
    expect([a.cause, a.marks.includes("repetition")]).toEqual([cause, cause === "repetition"]);
    expect(json(a)).not.toContain("SECRET");
  });

  test("is read from a log record, and from Mastra's step", () => {
    const body = { message: { content: BABBLE }, finish_reason: "length" };
    const log = { spanId: "a", timeUs: 1, eventName: "gen_ai.choice", attributes: {}, body };
    expect(marked("repetition", [call("a", 1)], [log])).toEqual(["a"]);
    const around = otlpSpan("step", { "mastra.model_step.output": json({ text: BABBLE }) });
    expect(marked("repetition", [around, call("a", 1, "length", {}, { parentSpanId: "step" })])).toEqual(["a"]);
  });
});

describe("bad_tool_call", () => {
  const asks = call("asks", 1, "tool_calls");
  const next = (...messages) => call("next", 5, "stop", prompt(...messages));
  const UNKNOWN = "Error: search is not a valid tool, try one of [find].";

  test.each([
    UNKNOWN,
    "Error invoking tool 'search' with kwargs {} with error:\n q: Field required",
    'Error: Tool "search" not found.\n Please fix your mistakes.',
    "Tool 'search' not found.",
    "An error occurred while running the tool. Please try again. Error: Invalid JSON input for tool search",
    "Model tried to call unavailable tool 'search'. Available tools: find.",
    "Invalid input for tool search: Type validation failed",
    json({ error: true, message: "Tool input validation failed for search." }),
    "Unknown tool name: 'search'. Available tools: 'find'",
    "1 validation error:\n```json\n[]\n```\n\nFix the errors and try again.",
    json({ error: "Invoking `search()` failed as the following mandatory input parameters are not present" }),
    json({ error: "Invoking `search()` failed as no tool with that name is available." }),
    json([{ text: "Unknown tool: search" }]),
    "Error: Validation failed for input parameters: q",
    "You tried to use the tool search, but it doesn't exist.",
    "Error executing tool: Tool 'search' arguments validation failed: q",
    "<tool_use_error>Error: No such tool available: search</tool_use_error>",
    "<tool_use_error>InputValidationError: search failed</tool_use_error>",
  ])("marks the call that earned %j, once", (result) => {
    const [told, ran] = [next(...step(result)), tool(3, QUERY, result)];
    const failed = tool(3, QUERY, undefined, {}, { statusCode: 2, statusMessage: result });
    for (const spans of [[told], [ran], [failed], [ran, told]]) {
      expect(marked("bad_tool_call", [asks, ...spans])).toEqual(["asks"]);
    }
  });

  test.each([
    ["a tool that threw", step("Error: the database is down\n Please fix your mistakes.")],
    ["a page about such errors", step(`From the manual: "${UNKNOWN}"`)],
    ["a hardware shop's answer", step("Tool 'hammer' not found.")],
    ["a user who quotes one", [{ role: "user", content: UNKNOWN }]],
    ["one from an earlier step", [...step(UNKNOWN), ...step("noon")]],
    ["one from before the user last spoke", [...step(UNKNOWN), { role: "user", content: "Go on" }]],
    ["a final output that failed its schema", step("1 validation error:\n```json\n[]", {}, "final_result")],
  ])("is not raised by %s", (_, messages) => expect(marked("bad_tool_call", [asks, next(...messages)])).toEqual([]));

  test("is not raised where a cut-off broke the arguments", () => {
    const told = next(...step("Invalid input for tool search: JSON parsing failed"));
    expect(marked("bad_tool_call", [call("asks", 1, "length"), told])).toEqual([]);
  });

  test("is one mark where the next call is tried twice, and where the call that asked is in another trace", () => {
    const retry = { ...next(...step(UNKNOWN)), spanId: "retry", startUs: 8e6, endUs: 9e6 };
    expect(marked("bad_tool_call", [asks, next(...step(UNKNOWN)), retry])).toEqual(["asks"]);
    expect(marked("bad_tool_call", [next(...step(UNKNOWN))])).toEqual(["next"]);
  });

  test("is read from the error that ended an agent", () => {
    const ended = agent("agent", [0, 9], { statusCode: 2, statusMessage: "Tool not found: {'tool_name': 'x'}" });
    expect(marked("bad_tool_call", [ended, { ...asks, parentSpanId: "agent" }])).toEqual(["asks"]);
  });
});
