// What a framework's snippet takes as given: an agent with one tool and a limit of two steps.
import { openai } from "@ai-sdk/openai";
import { query } from "@anthropic-ai/claude-agent-sdk";
import { ChatOpenAI } from "@langchain/openai";
import { Agent as MastraAgent } from "@mastra/core/agent";
import { createTool } from "@mastra/core/tools";
import { Agent, tool as agentTool, run } from "@openai/agents";
import { generateText, stepCountIs, tool } from "ai";
import { createAgent, tool as langChainTool } from "langchain";
import type { Job } from "../case";
import { LOOK_UP, ORDER } from "./clients";

const NAMED = { name: "support", instructions: "Help with orders." };
const execute = async () => "in the van";

export const AGENTS = {
  langgraph_agent({ model: name, prompt }: Job) {
    const [model, tools] = [new ChatOpenAI(name), [langChainTool(execute, { ...LOOK_UP, schema: ORDER })]];
    const input = { messages: [{ role: "user", content: prompt }] };
    return { model, tools, input, graph: createAgent({ model, tools }).graph, config: { recursionLimit: 4 } };
  },
  openai_agents_agent({ model, prompt }: Job) {
    const agent = new Agent({ ...NAMED, model, tools: [agentTool({ ...LOOK_UP, parameters: ORDER, execute })] });
    return { ...NAMED, Agent, run, agent, input: prompt, finish: (made) => run(made, prompt) };
  },
  ai_sdk_agent({ model, prompt }: Job) {
    const tools = { look_up: tool({ inputSchema: ORDER, execute }) };
    return { generateText, model: openai(model), tools, prompt, stopWhen: stepCountIs(2) };
  },
  mastra_agent({ model, prompt }: Job) {
    const tools = { look_up: createTool({ ...LOOK_UP, id: LOOK_UP.name, inputSchema: ORDER, execute }) };
    return {
      agent: new MastraAgent({ ...NAMED, id: NAMED.name, model: openai.chat(model), tools }),
      prompt,
      maxSteps: 2,
    };
  },
  claude_agent_agent({ prompt }: Job) {
    const schema = { type: "object", properties: { shipped: { type: "boolean" } } };
    return { query, prompt, schema, options: { maxTurns: 2 }, finish: (messages) => Array.fromAsync(messages) };
  },
};
