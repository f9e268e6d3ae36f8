// A stand-in for every provider that, unlike the drill's, turns down what the real one would.
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { createServer } from "node:http2";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import type { BaseApi } from "@/lib/causes/apis";
import { answerOn, asksForStream, sendJson, serveOnLoopback, type Turn } from "@/server/drill/provider/stand-in";
import { WIRES } from "@/server/drill/provider/wire";
import type { Content, Wire } from "@/server/drill/provider/wire/wire";
import { BEDROCK_WIRES } from "@/testing/provider/bedrock";
import { MODELS } from "./models";

export const WIRE_OF: Record<BaseApi, Wire> = {
  openai: WIRES.openAiChat,
  openai_responses: WIRES.openAiResponses,
  anthropic: { ...WIRES.anthropic, path: /\/messages|[rR]awPredict/ },
  gemini: WIRES.gemini,
  bedrock: BEDROCK_WIRES.bedrockConverse,
};

export const ANSWER = "The order has shipped.";
const SAID: Content = {
  text: ANSWER,
  refusal: "No.",
  tool: "look_up",
  arguments: { order: "A1" },
  limit: 64,
  note: "",
};

interface Variation {
  turn: Turn;
  said?: Partial<Content>;
  /** In place of the ending's own word. */
  finish?: string;
  /** Makes a rejection a plain 400 that says this. */
  message?: string;
  /** A model that answers all the same. */
  except?: string;
}

/** `late` answers long after any shortened timeout. */
export type Step = Turn | "reset" | "late" | Variation;

export interface Sent {
  body: string;
  model: string;
  limit?: number;
  /** How it asked the model to think less. */
  thinking?: "effort" | "budget";
  streamed: boolean;
  /** Why the provider would answer 400. */
  fault?: string;
  /** How many of its run's requests were open as it came, itself included. */
  open: number;
}

function read(path: string, body: string, open: number): Sent {
  const request = JSON.parse(body);
  const field = (names: string) => new RegExp(`"(?:${names})": ?"?(\\w+)`).exec(body)?.[1];
  const model = request.model ?? decodeURIComponent(/\/models?\/(.+?)(?:\/|:[a-zA-Z])/.exec(path)?.[1] ?? "");
  const limit = Number(field("max_(?:completion_|output_)?tokens|max(?:Output)?Tokens")) || undefined;
  const budget = Number(field("budget_tokens|thinking_?[bB]udget"));
  const effort = field("(?:reasoning_)?effort|thinking_?[lL]evel")?.toLowerCase();
  const thinking = budget ? "budget" : effort === "low" ? "effort" : undefined;
  const { maximum = Number.POSITIVE_INFINITY, thinks } = MODELS[model] ?? {};
  const faults = [
    limit > maximum && `${limit} is above the maximum of ${model}`,
    thinking && model in MODELS && thinking !== thinks && `${model} takes no thinking ${thinking}`,
    budget >= limit && "The thinking budget must be below the limit",
    "max_tokens" in request && path.includes("/chat/") && thinks && `${model} takes max_completion_tokens`,
  ];
  const streamed = asksForStream(path, request);
  return { body, model, limit, thinking, streamed, open, fault: faults.find(Boolean) };
}

/** The replies that end no call, in the fields of every provider at once. */
function sideReply(path: string): object | undefined {
  if (/count.?tokens|input_tokens/i.test(path)) return { input_tokens: 900, inputTokens: 900, totalTokens: 900 };
  if (path === "/token") return { access_token: "unused", token_type: "Bearer", expires_in: 3600 };
  if (!/\/models$|\/inference-profiles$/.test(path)) return undefined;
  const id = "listed-model";
  return { data: [{ id }], models: [{ name: id }], inferenceProfileSummaries: [{ inferenceProfileId: id }] };
}

function turnDown(response: ServerResponse, message: string): void {
  const error = { message, code: 400, type: "invalid_request_error", status: "INVALID_ARGUMENT" };
  sendJson(response, 400, { type: "error", message, error }, { "x-amzn-errortype": "ValidationException" });
}

function finishingWith(wire: Wire, finish: string | undefined): Wire {
  if (!finish) return wire;
  const reword = (reply: object) => JSON.parse(JSON.stringify(reply).replaceAll(`"${wire.words.stop}"`, `"${finish}"`));
  return { ...wire, reply: (...asked) => reword(wire.reply(...asked)) };
}

/** Answers each request that says `run:N;` with the next of that run's steps. The last repeats. */
export async function startProvider(scripts: Step[][]) {
  const sent: Sent[][] = scripts.map(() => []);
  const open = scripts.map(() => 0);

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = ""] = (request.url ?? "").split("?");
    const body = await text(request);
    const side = sideReply(path);
    if (side) return sendJson(response, 200, side);
    const run = Number(/run:(\d+);/.exec(body)?.[1]);
    const wire = [...Object.values(WIRE_OF), BEDROCK_WIRES.bedrockInvoke].find((one) => one.path.test(path));
    if (!wire || !scripts[run]) return sendJson(response, 404, { error: { message: `No script for ${path}` } });

    const one = read(path, body, ++open[run]);
    const count = sent[run].push(one);
    const step = scripts[run].slice(0, count).at(-1);
    const { turn, said, finish, message, except } = typeof step === "string" ? { turn: step } : step;
    // Long enough for requests that are sent together to meet.
    await setTimeout(turn === "late" ? 10_000 : body.includes("one of many") ? 30 : 0, null, { ref: false });
    open[run]--;
    if (one.fault || message) return turnDown(response, one.fault || message);
    if (turn === "reset") return void response.destroy(new Error("reset"));
    answerOn(finishingWith(wire, finish), response, {
      streamed: one.streamed,
      turn: turn === "late" || one.model === except ? "stop" : turn,
      id: `${run}x${count}`,
      said: { ...SAID, model: one.model, ...said },
    });
  }

  const server = await serveOnLoopback(handle);
  // Bedrock's client for Node speaks only HTTP/2.
  const http2 = createServer((request, response) => void handle(request, response).catch(() => response.destroy()));
  await once(http2.listen(0, "127.0.0.1"), "listening");
  return {
    url: server.url,
    http2Url: `http://127.0.0.1:${(http2.address() as AddressInfo).port}`,
    sent,
    close() {
      server.close();
      http2.close();
    },
  };
}
