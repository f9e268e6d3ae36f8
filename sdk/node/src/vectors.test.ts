import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { derive, otlpSpan } from "../../../testing/read-spans";
import { anthropic } from "./formats/anthropic";
import { bedrockConverse, bedrockInvoke } from "./formats/bedrock";
import { gemini } from "./formats/gemini";
import { geminiInteractions } from "./formats/gemini-interactions";
import { ollamaChat, ollamaGenerate } from "./formats/ollama";
import { openAiChat, openAiCompletions } from "./formats/openai-chat";
import { openAiResponses } from "./formats/openai-responses";
import { nextStep } from "./next-step";
import { ModelReply, outcomeOf } from "./reply";

const FORMATS = {
  openAiChat,
  openAiCompletions,
  openAiResponses,
  anthropic,
  gemini,
  geminiInteractions,
  bedrockConverse,
  bedrockInvoke,
  ollamaChat,
  ollamaGenerate,
};

const linesOf = (name: string) =>
  readFileSync(new URL(`../../vectors/${name}.jsonl`, import.meta.url), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

const PYTHON_EVIDENCE = new Map<string, object>(linesOf("python-evidence"));

/** As the clients throw it. Only Bedrock's has a name that comes from the wire. */
function thrownFor({ status, headers = {}, body }) {
  const responseBody = typeof body === "string" ? body : JSON.stringify(body);
  const name = headers["x-amzn-errortype"]?.split(":")[0];
  const message = body.error?.message ?? body.message;
  return Object.assign(new Error(message), { status, headers, responseBody }, name && { name });
}

function statedOutcome({ api, reply: whole, events, rejection, max_tokens: maxTokens, cancelled }) {
  const reply = new ModelReply();
  const format = FORMATS[api];
  // Bedrock's streams are not read in Node, so their vectors also hold the whole reply.
  const streamed = Boolean(events && format.readChunk);
  if (streamed) {
    for (const event of events) {
      format.readChunk(event, reply);
      // Where a format doesn't read an error event, its client throws it.
      if (event.error) reply.error ??= { error: event, message: JSON.stringify(event) };
    }
  } else if (whole) format.read(whole, reply);
  return outcomeOf(reply, { maxTokens, streamed, cancelled, thrown: rejection && thrownFor(rejection) });
}

describe.each(linesOf("endings").map((vector) => [vector.name, vector]))("%s", (name, vector) => {
  test("in Node", () => {
    expect(statedOutcome(vector)).toEqual(vector.outcome);
    if (vector.reply) expect(nextStep(vector.reply).action).toBe(vector.action);
    if (vector.rejection) expect(nextStep(thrownFor(vector.rejection)).action).toBe(vector.action);
  });

  test("on the server, from Python's evidence", () => {
    const attributes = {
      "gen_ai.operation.name": "chat",
      "gen_ai.request.max_tokens": vector.max_tokens,
      "gen_ai.request.stream": Boolean(vector.events),
      ...PYTHON_EVIDENCE.get(name),
    };
    const statusCode = "error.type" in attributes ? 2 : 0;
    const [call] = derive([otlpSpan("root", attributes, { scope: "lastword-sdk", statusCode })]);
    expect(call.outcome).toEqual(vector.outcome);
    expect(call.marks.includes("repetition")).toBe(vector.repetition === true);
  });
});
