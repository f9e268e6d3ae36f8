import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { WIRES } from "../../../server/drill/provider/wire";
import type { Ending } from "../../../server/drill/provider/wire/wire";
import { SAID } from "../../../testing/provider/content";
import { retryAfterMs } from "./errors";
import { nextStep } from "./next-step";

const chat = (message: object | null, finish_reason: string | null, more = {}) => ({
  choices: [{ message, finish_reason, ...more }],
});
const toolCall = (written: string) => ({ tool_calls: [{ id: "c1", function: { name: "f", arguments: written } }] });
const claude = (stop_reason: string | null, ...content: object[]) => ({ stop_reason, content });
const gemini = (finishReason: string, ...parts: object[]) => ({ candidates: [{ finishReason, content: { parts } }] });
const response = (status: string, ...output: object[]) => ({ object: "response", status, output });
const TOOL_USE = { type: "tool_use", id: "t1", name: "f", input: {} };
const SEARCH = { type: "server_tool_use", id: "s1", name: "web_search", input: {} };

test.each([
  ["a tool call under a normal stop", chat(toolCall("{}"), "stop"), "run_tools"],
  ["a whole tool call with no finish word", chat(toolCall("{}"), null), "run_tools"],
  ["half a tool call with no finish word", chat(toolCall('{"a":'), null), "cut_off"],
  ["a tool call under a filter", chat(toolCall("{}"), "content_filter"), "declined"],
  ["a tool call that the server aborted", chat(toolCall("{}"), "abort"), "cut_off"],
  ["the old function_call", chat({ function_call: { name: "f", arguments: "{}" } }, "function_call"), "run_tools"],
  ["an empty list of tool calls", chat({ content: "Hi", tool_calls: [] }, "stop"), "answer"],
  ["tool calls announced and missing", chat({ content: null }, "tool_calls"), "empty"],
  ["only white space", chat({ content: " \n" }, "stop"), "empty"],
  ["only reasoning", chat({ content: "", reasoning_content: "Hm" }, "stop"), "empty"],
  ["audio", chat({ content: null, audio: { id: "a" } }, "stop"), "answer"],
  ["no message", chat(null, "stop"), "empty"],
  ["no choices", { choices: [] }, "empty"],
  ["a finish word that we don't know", chat({ content: "Hi" }, "all_done"), "answer"],
  ["a pause behind a gateway", chat({ content: "Hi" }, "length", { native_finish_reason: "pause_turn" }), "resume"],
  ["a failure behind a gateway", chat({}, "stop", { native_finish_reason: "MALFORMED_FUNCTION_CALL" }), "failed"],
  ["a pause in Anthropic's own tool", claude("pause_turn", SEARCH), "resume"],
  ["a pause with a tool for us", claude("pause_turn", SEARCH, TOOL_USE), "run_tools"],
  ["a pause after compaction", claude("compaction", { type: "compaction", content: "So far" }), "resume"],
  ["a search and no answer", claude("end_turn", SEARCH, { type: "web_search_tool_result" }), "empty"],
  ["a block that we don't know", claude("end_turn", { type: "hologram" }), "answer"],
  ["a full context window", claude("model_context_window_exceeded", TOOL_USE), "cut_off"],
  ["a tool call in a stream's snapshot", claude(null, TOOL_USE), "cut_off"],
  ["a refusal after some text", claude("refusal", { type: "text", text: "Step one" }), "declined"],
  ["Gemini's malformed tool call", { candidates: [{ finishReason: "MALFORMED_FUNCTION_CALL" }] }, "failed"],
  ["Gemini's image", gemini("STOP", { inlineData: { mimeType: "image/png" } }), "answer"],
  ["Gemini's thoughts", gemini("STOP", { text: "Hm", thought: true }), "empty"],
  [
    "feedback that is no block",
    { ...gemini("STOP", { text: "Hi" }), promptFeedback: { blockReason: "BLOCK_REASON_UNSPECIFIED" } },
    "answer",
  ],
  ["an unfinished item", response("completed", { type: "function_call", name: "f", status: "incomplete" }), "cut_off"],
  ["a background response", response("queued"), "cut_off"],
  ["a failed response", { ...response("failed"), error: { code: "server_error" } }, "failed"],
  ["a generated image", response("completed", { type: "image_generation_call" }), "answer"],
  ["an error body", { error: { code: 502, message: "Provider returned error" } }, "failed"],
  ["a thrown cut-off", new Error("Could not parse response content as the length limit was reached"), "cut_off"],
  ["nothing", undefined, "failed"],
  ["something else", { hello: "world" }, "failed"],
])("%s", (_, reply, action) => {
  expect(nextStep(reply).action).toBe(action);
});

test("a blank answer is empty however many tokens were billed, and a queued one is not", () => {
  expect(nextStep({ ...chat({ content: "" }, "stop"), usage: { completion_tokens: 300 } })).toEqual({
    action: "empty",
    outcome: { finish_normalized: "stop", finish_raw: "stop", empty_response: true },
  });
  expect(nextStep(response("queued")).outcome).toEqual({ finish_normalized: "unknown", finish_raw: "queued" });
});

test("a reply that was not awaited is not taken for an empty one", () => {
  const warn = vi.spyOn(process, "emitWarning").mockReturnValue();
  expect(nextStep(Promise.resolve(chat({ content: "Hi" }, "stop"))).action).toBe("failed");
  expect(nextStep({ textStream: [], finishReason: Promise.resolve("stop") }).action).toBe("failed");
  expect(warn).toHaveBeenCalledExactlyOnceWith(expect.stringContaining("Await the call"), "LastwordWarning");
  warn.mockRestore();
});

test("the worst of several choices wins", () => {
  const choices = ["stop", "length"].map((finish_reason) => ({ finish_reason, message: { content: "Hi" } }));
  expect(nextStep({ choices }).action).toBe("cut_off");
});

test("no reply makes it throw or warn, whatever is missing or wrong in it", () => {
  const warn = vi.spyOn(process, "emitWarning");
  const replies = Object.values(WIRES).flatMap((wire) =>
    Object.keys(wire.words).map((ending) => wire.reply(ending as Ending, "1", SAID)),
  );
  const damaged = fc.tuple(
    fc.constantFrom(...replies),
    fc.nat(30),
    fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined }),
  );
  const survives = fc.property(damaged, ([reply, position, value]) => {
    let seen = 0;
    const sent = JSON.parse(JSON.stringify(reply), (_, original) => (seen++ === position ? value : original));
    expect(nextStep(sent).outcome.finish_normalized).toBeDefined();
  });
  fc.assert(survives, { seed: 6, numRuns: 1_000 });
  expect(warn).not.toHaveBeenCalled();
});

describe("the wait that a response asks for", () => {
  test.each([
    [{ "retry-after-ms": "1500.4", "retry-after": "9" }, 1500],
    [{ "retry-after": "0.25" }, 250],
    [{ "retry-after": "Wed, 21 Oct 2015 07:28:00 GMT" }, 0],
    [{ "retry-after": "soon" }, undefined],
    [{ "retry-after": "-1" }, undefined],
    [{}, undefined],
  ])("%o", (headers, wait) => {
    expect(retryAfterMs(headers)).toBe(wait);
    expect(retryAfterMs(new Headers(headers))).toBe(wait);
  });
});
