import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { SpanStatusCode } from "@opentelemetry/api";
import { InMemorySpanExporter, NodeTracerProvider, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-node";
import OpenAI, { APIPromise, AzureOpenAI } from "openai";
import { Stream } from "openai/streaming";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { readStatedFields } from "../../../lib/outcome/fields";
import { SECRET, TEXT } from "../../../testing/provider/content";
import { type ScriptedTurn, script, startStandIn } from "../../../testing/provider/stand-in";
import { recordGuardrailBlock, traceAgent, traceTool, withContext, wrap } from ".";

const exporter = new InMemorySpanExporter();
const faulty = { onStart: vi.fn(), onEnd: vi.fn(), forceFlush: async () => {}, shutdown: async () => {} };
new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter), faulty] }).register();
const provider = await startStandIn();
afterAll(provider.close);
beforeEach(() => exporter.reset());

const settings = { baseURL: provider.url, apiKey: "unused", maxRetries: 0 };
const openai = wrap(new OpenAI(settings));
const anthropic = wrap(new Anthropic(settings));
const google = wrap(new GoogleGenAI({ apiKey: "unused", httpOptions: { baseUrl: provider.url } }));

let scripts = 0;
const prompt = (...turns: ScriptedTurn[]) => script(String(++scripts), ...turns);
const ask = (...turns: ScriptedTurn[]) => ({
  model: "test",
  max_tokens: 64,
  messages: [{ role: "user" as const, content: prompt(...turns) }],
});
const streamed = (turn: ScriptedTurn) => openai.chat.completions.create({ ...ask(turn), stream: true });
const spans = () => exporter.getFinishedSpans().filter((span) => span.instrumentationScope.name === "lastword-sdk");
const calls = () => spans().filter((span) => span.attributes["lastword.finish_normalized"]);
const endings = () =>
  calls().map(({ attributes }) => attributes["lastword.error_kind"] ?? attributes["lastword.finish_normalized"]);

async function drain(stream: AsyncIterable<unknown>) {
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  return chunks;
}

describe("the client's promise", () => {
  test("is still an APIPromise, and can be awaited twice", async () => {
    const promise = openai.chat.completions.create(ask("stop"));
    expect(promise).toBeInstanceOf(APIPromise);
    const { data, response } = await promise.withResponse();
    expect(await promise).toBe(data);
    expect(response.status).toBe(200);
    expect(endings()).toEqual(["stop"]);
  });

  test.each([
    ["OpenAI", () => openai.chat.completions.create(ask("stop"))],
    ["Anthropic", () => anthropic.messages.create(ask("stop"))],
  ])("hands %s's response over unread, and then claims no ending", async (_, request) => {
    expect(await (await request().asResponse()).text()).toContain(TEXT);
    expect(calls().map(({ attributes }) => readStatedFields(attributes).fields)).toEqual([
      { finish_normalized: "unknown", attempt: 1 },
    ]);
  });

  test("keeps its ending and tokens where the application's set-up ends every open span early", async () => {
    faulty.onStart.mockImplementationOnce((span) => queueMicrotask(() => span.end()));
    await openai.chat.completions.create(ask("cut_off"));
    const [early, copy] = spans();
    expect(endings()).toEqual(["length"]);
    expect(copy).toMatchObject({ name: early.name, startTime: early.startTime, attributes: early.attributes });
    expect(copy.parentSpanContext.spanId).toBe(early.spanContext().spanId);
    expect(copy.attributes["gen_ai.usage.output_tokens"]).toBeGreaterThan(0);
  });

  test("records a failure behind asResponse()", async () => {
    await expect(openai.chat.completions.create(ask("quota")).asResponse()).rejects.toThrow(OpenAI.RateLimitError);
    expect(calls()[0]?.status).toEqual({ code: SpanStatusCode.ERROR });
    expect(calls()[0]?.attributes).toMatchObject({
      "lastword.error_class": "RateLimitError",
      "lastword.provider_code": "insufficient_quota",
    });
  });

  test("doesn't count the time that a response waited to be awaited", async () => {
    const promise = openai.chat.completions.create(ask("stop"));
    await Reflect.get(promise, "responsePromise");
    const now = performance.now.bind(performance);
    const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 3_600_000);
    await promise.finally(() => clock.mockRestore());
    expect(calls()[0]?.duration[0]).toBeLessThan(600);
  });

  test("throws at once where the client does", () => {
    expect(() => anthropic.messages.create({ ...ask("stop"), max_tokens: 1_000_000 })).toThrow(/Streaming is required/);
    expect(endings()).toEqual(["invalid_request"]);
  });
});

describe("a stream", () => {
  test("can be split, and is one call", async () => {
    const stream = await streamed("cut_off");
    expect(stream).toBeInstanceOf(Stream);
    const [left, right] = await Promise.all(stream.tee().map(drain));
    expect(left).toEqual(right);
    expect(endings()).toEqual(["length"]);
  });

  test("passes through toReadableStream(), and is cancelled with it", async () => {
    expect(await new Response((await streamed("stop")).toReadableStream()).text()).toContain(TEXT);
    const reader = (await streamed("hang")).toReadableStream().getReader();
    await reader.read();
    void reader.cancel();
    await vi.waitFor(() => expect(endings()).toEqual(["stop", "cancelled"]));
  });

  test("is cancelled by its controller, even if nobody reads it", async () => {
    (await streamed("hang")).controller.abort();
    expect(endings()).toEqual(["cancelled"]);
    expect(calls()[0]?.status.code).toBe(SpanStatusCode.UNSET);
  });

  test("keeps its ending when the loop leaves on the finish", async () => {
    for await (const chunk of await streamed("cut_off")) if (chunk.choices[0]?.finish_reason) break;
    expect(endings()).toEqual(["length"]);
  });

  test("is not failed by a second loop over it", async () => {
    const stream = await streamed("stop");
    const first = stream[Symbol.asyncIterator]();
    await first.next();
    await expect(drain(stream)).rejects.toThrow(/consumed/);
    await drain(first as never);
    expect(endings()).toEqual(["stop"]);
  });

  test("that the application drops is cancelled once it is collected", async () => {
    setFlagsFromString("--expose-gc");
    await (async () => void (await (await streamed("hang"))[Symbol.asyncIterator]().next()))();
    for (let round = 0; round < 100 && !calls().length; round++) {
      runInNewContext("gc")();
      await sleep(10);
    }
    expect(endings()).toEqual(["cancelled"]);
  });

  test("times out, and is cut, when the caller's deadline passes in a helper", async () => {
    const deadline = new AbortController();
    const stream = anthropic.messages.stream(ask("hang"), { signal: deadline.signal });
    stream.on("text", () => deadline.abort(new DOMException("The operation timed out", "TimeoutError")));
    await expect(stream.finalMessage()).rejects.toThrow(Anthropic.APIUserAbortError);
    expect(calls()[0]?.attributes).toMatchObject({ "lastword.error_kind": "timeout", "lastword.finish_missing": true });
  });

  test("is cancelled whatever reason the caller gives", async () => {
    const abort = new AbortController();
    const config = { abortSignal: abort.signal };
    const stream = await google.models.generateContentStream({ model: "test", contents: prompt("hang"), config });
    await stream.next();
    abort.abort(new Error(`${SECRET} closed the tab`));
    expect(endings()).toEqual(["cancelled"]);
  });
});

describe("a helper that runs tools gives a call for each request", () => {
  const parameters = { type: "object" as const, properties: {} };

  test.each([false, true])("OpenAI, stream: %s", async (stream) => {
    const tool = { name: "look_up", description: "", parameters, function: () => "shipped" };
    const tools = [{ type: "function" as const, function: tool }];
    const runner = openai.chat.completions.runTools({ ...ask("tool_call", "stop"), tools, stream: stream as false });
    expect(await runner.finalContent()).toBe(TEXT);
    expect(endings()).toEqual(["tool_calls", "stop"]);
  });

  test.each([false, true])("Anthropic, stream: %s", async (stream) => {
    const tools = [
      { name: "look_up", input_schema: parameters, parse: (input: unknown) => input, run: () => "shipped" },
    ];
    // The runner sends only the new messages, so the script goes where every request has it.
    const model = prompt("tool_call", "stop");
    await anthropic.beta.messages.toolRunner({ ...ask("tool_call", "stop"), model, tools, stream: stream as false });
    const refused = anthropic.beta.messages.toolRunner({ ...ask("quota"), tools, stream: stream as false });
    await expect(refused.runUntilDone()).rejects.toThrow(Anthropic.BadRequestError);
    expect(endings()).toEqual(["tool_calls", "stop", "quota"]);
  });

  test("Gemini", async () => {
    const tool = {
      tool: async () => ({ functionDeclarations: [{ name: "look_up" }] }),
      callTool: async () => [{ functionResponse: { name: "look_up", response: {} } }],
    };
    const request = () => ({ model: "test", contents: prompt("tool_call", "stop"), config: { tools: [tool] } });
    await google.models.generateContent(request());
    await drain(await google.models.generateContentStream(request()));
    expect(endings()).toEqual(["tool_calls", "stop", "tool_calls", "stop"]);
  });
});

test("an answer that Gemini's client continues by itself is one whole call", async () => {
  const part = (text: string, end: object) =>
    Response.json({ candidates: [{ content: { parts: [{ text }] }, ...end }] });
  const replies = [
    part("One, ", { finishReason: "CONTINUATION", continuationToken: "t" }),
    part("two", { finishReason: "STOP" }),
  ];
  const httpOptions = { baseUrl: provider.url, fetch: async () => replies.shift() as Response };
  const client = wrap(new GoogleGenAI({ apiKey: "unused", httpOptions }));
  expect((await client.models.generateContent({ model: "test", contents: "Count" })).text).toBe("One, two");
  expect(calls().map(({ attributes }) => readStatedFields(attributes).fields)).toEqual([
    { finish_normalized: "stop", finish_raw: "STOP", attempt: 1 },
  ]);
});

describe("wrap", () => {
  test("returns the client, once wrapped however often it is asked, and leaves other clients alone", async () => {
    expect(wrap(wrap(openai))).toBe(openai);
    await wrap(openai.withOptions({ timeout: 60_000 })).chat.completions.create(ask("stop"));
    await openai.beta.responses.create({ model: "test", input: prompt("refusal") });
    await new OpenAI(settings).chat.completions.create(ask("cut_off"));
    expect(endings()).toEqual(["stop", "refusal"]);
    expect(Object.keys(openai)).toEqual(Object.keys(new OpenAI(settings)));
  });

  test.each([
    ["nothing", undefined],
    ["the class", OpenAI],
    ["another object", {}],
  ])("names what it takes when given %s", (_, given) => {
    expect(() => wrap(given as object)).toThrow(/new OpenAI\(\)/);
  });

  test("names the provider", async () => {
    const viaStandIn = (url: unknown, init?: RequestInit) => fetch(provider.url + new URL(String(url)).pathname, init);
    for (const client of [
      wrap(new AzureOpenAI({ endpoint: provider.url, apiKey: "unused", apiVersion: "1" })),
      wrap(new OpenAI({ ...settings, baseURL: "https://api.groq.com/openai/v1", fetch: viaStandIn })),
      wrap(new OpenAI(settings), { provider: "vllm" }).withOptions({}),
    ]) {
      await client.chat.completions.create(ask("stop"));
    }
    expect(calls().map(({ attributes }) => attributes["gen_ai.provider.name"])).toEqual([
      "azure.ai.openai",
      "groq",
      "vllm",
    ]);
  });

  test("writes the standard attributes, with cached tokens inside the input", async () => {
    await anthropic.messages.stream({ ...ask("tool_call"), tool_choice: { type: "any" } }).done();
    expect(calls()[0]?.name).toBe("chat test");
    expect(calls()[0]?.attributes).toMatchObject({
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": "anthropic",
      "gen_ai.request.max_tokens": 64,
      "gen_ai.request.stream": true,
      "gen_ai.response.model": "claude-test",
      "gen_ai.response.finish_reasons": ["tool_use"],
      "gen_ai.response.time_to_first_chunk": expect.any(Number),
      "gen_ai.usage.input_tokens": 20,
      "gen_ai.usage.cache_read.input_tokens": 5,
      "gen_ai.usage.output_tokens": 12,
      "lastword.tool_call.names": ["look_up"],
      "lastword.tool_choice_forced": true,
    });
  });

  test.each(["onStart", "onEnd"] as const)("doesn't fail a call when a span processor throws in %s", async (hook) => {
    const warn = vi.spyOn(process, "emitWarning").mockReturnValue();
    faulty[hook].mockImplementation(() => {
      throw new Error("broken");
    });
    const reply = await traceAgent("agent", () => openai.chat.completions.create(ask("stop"))).finally(() => {
      faulty[hook].mockReset();
      warn.mockRestore();
    });
    expect(reply.choices[0]?.message.content).toBe(TEXT);
  });
});

describe("the helpers", () => {
  test("label the calls inside them, and the innermost wins", async () => {
    await withContext({ user: "u1", session: "s1" }, () =>
      traceAgent({ name: "support", session: "s2", promptVersion: "7" }, async () => {
        await nextTurn();
        await openai.chat.completions.create(ask("stop"));
      }),
    );
    await openai.chat.completions.create(ask("stop"));
    const [inside, agent, outside] = spans();
    expect(inside?.parentSpanContext?.spanId).toBe(agent?.spanContext().spanId);
    expect(inside?.attributes).toMatchObject({
      "user.id": "u1",
      "gen_ai.conversation.id": "s2",
      "gen_ai.agent.name": "support",
      "lastword.prompt_version": "7",
    });
    expect(outside?.attributes["user.id"]).toBeUndefined();
    expect(outside?.parentSpanContext).toBeUndefined();
  });

  test("pass results and errors through, and record no text", async () => {
    const error = new RangeError(SECRET);
    expect(traceTool({ name: "add", id: "call_1" }, () => 2)).toBe(2);
    expect(() => traceTool(`tell ${SECRET}`, () => JSON.parse(SECRET))).toThrow(SyntaxError);
    await expect(traceTool("look_up", () => Promise.reject(error))).rejects.toBe(error);
    recordGuardrailBlock("card_number");
    expect(spans().map(({ name, status, attributes }) => [name, status.code, attributes["error.type"]])).toEqual([
      ["execute_tool add", SpanStatusCode.UNSET, undefined],
      ["execute_tool", SpanStatusCode.ERROR, "SyntaxError"],
      ["execute_tool look_up", SpanStatusCode.ERROR, "RangeError"],
      ["guardrail card_number", SpanStatusCode.UNSET, undefined],
    ]);
    expect(JSON.stringify(spans().map(({ attributes, status, events }) => [attributes, status, events]))).not.toContain(
      SECRET,
    );
  });
});

test("a request is hashed from a trace's first bad ending on, as it was when it was sent", async () => {
  await traceAgent("agent", async () => {
    await openai.chat.completions.create(ask("stop"));
    const request = ask("refusal");
    const messages = [...request.messages];
    const stream = await openai.chat.completions.create({ ...request, messages, stream: true });
    messages.push({ role: "user", content: "Meanwhile" });
    await drain(stream);
    await openai.chat.completions.create({ ...request, max_tokens: 128 });
    await openai.chat.completions.create({ ...request, messages });
  });
  const [healthy, declined, same, changed] = calls().map(({ attributes }) => attributes["lastword.request_hash"]);
  expect(healthy).toBeUndefined();
  expect([declined, changed]).toEqual([expect.stringMatching(/^[0-9a-f]{24}$/), expect.any(String)]);
  expect(same).toBe(declined);
  expect(changed).not.toBe(declined);
});
