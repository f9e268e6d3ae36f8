// Each way to make a call with the real clients, as an application would write it.
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, streamText, wrapLanguageModel } from "ai";
import { lastwordMiddleware, wrap } from "lastword-sdk";
import OpenAI, { AzureOpenAI } from "openai";
import { LIMIT } from "@/testing/provider/content";
import type { DriverName } from "./matrix";

export interface DriverAsk {
  prompt: string;
  signal: AbortSignal;
  maxRetries: number;
  timeout?: number;
  /** Reads a stream as the scenario's application does. */
  read(stream: AsyncIterable<unknown>): Promise<unknown[]>;
}

type Driver = (ask: DriverAsk) => Promise<unknown>;

export function drivers(url: string, wrapped: boolean): Record<DriverName, Driver> {
  const apiKey = "unused";
  const prepare = <Client extends object>(client: Client) => (wrapped ? wrap(client) : client);
  const openai = prepare(new OpenAI({ baseURL: `${url}/v1`, apiKey }));
  const azure = prepare(new AzureOpenAI({ endpoint: url, apiKey, apiVersion: "2025-04-01-preview" }));
  const anthropic = prepare(new Anthropic({ baseURL: url, apiKey }));
  const google = prepare(new GoogleGenAI({ apiKey, httpOptions: { baseUrl: url } }));

  const options = ({ signal, maxRetries, timeout }: DriverAsk) => ({
    maxRetries,
    ...(timeout ? { timeout } : { signal }),
  });
  const messages = ({ prompt }: DriverAsk) => [{ role: "user" as const, content: prompt }];
  const chat = (ask: DriverAsk) => ({ model: "gpt-test", max_completion_tokens: LIMIT, messages: messages(ask) });
  const response = (ask: DriverAsk) => ({ model: "gpt-test", max_output_tokens: LIMIT, input: ask.prompt });
  const message = (ask: DriverAsk) => ({ model: "claude-test", max_tokens: LIMIT, messages: messages(ask) });
  const config = ({ signal, maxRetries, timeout }: DriverAsk) => ({
    maxOutputTokens: LIMIT,
    abortSignal: signal,
    httpOptions: { timeout, retryOptions: { attempts: maxRetries + 1, initialDelay: 0.01 } },
  });
  const content = (ask: DriverAsk) => ({ model: "gemini-test", contents: ask.prompt, config: config(ask) });
  const geminiChat = (ask: DriverAsk) => google.chats.create({ model: "gemini-test", config: config(ask) });
  const interaction = (ask: DriverAsk) => ({
    model: "gemini-test",
    input: ask.prompt,
    generation_config: { max_output_tokens: LIMIT },
  });

  // A helper reads ahead, so its events can be done with before the loop has seen them all.
  async function helper(ask: DriverAsk, stream: AsyncIterable<unknown>, final: () => Promise<unknown>) {
    const [, result] = await Promise.allSettled([ask.read(stream), final()]);
    if (result.status === "rejected") throw result.reason;
    return result.value;
  }

  function aiSdk(bare: Parameters<typeof wrapLanguageModel>[0]["model"]): [Driver, Driver] {
    const model = wrapped ? wrapLanguageModel({ model: bare, middleware: lastwordMiddleware() }) : bare;
    const settings = ({ prompt, signal, maxRetries, timeout }: DriverAsk) => ({
      model,
      prompt,
      maxRetries,
      maxOutputTokens: LIMIT,
      abortSignal: timeout ? AbortSignal.timeout(timeout) : signal,
      tools: { look_up: { inputSchema: jsonSchema({ type: "object" }) } },
    });
    return [
      (ask) => generateText(settings(ask)),
      (ask) => ask.read(streamText({ ...settings(ask), onError() {} }).fullStream),
    ];
  }

  const aiOpenAi = createOpenAI({ baseURL: `${url}/v1`, apiKey });
  const aiChat = aiSdk(aiOpenAi.chat("gpt-test"));
  const aiResponses = aiSdk(aiOpenAi.responses("gpt-test"));
  const aiAnthropic = aiSdk(createAnthropic({ baseURL: `${url}/v1`, apiKey })("claude-test"));
  const aiGemini = aiSdk(createGoogleGenerativeAI({ baseURL: `${url}/v1beta`, apiKey })("gemini-test"));

  return {
    chat: (ask) => openai.chat.completions.create(chat(ask), options(ask)),
    "chat-parse": (ask) => openai.chat.completions.parse(chat(ask), options(ask)),
    "chat-azure": (ask) => azure.chat.completions.create(chat(ask), options(ask)),
    "chat-stream": async (ask) =>
      ask.read(await openai.chat.completions.create({ ...chat(ask), stream: true }, options(ask))),
    "chat-helper"(ask) {
      const stream = openai.chat.completions.stream(chat(ask), options(ask));
      return helper(ask, stream, () => stream.finalChatCompletion());
    },
    responses: (ask) => openai.responses.create(response(ask), options(ask)),
    "responses-stream": async (ask) =>
      ask.read(await openai.responses.create({ ...response(ask), stream: true }, options(ask))),
    "responses-helper"(ask) {
      const stream = openai.responses.stream(response(ask), options(ask));
      return helper(ask, stream, () => stream.finalResponse());
    },
    anthropic: (ask) => anthropic.messages.create(message(ask), options(ask)),
    "anthropic-beta": (ask) => anthropic.withOptions({}).beta.messages.create(message(ask), options(ask)),
    "anthropic-stream": async (ask) =>
      ask.read(await anthropic.messages.create({ ...message(ask), stream: true }, options(ask))),
    "anthropic-helper"(ask) {
      const stream = anthropic.messages.stream(message(ask), options(ask));
      return helper(ask, stream, () => stream.finalMessage());
    },
    gemini: (ask) => google.models.generateContent(content(ask)),
    "gemini-chat": (ask) => geminiChat(ask).sendMessage({ message: ask.prompt }),
    "gemini-stream": async (ask) => ask.read(await google.models.generateContentStream(content(ask))),
    "gemini-chat-stream": async (ask) => ask.read(await geminiChat(ask).sendMessageStream({ message: ask.prompt })),
    interactions: (ask) => google.interactions.create(interaction(ask), options(ask)),
    "interactions-stream": async (ask) =>
      ask.read(await google.interactions.create({ ...interaction(ask), stream: true }, options(ask))),
    "ai-chat": aiChat[0],
    "ai-chat-stream": aiChat[1],
    "ai-responses": aiResponses[0],
    "ai-responses-stream": aiResponses[1],
    "ai-anthropic": aiAnthropic[0],
    "ai-anthropic-stream": aiAnthropic[1],
    "ai-gemini": aiGemini[0],
    "ai-gemini-stream": aiGemini[1],
  };
}
