import { Readable } from "node:stream";
import { text as textOf } from "node:stream/consumers";
import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { trace } from "@opentelemetry/api";
import type { ReadableSpan } from "@opentelemetry/sdk-trace-node";
import fc from "fast-check";
import OpenAI from "openai";
import { afterAll, beforeEach, describe, expect, test, vi } from "vitest";
import { WIRES } from "../../../server/drill/provider/wire";
import { SAID, SECRET, TEXT } from "../../../testing/provider/content";
import { type ScriptedTurn, script, startStandIn } from "../../../testing/provider/stand-in";
import { flush, setEnding, traceAgent, traceTool, wrap } from ".";
import { shared } from "./shared";

const spans: ReadableSpan[] = [];
shared.queue = {
  onStart() {},
  onEnd: (span) => spans.push(span),
  forceFlush: async () => {},
  shutdown: async () => {},
};
const nativeFetch = fetch;
const beneath = vi.fn(nativeFetch);
globalThis.fetch = beneath;
await import("./register");

const provider = await startStandIn();
afterAll(provider.close);
beforeEach(async () => {
  await flush();
  spans.length = 0;
  beneath.mockReset();
});

const CHAT = `${provider.url}/v1/chat/completions`;
const settings = { baseURL: provider.url, apiKey: "unused", maxRetries: 0 };
let scripts = 0;
const ask = (...turns: ScriptedTurn[]) => ({
  model: "test",
  max_tokens: 64,
  messages: [{ role: "user" as const, content: script(String(++scripts), ...turns) }],
});
const post = (body: object) => ({ method: "POST", body: JSON.stringify(body) });
const streamed = (turn: ScriptedTurn, signal?: AbortSignal) =>
  fetch(CHAT, { ...post({ ...ask(turn), stream: true }), signal });
const stated = (field: string) => spans.map(({ attributes }) => attributes[`lastword.${field}`]);
const endings = () => stated("error_kind").map((kind, at) => kind ?? stated("finish_normalized")[at]);
const sse = (events: unknown[], end = "\n") =>
  events.map((event) => `data: ${JSON.stringify(event)}${end}${end}`).join("");

async function drain(stream: AsyncIterable<unknown>) {
  for await (const _ of stream);
}

test("Ollama's lines are read, but not an application's own chat", async () => {
  const lines = '{"message":{"content":"Hi"},"done":false}\n{"done":true,"done_reason":"length"}';
  beneath.mockImplementation(async () => new Response(lines, { headers: { "content-type": "application/x-ndjson" } }));
  for (const [origin, agent] of [
    ["http://127.0.0.1", "node"],
    ["http://127.0.0.1:11434", "node"],
    ["http://127.0.0.1", "ollama-js/0.6"],
  ])
    await (await fetch(`${origin}/api/chat`, { ...post(ask()), headers: { "User-Agent": agent } })).text();
  expect(endings()).toEqual(["length", "length"]);
  expect(spans.map(({ attributes }) => attributes["gen_ai.provider.name"])).toEqual(["ollama", "ollama"]);
});

test("a call to Ollama ends at its last line, where its client stops reading", async () => {
  const line = new TextEncoder().encode('{"message":{"content":"Hi"},"done":true,"done_reason":"stop"}\n');
  const body = new ReadableStream({ start: (stream) => stream.enqueue(line) });
  beneath.mockResolvedValue(new Response(body, { headers: { "content-type": "application/x-ndjson" } }));
  await (await fetch("http://127.0.0.1:11434/api/chat", post(ask()))).body.getReader().read();
  expect(endings()).toEqual(["stop"]);
});

test("server-sent events are read also when they are labelled as lines of JSON", async () => {
  const body = sse([{ choices: [{ delta: { content: "Hi" }, finish_reason: "stop" }] }]);
  beneath.mockResolvedValue(new Response(body, { headers: { "content-type": "application/x-ndjson" } }));
  await (await streamed("stop")).text();
  expect(endings()).toEqual(["stop"]);
});

test("a request to one of Mistral's agents is a call, though it names no model", async () => {
  beneath.mockResolvedValue(Response.json({ choices: [{ message: { content: "Hi" }, finish_reason: "length" }] }));
  await (await fetch(`${provider.url}/v1/agents/completions`, post({ agent_id: "ag", messages: [] }))).json();
  expect(endings()).toEqual(["length"]);
});

describe("the response", () => {
  async function readInto(body: ReadableStream) {
    const reader = body.getReader({ mode: "byob" });
    const pieces: Uint8Array[] = [];
    for (let step = await reader.read(new Uint8Array(7)); !step.done; step = await reader.read(new Uint8Array(7))) {
      pieces.push(step.value);
    }
    return Buffer.concat(pieces).toString();
  }

  const READERS: Record<string, (response: Response) => Promise<string>> = {
    text: (response) => response.text(),
    arrayBuffer: async (response) => Buffer.from(await response.arrayBuffer()).toString(),
    blob: async (response) => (await response.blob()).text(),
    "for await": (response) => textOf(response.body),
    "a buffer of the reader's": (response) => readInto(response.body),
    pipeThrough: (response) => textOf(response.body.pipeThrough(new TextDecoderStream())),
    async pipeTo(response) {
      const { readable, writable } = new TransformStream();
      const [text] = await Promise.all([textOf(readable), response.body.pipeTo(writable)]);
      expect(response.body.locked).toBe(false);
      return text;
    },
    "a Node stream": (response) => textOf(Readable.fromWeb(response.body)),
    "another Response": (response) => new Response(response.body).text(),
    "a clone alone": (response) => response.clone().text(),
    "a clone and then itself": async (response) => (await response.clone().text()) && response.text(),
    "one branch, with the other cancelled"(response) {
      const [left, right] = response.body.tee();
      void left.cancel();
      return textOf(right);
    },
  };

  test.each(Object.entries(READERS))("is the same, and seen once, when read by %s", async (_, read) => {
    for (const stream of [false, true]) {
      const request = post({ ...ask("cut_off"), stream });
      const response = await fetch(CHAT, request);
      expect(response).toBe(await beneath.mock.results.at(-1)?.value);
      expect([response.url, response.bodyUsed, response.body?.locked]).toEqual([CHAT, false, false]);
      const bare = await (await nativeFetch(CHAT, request)).text();
      expect(await read(response)).toBe(bare.replaceAll(`${scripts}-2`, `${scripts}-1`));
    }
    expect(endings()).toEqual(["length", "length"]);
    expect(JSON.stringify(spans.map(({ attributes }) => attributes))).not.toContain(SECRET);
  });

  test("is read no further than the application asks, directly or through a pipe", async () => {
    async function pulls(send: typeof fetch, through: (body: ReadableStream) => ReadableStream) {
      const pull = vi.fn((controller) => controller.enqueue(Buffer.from(sse([{ choices: [] }]))));
      beneath.mockResolvedValueOnce(new Response(new ReadableStream({ pull }, { highWaterMark: 0 })));
      const reader = through((await send(CHAT, post({ stream: true }))).body).getReader();
      await nextTurn();
      const before = pull.mock.calls.length;
      await reader.read();
      await nextTurn();
      await reader.cancel();
      await nextTurn();
      return [before, pull.mock.calls.length];
    }
    for (const through of [(body) => body, (body) => body.pipeThrough(new TransformStream())]) {
      expect(await pulls(fetch, through)).toEqual(await pulls(beneath, through));
    }
    expect(endings()).toEqual(["cancelled", "cancelled"]);
  });

  test("fails with the very error, and an abort with its reason", async () => {
    const stop = new AbortController();
    const reader = (await streamed("hang", stop.signal)).body.getReader();
    await reader.read();
    const reason = new Error(SECRET);
    stop.abort(reason);
    await expect(reader.read()).rejects.toBe(reason);
    await expect(streamed("stop", stop.signal)).rejects.toBe(reason);
    await expect(fetch("not a URL/chat/completions", post({}))).rejects.toThrow(TypeError);
    expect(endings().slice(0, 2)).toEqual(["cancelled", "cancelled"]);
  });

  test("can be let go by one reader, misused, and read on by another", async () => {
    const { body } = await streamed("stop");
    const reader = body.getReader();
    await expect(body.cancel()).rejects.toThrow(/locked/);
    reader.releaseLock();
    await expect(reader.read()).rejects.toThrow(TypeError);
    await expect(reader.cancel()).rejects.toThrow(TypeError);
    expect(await textOf(body)).toContain(TEXT);
    expect(endings()).toEqual(["stop"]);
  });

  test("that nobody reads is recorded when it is collected, with no ending", async () => {
    setFlagsFromString("--expose-gc");
    await fetch(CHAT, post(ask("stop")));
    await new OpenAI(settings).chat.completions.create({ ...ask("stop"), stream: true });
    beneath.mockReset();
    await vi.waitFor(() => {
      runInNewContext("gc")();
      expect(endings()).toEqual(["unknown", "unknown"]);
    }, 20_000);
  });

  test("of a rejection needs no reading", async () => {
    await fetch(CHAT, post(ask("rate_limit")));
    await flush();
    expect([endings(), stated("http_status")]).toEqual([["rate_limit"], [429]]);
  });

  test("is understood wherever its bytes are split, and however its lines end", async () => {
    const { body, finish } = WIRES.anthropic.events("cut_off", "1", { ...SAID, text: "Grüße, 世界. ".repeat(60) });
    const cases = fc.tuple(fc.constantFrom("\n", "\r\n", "\r"), fc.array(fc.integer({ min: 1, max: 90 })));
    const property = fc.asyncProperty(cases, async ([end, sizes]) => {
      let rest = Buffer.from(`: ping${end}${sse([...body, ...finish], end)}`);
      const pieces = [...sizes, rest.length].map((size) => {
        const piece = rest.subarray(0, size);
        rest = rest.subarray(size);
        return piece;
      });
      beneath.mockResolvedValueOnce(new Response(ReadableStream.from(pieces)));
      await (await fetch(`${provider.url}/v1/messages`, post({ model: "test", stream: true }))).text();
      expect(spans.pop()?.attributes).toMatchObject({ "lastword.truncated": true, "lastword.repetition": true });
    });
    await fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

describe("the request", () => {
  test("may be a Request, a URL or bytes, and goes on as it is", async () => {
    const bytes = Buffer.from(JSON.stringify(ask("refusal")));
    const ways: Parameters<typeof fetch>[] = [
      [new Request(CHAT, post(ask("refusal")))],
      [new URL(`${CHAT}?api-version=1`), { method: "post", body: bytes, headers: [["User-Agent", "ai-sdk/1"]] }],
      [CHAT, { method: "POST", body: ReadableStream.from([bytes]), duplex: "half" }],
    ];
    for (const args of ways) {
      await (await fetch(...args)).json();
      expect(beneath.mock.lastCall?.every((given, at) => given === args[at])).toBe(true);
    }
    expect(endings()).toEqual(["refusal", "refusal", "refusal"]);
    expect(spans.map(({ name }) => name)).toEqual(["chat test", "chat test", "chat"]);
    expect(stated("client")).toEqual(["fetch", "ai-sdk", "fetch"]);
  });

  test.each([
    ["/surveys/7/responses", post({ input: "Good" })],
    ["/v1/messages", post({ to: "+1555" })],
    ["/v1/messages/count_tokens", post({ model: "test" })],
    ["/v1/embeddings", post({ model: "test" })],
    ["/search?q=/chat/completions", post({ model: "test" })],
    ["/v1/chat/completions", { method: "GET" }],
  ])("to %s is no call", async (path, init) => {
    await (await fetch(provider.url + path, init)).text();
    expect(spans).toEqual([]);
  });

  test("names the provider by its host, and the model by its path", async () => {
    beneath.mockImplementation(async () => new Response("{}"));
    const vertex = "https://us-east5-aiplatform.googleapis.com/v1/projects/p/locations/l/publishers";
    for (const url of [`${vertex}/anthropic/models/claude:rawPredict`, "https://api.groq.com/v1/chat/completions"]) {
      await (await fetch(url, post({}))).text();
    }
    expect(spans.map(({ name, attributes }) => [name, attributes["gen_ai.provider.name"]])).toEqual([
      ["chat claude", "gcp.vertex_ai"],
      ["chat", "groq"],
    ]);
  });
});

describe("a call", () => {
  test("that meets the client's own timeout, or the caller's deadline, is no Stop", async () => {
    const calls = [
      () => new OpenAI({ ...settings, timeout: 20 }).chat.completions.create(ask("silence")),
      () => new Anthropic({ ...settings, timeout: 20 }).messages.create(ask("silence")),
      () => new Anthropic(settings).messages.create(ask("silence"), { signal: AbortSignal.timeout(20) }),
    ];
    for (const call of calls) await expect(call()).rejects.toThrow();
    await flush();
    expect(endings()).toEqual(["timeout", "timeout", "timeout"]);
  });

  test("that the application makes again is another, and equal ones at once each keep their retries", async () => {
    const [openai, request] = [new OpenAI(settings), ask("rate_limit", "rate_limit", "rate_limit", "stop")];
    await expect(openai.chat.completions.create(request)).rejects.toThrow();
    await flush();
    await Promise.all([1, 2].map(() => openai.chat.completions.create(request, { maxRetries: 1 })));
    expect([endings(), stated("attempt")]).toEqual([
      ["rate_limit", "stop", "stop"],
      [1, 2, 2],
    ]);
  });

  test("that the application makes again has the hash of the failure whose span still waits", async () => {
    const [openai, request] = [new OpenAI(settings), ask("rate_limit", "stop")];
    await traceAgent("agent", () =>
      openai.chat.completions.create(request).catch(() => openai.chat.completions.create(request)),
    );
    await flush();
    const [first, ...others] = stated("request_hash").filter(Boolean);
    expect(others).toEqual([first]);
  });

  test("that failed is let go once no retry is due", async () => {
    vi.useFakeTimers({ toFake: ["setTimeout", "performance"] });
    beneath.mockResolvedValueOnce(Response.json({}, { status: 500 }));
    await expect(new OpenAI(settings).chat.completions.create(ask("stop"))).rejects.toThrow();
    expect(spans).toEqual([]);
    vi.advanceTimersByTime(60_000).useRealTimers();
    expect(endings()).toEqual(["server_error"]);
  });

  test.each([
    [false, false],
    [true, false],
    [true, true],
  ])("that Gemini's client continues is one (streamed: %s, wrapped: %s)", async (stream, wrapped) => {
    for (const ending of [{ finishReason: "CONTINUATION", continuationToken: "bW9yZQ==" }, { finishReason: "STOP" }]) {
      const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 5 };
      const part = { candidates: [{ content: { parts: [{ text: "Some" }] }, ...ending }], usageMetadata };
      beneath.mockResolvedValueOnce(stream ? new Response(sse([part])) : Response.json(part));
    }
    const google = new GoogleGenAI({ apiKey: "unused", httpOptions: { baseUrl: provider.url } });
    const { models } = wrapped ? wrap(google) : google;
    const request = { model: "test", contents: "Go on" };
    await (stream ? drain(await models.generateContentStream(request)) : models.generateContent(request));
    await flush();
    expect([beneath.mock.calls.length, endings(), stated("attempt")]).toEqual([2, ["stop"], [1]]);
    expect(spans[0]?.attributes["gen_ai.usage.output_tokens"]).toBe(10);
  });
});

describe.each(
  Object.entries({
    openAiChat: "/chat/completions",
    openAiResponses: "/responses",
    anthropic: "/v1/messages",
    gemini: "/models/test:generateContent",
    geminiInteractions: "/v1beta/interactions",
  }),
)("repetition in %s", (api, path) => {
  const request = post({ model: "test", generation_config: { max_output_tokens: SAID.limit } });
  const loop = "I will look that up for you now. ".repeat(2_000);
  // Said just often enough to count if a stream's text were taken again at its end.
  const twice = `${Array.from({ length: 60 }, (_, at) => `word${at}`).join(" ")}. `.repeat(2);

  test.each([
    ["cut_off", loop, true],
    ["cut_off", twice, undefined],
    ["stop", loop, undefined],
  ])("is stated only of a cut-off loop: %#", async (ending, text, expected) => {
    const { body, finish } = WIRES[api].events(ending, "1", { ...SAID, text });
    for (const reply of [sse([...body, ...finish]), JSON.stringify(WIRES[api].reply(ending, "1", { ...SAID, text }))]) {
      beneath.mockResolvedValueOnce(new Response(reply));
      await (await fetch(provider.url + path, request)).text();
    }
    expect(stated("repetition")).toEqual([expected, expected]);
  });
});

describe("an agent", () => {
  test("holds its calls and tools with no global set-up, and states its ending from inside a tool", async () => {
    await traceAgent("support", async () => {
      await (await streamed("tool_call")).text();
      traceTool("ask_a_person", () => setEnding("waiting"));
    });
    const agent = spans[2]?.spanContext().spanId;
    expect(spans.map((span) => span.parentSpanContext?.spanId)).toEqual([agent, agent, undefined]);
    expect(stated("ending")).toEqual([undefined, undefined, "waiting"]);
    expect(trace.getTracer("other").startSpan("prompt").isRecording()).toBe(false);
  });

  test("has its tools hashed, unless they cannot be compared", () => {
    const use = (given: unknown, result: unknown) => {
      traceTool({ name: "look_up", arguments: given }, () => result);
      const { "lastword.arguments_hash": input, "lastword.result_hash": output } = spans.pop()?.attributes ?? {};
      return input && `${input} ${output}`;
    };
    const same = use({ a: 1, b: [SECRET] }, new Map([[1, 2]]));
    expect(same).toMatch(/^\w{24} \w{24}$/);
    expect(use(`{"b": ["${SECRET}"], "a": 1}`, new Map([[1, 2]]))).toBe(same);
    const others = [use({ a: "1", b: [SECRET] }, new Map([[1, 2]])), use({ a: 1, b: [SECRET] }, new Map([[1, 3]]))];
    expect(new Set([same, ...others]).size).toBe(3);

    const [circle, getter] = [{}, vi.fn()];
    Object.assign(circle, { circle });
    const lazy = Object.defineProperty({}, "next", { get: getter, enumerable: true });
    for (const result of [circle, lazy, new Response("a"), "x".repeat(1e6), new Array(1e9)]) {
      expect(use({}, result)).toBeUndefined();
    }
    expect([use(undefined, 1), getter.mock.calls.length]).toEqual([undefined, 0]);
  });
});
