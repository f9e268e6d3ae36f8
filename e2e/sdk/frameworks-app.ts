// Agents of LangChain and the Agents SDK, which build their own clients. Only the preload can see their calls.
import { ChatAnthropic } from "@langchain/anthropic";
import { ChatGoogleGenerativeAI } from "@langchain/google-genai";
import { ChatOpenAI } from "@langchain/openai";
import { Agent, tool as agentsTool, OpenAIProvider, Runner, setTracingDisabled } from "@openai/agents";
import { createAgent, modelCallLimitMiddleware, providerStrategy, tool } from "langchain";
import { setEnding, traceAgent, traceTool } from "lastword-sdk";
import { z } from "zod";
import { LIMIT } from "@/testing/provider/content";
import { script } from "@/testing/provider/stand-in";
import { FRAMEWORK_CASES, type Framework } from "./framework-cases";

const { PROVIDER_URL: url } = process.env;
const [apiKey, baseURL] = ["unused", `${url}/v1`];
const order = z.object({ order: z.string() });
const lookUp = (given: object) => traceTool({ name: "look_up", arguments: given }, () => "It has shipped.");
setTracingDisabled(true);

interface Wish {
  stream?: boolean;
  steps?: number;
  calls?: number;
  typed?: boolean;
}

type Run = (prompt: string, wish: Wish) => Promise<unknown>;

function langChain(model: Parameters<typeof createAgent>[0]["model"]): Run {
  const tools = [tool(lookUp, { name: "look_up", description: "Finds an order", schema: order })];
  return async (content, { stream, steps = 20, calls, typed }) => {
    const middleware = calls ? [modelCallLimitMiddleware({ runLimit: calls, exitBehavior: "error" })] : [];
    const agent = createAgent({ model, tools, middleware, ...(typed && { responseFormat: providerStrategy(order) }) });
    const input = { messages: [{ role: "user", content }] };
    if (!stream) return agent.invoke(input, { recursionLimit: 2 * steps });
    for await (const _ of await agent.stream(input, { streamMode: "messages" }));
  };
}

function agentsSdk(useResponses: boolean): Run {
  const runner = new Runner({ modelProvider: new OpenAIProvider({ apiKey, baseURL, useResponses }) });
  const tools = [agentsTool({ name: "look_up", description: "Finds an order", parameters: order, execute: lookUp })];
  return async (prompt, { stream, steps: maxTurns = 20, typed }) => {
    const agent = new Agent({ name: "Support", model: "gpt-test", tools, ...(typed && { outputType: order }) });
    if (!stream) return runner.run(agent, prompt, { maxTurns });
    const result = await runner.run(agent, prompt, { maxTurns, stream });
    for await (const _ of result);
    await result.completed;
  };
}

const openAi = { model: "gpt-test", apiKey, maxRetries: 0, configuration: { baseURL } };
const RUNS: Record<Framework, Run> = {
  "langchain-chat": langChain(new ChatOpenAI(openAi)),
  "langchain-responses": langChain(new ChatOpenAI({ ...openAi, useResponsesApi: true })),
  "langchain-anthropic": langChain(
    new ChatAnthropic({ model: "claude-test", apiKey, anthropicApiUrl: url, maxRetries: 0, maxTokens: LIMIT }),
  ),
  "langchain-gemini": langChain(
    new ChatGoogleGenerativeAI({ model: "gemini-test", apiKey, baseUrl: url, maxRetries: 0 }),
  ),
  "agents-chat": agentsSdk(false),
  "agents-responses": agentsSdk(true),
};

// LangChain's Gemini client leaves a broken stream's promise unhandled.
process.on("unhandledRejection", () => {});
const ask = (name: string, work: () => Promise<unknown>) => traceAgent(name, work).catch(() => {});

await Promise.all(
  FRAMEWORK_CASES.map(({ name, framework, turns, streams }) =>
    ask(name, () => RUNS[framework](script(name, ...turns), { stream: streams })),
  ),
);
for (const framework of ["langchain-chat", "agents-responses"] as const) {
  const run = (name: string, turn: "tool_call" | "stop", wish: Wish) =>
    ask(`${framework}.${name}`, () => RUNS[framework](script(`${framework}.${name}`, turn), wish));
  await run("limit", "tool_call", { steps: 3 });
  await run("loop", "tool_call", { steps: 6 });
  await run("invalid", "stop", { typed: true });
}
await ask("call-limit", () => RUNS["langchain-chat"](script("call-limit", "tool_call"), { calls: 2 }));
await ask("stated", async () => {
  await RUNS["agents-chat"](script("stated", "stop"), {});
  setEnding("waiting");
});
