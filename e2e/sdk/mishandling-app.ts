// Agents with the usual faults in their loops, beside the same agents without them.
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, wrapLanguageModel } from "ai";
import { lastwordMiddleware, recordGuardrailBlock, setup, traceAgent, traceTool, wrap } from "lastword-sdk";
import { type ScriptedTurn, script } from "@/testing/provider/stand-in";

const { PROVIDER_URL: baseURL, LASTWORD_URL, PROJECT } = process.env;
setup({ endpoint: LASTWORD_URL, project: PROJECT, service: "agents" });
const apiKey = "unused";
const anthropic = wrap(new Anthropic({ baseURL, apiKey }));
const google = wrap(new GoogleGenAI({ apiKey, httpOptions: { baseUrl: baseURL } }));

const claude = (content: string, model = "claude-test") =>
  anthropic.messages.create({ model, max_tokens: 64, messages: [{ role: "user", content }] });
const gemini = (contents: string, config = {}) =>
  google.models.generateContent({ model: "gemini-test", contents, config });
const lookUp = (id?: string) => traceTool({ name: "look_up", id }, () => "shipped");

function agent(name: string, turns: ScriptedTurn[], loop: (prompt: string) => Promise<unknown>) {
  return traceAgent({ name, session: "session-1", user: "user-1" }, () => loop(script(name, ...turns)));
}

await agent("tool_after_cutoff", ["cut_off_in_tool_call"], async (prompt) =>
  lookUp((await claude(prompt)).content[0].id),
);
await agent("tool_call_dropped", ["tool_call"], gemini);
await agent("pause_abandoned", ["pause"], claude);
await agent("declined_retried", ["refusal"], (prompt) => claude(prompt).then(() => claude(prompt)));

await agent("asks-again", ["cut_off_in_tool_call", "tool_call"], (prompt) =>
  gemini(prompt)
    .then(() => gemini(prompt, { maxOutputTokens: 512 }))
    .then(() => lookUp()),
);
await agent("forces-a-tool", ["tool_call"], (prompt) =>
  gemini(prompt, { toolConfig: { functionCallingConfig: { mode: "ANY" } } }),
);
await agent("resumes", ["pause", "stop"], (prompt) => claude(prompt).then(() => claude(prompt)));
await agent("rephrases", ["refusal", "stop"], (prompt) => claude(prompt).then(() => claude(`${prompt} Please.`)));
await agent("falls-back", ["refusal", "stop"], (prompt) => claude(prompt).then(() => claude(prompt, "claude-other")));
await agent("uses-the-ai-sdk", ["tool_call"], (prompt) => {
  const model = createGoogleGenerativeAI({ baseURL, apiKey })("gemini-test");
  const tools = { look_up: { inputSchema: jsonSchema({ type: "object" }), execute: () => "shipped" } };
  return generateText({ model: wrapLanguageModel({ model, middleware: lastwordMiddleware() }), prompt, tools });
});
await agent("guards", [], async () => recordGuardrailBlock("card_number"));
// No flush: the spans must go out as the process ends.
