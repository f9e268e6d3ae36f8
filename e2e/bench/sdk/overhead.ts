// The real clients against an in-memory fetch, so that only their own work is timed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpus } from "node:os";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { wrapLanguageModel } from "ai";
import { flush, lastwordMiddleware, setup, traceAgent, wrap } from "lastword-sdk";
import OpenAI from "openai";
import { WIRES } from "@/server/drill/provider/wire";
import type { Ending, Wire } from "@/server/drill/provider/wire/wire";
import { SAID } from "@/testing/provider/content";

const GOAL_MS = 0.2;
const ROUNDS = 15;
const CALLS_A_ROUND = 200;
const CHUNKS = 50;

// The receiver is another process, so that its work is not counted. Encoding and sending the spans is.
const RECEIVER = `const server = require("node:http").createServer((request, response) => request.resume().on("end", () => response.end()));
  server.listen(0, "127.0.0.1", () => console.log(server.address().port));
  process.stdin.resume().on("end", process.exit);`;
const receiver = spawn(process.execPath, ["-e", RECEIVER], { stdio: ["pipe", "pipe", "inherit"] });
const endpoint = `http://127.0.0.1:${Number(await once(receiver.stdout, "data"))}`;
const isPreload = process.argv[2] === "preload";
let answer: typeof fetch;
if (isPreload) {
  process.env.OTEL_EXPORTER_OTLP_ENDPOINT = endpoint;
  globalThis.fetch = (...request) => answer(...request);
  await import("lastword-sdk/register");
} else {
  setup({ endpoint });
}

function replying(wire: Wire, ending: Ending = "stop"): typeof fetch {
  const body = JSON.stringify(wire.reply(ending, "1", SAID));
  return async () => new Response(body, { headers: { "content-type": "application/json" } });
}

function streaming(): typeof fetch {
  const { body, finish } = WIRES.openAiChat.events("stop", "1", SAID);
  const events = [...Array(CHUNKS - 2).fill(body.at(-1)), ...finish];
  const text = events.map((event) => `data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`).join("");
  return async () => new Response(text, { headers: { "content-type": "text/event-stream" } });
}

const access = { baseURL: endpoint, apiKey: "unused" };
const ask = (bytes: number) => ({
  model: "test",
  max_tokens: 64,
  messages: Array.from({ length: bytes / 1_000 }, () => ({ role: "user" as const, content: "word ".repeat(200) })),
});
const [short, long] = [ask(2_000), ask(100_000)];

/** What a client goes through: nothing, `wrap` or the middleware, or the preload's fetch. */
interface Way {
  wraps: boolean;
  through(replier: typeof fetch): typeof fetch;
}

const BARE: Way = { wraps: false, through: (replier) => replier };
const WRAPPED: Way = { ...BARE, wraps: true };
const PRELOADED: Way = {
  wraps: false,
  through:
    (replier) =>
    (...request) => {
      answer = replier;
      return fetch(...request);
    },
};

const prepare = <Client extends object>({ wraps }: Way, client: Client) => (wraps ? wrap(client) : client);

const chat = (request: typeof short, ending?: Ending) => (way: Way) => {
  const client = prepare(way, new OpenAI({ ...access, fetch: way.through(replying(WIRES.openAiChat, ending)) }));
  return () => client.chat.completions.create(request);
};

const CASES: Record<string, (way: Way) => () => PromiseLike<unknown>> = {
  "OpenAI Chat": chat(short),
  "OpenAI Chat, 100 kB prompt": chat(long),
  "OpenAI Chat, cut off": chat(short, "cut_off"),
  [`OpenAI Chat, ${CHUNKS} chunks`](way) {
    const client = prepare(way, new OpenAI({ ...access, fetch: way.through(streaming()) }));
    return async () => {
      for await (const _ of await client.chat.completions.create({ ...short, stream: true }));
    };
  },
  "OpenAI Responses"(way) {
    const client = prepare(way, new OpenAI({ ...access, fetch: way.through(replying(WIRES.openAiResponses)) }));
    return () => client.responses.create({ model: "test", input: short.messages });
  },
  Anthropic(way) {
    const client = prepare(way, new Anthropic({ ...access, fetch: way.through(replying(WIRES.anthropic)) }));
    return () => client.messages.create(short);
  },
  Gemini(way) {
    const httpOptions = { baseUrl: endpoint, fetch: way.through(replying(WIRES.gemini)) };
    const client = prepare(way, new GoogleGenAI({ apiKey: "unused", httpOptions }));
    return () => client.models.generateContent({ model: "test", contents: "word ".repeat(400) });
  },
  "AI SDK"(way) {
    const bare = createOpenAI({ ...access, fetch: way.through(replying(WIRES.openAiChat)) }).chat("test");
    const model = way.wraps ? wrapLanguageModel({ model: bare, middleware: lastwordMiddleware() }) : bare;
    return () =>
      model.doGenerate({ prompt: [{ role: "user", content: [{ type: "text", text: "word ".repeat(400) }] }] });
  },
  "OpenAI Chat, cut off, 100 kB prompt": chat(long, "cut_off"),
};

/** Milliseconds of processor time for each call, which a busy machine disturbs less than the clock. */
async function timeRound(call: () => PromiseLike<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await traceAgent("bench", async () => {
    for (let made = 0; made < CALLS_A_ROUND; made++) await call();
  });
  await flush();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1_000 / CALLS_A_ROUND;
}

const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;

console.log(
  `\n${isPreload ? "The preload" : "wrap and the middleware"}, on Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}\n`,
);
console.log("| Call | Bare, ms | Added, ms |\n| - | - | - |");
for (const [name, make] of Object.entries(CASES)) {
  const [bare, wrapped] = [make(BARE), make(isPreload ? PRELOADED : WRAPPED)];
  const rounds: [number, number][] = [];
  // The first rounds warm the compiler up.
  for (let round = -5; round < ROUNDS; round++) {
    const times: [number, number] = [await timeRound(bare), await timeRound(wrapped)];
    if (round >= 0) rounds.push(times);
  }
  const added = median(rounds.map(([without, within]) => within - without));
  const missed = added >= GOAL_MS;
  console.log(
    `| ${name} | ${median(rounds.map(([without]) => without)).toFixed(3)} | ${added.toFixed(3)}${missed ? `, over ${GOAL_MS}` : ""} |`,
  );
}
receiver.stdin.end();
