import type { BaseApi } from "../apis";
import { code, entry, objectCode } from "../code";
import { ESTIMATE_TOKENS } from "./estimate";
import { fromPackage } from "./imports";
import { type Ask, type Sdk, THINKING_BUDGET } from "./sdk";

function reasoningOptions(api: BaseApi, how: Ask["lowReasoning"]): string {
  const budget = `{ type: "enabled", budgetTokens: ${THINKING_BUDGET} }`;
  const byBudget = how === "budget";
  if (api === "anthropic") return `anthropic: { ${byBudget ? `thinking: ${budget}` : 'effort: "low"'} }`;
  if (api === "bedrock") {
    return `bedrock: { reasoningConfig: ${byBudget ? budget : '{ type: "adaptive", maxReasoningEffort: "low" }'} }`;
  }
  if (api !== "gemini") return 'openai: { reasoningEffort: "low" }';
  return `google: { thinkingConfig: { ${byBudget ? `thinkingBudget: ${THINKING_BUDGET}` : 'thinkingLevel: "low"'} } }`;
}

function result(type: string, value: string): string {
  return objectCode(
    'type: "tool-result" as const',
    "toolCallId: call.toolCallId",
    "toolName: call.toolName",
    `output: { type: "${type}" as const, value: ${value} }`,
  );
}

/** `model` is a provider's model, such as `openai("gpt-4o")`. It has no Python. */
export function aiSdk(api: BaseApi): Sdk {
  return {
    imports: [fromPackage("ai", "APICallError", "generateText", "RetryError", "streamText")],
    limitName: "maxOutputTokens",
    ask({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}): string {
      // For Claude it sends the sum of the limit and the budget, which must stay within the maximum too.
      const addsBudget = lowReasoning === "budget" && (api === "anthropic" || api === "bedrock");
      const own = addsBudget && typeof limit === "number" ? limit - THINKING_BUDGET : limit;
      return `await generateText(${objectCode(
        entry("model", model),
        entry("messages", messages),
        tools && "// With no execute functions, so that this code decides what runs.\ntools",
        own && `maxOutputTokens: ${own}`,
        lowReasoning && `providerOptions: ${objectCode(reasoningOptions(api, lowReasoning))}`,
      )})`;
    },
    connect: ({ retries, timeoutSeconds }) =>
      `const reply = await generateText(${objectCode(
        "model",
        "messages",
        `maxRetries: ${retries}`,
        timeoutSeconds && `timeout: ${timeoutSeconds}_000`,
      )});`,
    userMessage: (text) => `{ role: "user", content: ${text} }`,
    countTokens: ESTIMATE_TOKENS.typescript,
    stream: code`
      const stream = streamText({ model, messages });
      for await (const text of stream.textStream) show(text);
      const reason = await stream.finishReason;
      const finish = ["stop", "length", "content-filter", "tool-calls"].includes(reason);`,
    cancellable: "const reply = await generateText({ model, messages, abortSignal: request.signal });",
    reply: {
      finish: "reply.rawFinishReason ?? reply.finishReason",
      cutOff: 'reply.finishReason === "length"',
      declined: 'reply.finishReason === "content-filter"',
      text: "reply.text",
      keep: 'messages.push(...reply.response.messages.filter(({ role }) => role === "assistant"));',
    },
    tools: {
      calls: "reply.toolCalls",
      name: "call.toolName",
      input: "call.input",
      result: result("text", "output"),
      failure: result("error-text", "problem"),
      send: 'messages.push({ role: "tool", content: results });',
    },
    error: {
      type: "APICallError",
      // A provider's package often has its own copy of the class, which `instanceof` would not know.
      test: "APICallError.isInstance(error)",
      unwrap: "RetryError.isInstance(thrown) ? thrown.lastError : thrown",
      status: "error.statusCode",
      details: "error.isRetryable",
      outOfCredit: code`
        error.statusCode === 402 ||
          /insufficient_quota|credit|spend_limit|usage.limit|per ?day/i.test(error.responseBody ?? "")`,
    },
  };
}
