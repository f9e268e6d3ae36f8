// What a snippet takes as given, for each provider's client and each library over them.
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { openai } from "@ai-sdk/openai";
import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import Anthropic from "@anthropic-ai/sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { BedrockRuntime } from "@aws-sdk/client-bedrock-runtime";
import { GoogleGenAI } from "@google/genai";
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatBedrockConverse } from "@langchain/aws";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { ChatOpenAI } from "@langchain/openai";
import { tool } from "ai";
import OpenAI from "openai";
import { z } from "zod";
import type { Job } from "../case";

const url = process.env.PROVIDER_URL;
const FALLBACK = "fallback-model";

export const LOOK_UP = { name: "look_up", description: "Finds an order" };
export const ORDER = z.object({ order: z.string() });
const parameters = { type: "object", properties: { order: { type: "string" } } };

const asContent = (content: string) => ({ role: "user", content });
const CLAUDE = { tool: { ...LOOK_UP, input_schema: parameters }, message: asContent };

const PROVIDERS = {
  openai: {
    connect: () => new OpenAI(),
    tool: { type: "function", function: { ...LOOK_UP, parameters } },
    message: asContent,
  },
  openai_responses: {
    connect: () => new OpenAI(),
    tool: { type: "function", ...LOOK_UP, parameters },
    message: asContent,
  },
  anthropic: { ...CLAUDE, connect: () => new Anthropic() },
  anthropic_vertex: { ...CLAUDE, connect: () => new AnthropicVertex() },
  anthropic_bedrock: { ...CLAUDE, connect: () => new AnthropicBedrock() },
  gemini: {
    connect: () => new GoogleGenAI({}),
    tool: { functionDeclarations: [{ ...LOOK_UP, parametersJsonSchema: parameters }] },
    message: (text: string) => ({ role: "user", parts: [{ text }] }),
  },
  bedrock: {
    connect: () => new BedrockRuntime(),
    tool: { toolSpec: { ...LOOK_UP, inputSchema: { json: parameters } } },
    message: (text: string) => ({ role: "user", content: [{ text }] }),
  },
};

const AI_SDK_MODELS = {
  openai: openai.chat,
  openai_responses: openai,
  anthropic: createAnthropic({ baseURL: url }),
  gemini: createGoogleGenerativeAI({ baseURL: url, apiKey: "unused" }),
  bedrock: createAmazonBedrock({ baseURL: url }),
};

const CHAT_MODELS = {
  openai: [ChatOpenAI, { useResponsesApi: false }],
  openai_responses: [ChatOpenAI, { useResponsesApi: true }],
  anthropic: [ChatAnthropic, {}],
  gemini: [ChatGoogleGenerativeAI, { baseUrl: url }],
  bedrock: [ChatBedrockConverse, {}],
};

function conversation({ prompt }: Job, message: (text: string) => object = asContent) {
  return { messages: [message(prompt)], conversations: Array(6).fill([message(`${prompt} It is one of many.`)]) };
}

export const CLIENTS = {
  client(job: Job) {
    const { connect, tool, message } = PROVIDERS[job.api];
    return {
      ...conversation(job, message),
      client: connect(),
      model: job.model,
      fallbackModel: FALLBACK,
      tools: [tool],
    };
  },
  ai_sdk(job: Job) {
    const named = AI_SDK_MODELS[job.api];
    const tools = { look_up: tool({ inputSchema: ORDER }) };
    return { ...conversation(job), model: named(job.model), fallbackModel: named(FALLBACK), tools };
  },
  langgraph(job: Job) {
    const [Chat, own] = CHAT_MODELS[job.api];
    const settings = { ...own, model: job.model };
    const [model, fallbackModel] = [job.model, FALLBACK].map((name) => new Chat({ ...settings, model: name }));
    return { ...conversation(job), settings, model, fallbackModel, tools: [{ ...LOOK_UP, schema: ORDER }] };
  },
};
