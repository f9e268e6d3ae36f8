import type { BaseApi } from "../apis";
import { code, objectCode } from "../code";
import { CLAUDE_FIELDS } from "./bedrock";
import { ESTIMATE_TOKENS } from "./estimate";
import { BLOCK_WORDS } from "./gemini";
import { fromPackage } from "./imports";
import { type Ask, type Sdk, THINKING_BUDGET } from "./sdk";

/** What differs between LangChain's chat models, which pass on each provider's own words. */
interface ChatModel {
  from: string;
  name: string;
  limitName: string;
  lowReasoning: Record<NonNullable<Ask["lowReasoning"]>, string>;
  /** Of a `chunk`. */
  streamFinish: string;
  reply: Pick<Sdk["reply"], "finish" | "cutOff" | "declined">;
}

const META = "reply.response_metadata";

const OPENAI = {
  from: "@langchain/openai",
  name: "ChatOpenAI",
  limitName: "maxTokens",
  lowReasoning: { effort: 'reasoning: { effort: "low" }', budget: 'reasoning: { effort: "low" }' },
};

const CHAT_MODELS: Record<BaseApi, ChatModel> = {
  openai: {
    ...OPENAI,
    streamFinish: "chunk.response_metadata.finish_reason",
    reply: {
      finish: `${META}.finish_reason`,
      cutOff: `${META}.finish_reason === "length"`,
      declined: `${META}.finish_reason === "content_filter" || Boolean(reply.additional_kwargs.refusal)`,
    },
  },
  openai_responses: {
    ...OPENAI,
    streamFinish: "chunk.response_metadata.status",
    reply: {
      finish: `${META}.incomplete_details?.reason ?? ${META}.status`,
      cutOff: `${META}.incomplete_details?.reason === "max_output_tokens"`,
      declined: code`
        ${META}.incomplete_details?.reason === "content_filter" ||
          Boolean(reply.additional_kwargs.refusal)`,
    },
  },
  anthropic: {
    from: "@langchain/anthropic",
    name: "ChatAnthropic",
    limitName: "maxTokens",
    lowReasoning: {
      effort: 'outputConfig: { effort: "low" }',
      budget: `thinking: { type: "enabled", budget_tokens: ${THINKING_BUDGET} }`,
    },
    streamFinish: "chunk.additional_kwargs.stop_reason",
    reply: {
      finish: "reply.additional_kwargs.stop_reason",
      cutOff: '["max_tokens", "model_context_window_exceeded"].includes(String(reply.additional_kwargs.stop_reason))',
      declined: 'reply.additional_kwargs.stop_reason === "refusal"',
    },
  },
  gemini: {
    from: "@langchain/google-genai",
    name: "ChatGoogleGenerativeAI",
    limitName: "maxOutputTokens",
    lowReasoning: {
      effort: 'thinkingConfig: { thinkingLevel: "LOW" }',
      budget: `thinkingConfig: { thinkingBudget: ${THINKING_BUDGET} }`,
    },
    streamFinish: "chunk.response_metadata.finishReason",
    reply: {
      finish: `${META}.finishReason`,
      cutOff: `${META}.finishReason === "MAX_TOKENS"`,
      declined: `[${BLOCK_WORDS}].includes(\n    String(${META}.finishReason),\n  )`,
    },
  },
  bedrock: {
    from: "@langchain/aws",
    name: "ChatBedrockConverse",
    limitName: "maxTokens",
    lowReasoning: {
      effort: `additionalModelRequestFields: ${CLAUDE_FIELDS.typescript.effort}`,
      budget: `additionalModelRequestFields: ${CLAUDE_FIELDS.typescript.budget}`,
    },
    streamFinish: "chunk.response_metadata.messageStop",
    reply: {
      finish: `${META}.stopReason`,
      cutOff: `["max_tokens", "model_context_window_exceeded"].includes(String(${META}.stopReason))`,
      declined: `["guardrail_intervened", "content_filtered"].includes(String(${META}.stopReason))`,
    },
  },
};

/** `model` is a chat model, and `settings` what it was made with: LangChain.js takes a limit only there. */
export function langChainTypescript(api: BaseApi): Sdk {
  const chat = CHAT_MODELS[api];
  const modelWith = (...fields: (string | false | undefined)[]): string =>
    `new ${chat.name}(${objectCode("...settings", ...fields)})`;
  const ask = (
    { model = "model", messages = "messages", limit, tools, lowReasoning }: Ask = {},
    more?: string,
  ): string => {
    const reasoning = lowReasoning && chat.lowReasoning[lowReasoning];
    const own = limit ? modelWith(`${chat.limitName}: ${limit}`, reasoning, more) : model;
    return `await ${own}${tools ? ".bindTools(tools)" : ""}.invoke(${messages})`;
  };
  const askLong = (options: Ask): string => code`
    // With a limit this high, the client throws unless the call streams.
    const reply = ${ask(options, "streaming: true")};`;
  // Google's model hands the signal to its client only when it streams.
  const heedsSignal = api === "gemini" && "// Otherwise this model cannot be stopped during a call.\nstreaming: true";
  return {
    imports: [
      fromPackage("@langchain/core/messages", "HumanMessage", "ToolMessage"),
      fromPackage(chat.from, chat.name),
    ],
    limitName: chat.limitName,
    ask,
    askLong: api === "anthropic" ? askLong : undefined,
    connect({ retries, timeoutSeconds }): string {
      const attempts = api === "bedrock" ? `clientOptions: { maxAttempts: ${retries + 1} }` : `maxRetries: ${retries}`;
      return code`
        const model = ${modelWith(attempts, timeoutSeconds !== undefined && heedsSignal)};
        const reply = await model.invoke(messages${timeoutSeconds ? `, { timeout: ${timeoutSeconds}_000 }` : ""});`;
    },
    userMessage: (text) => `new HumanMessage(${text})`,
    countTokens: ESTIMATE_TOKENS.typescript,
    stream: code`
      let finish: unknown;
      for await (const chunk of await model.stream(messages)) {
        show(chunk.text);
        finish = ${chat.streamFinish} ?? finish;
      }`,
    cancellable: `const reply = await ${heedsSignal ? modelWith(heedsSignal) : "model"}.invoke(messages, { signal: request.signal });`,
    reply: { ...chat.reply, text: "reply.text", keep: "messages.push(reply);" },
    tools: {
      calls: "reply.tool_calls ?? []",
      name: "call.name",
      input: "call.args",
      result: 'new ToolMessage({ tool_call_id: call.id ?? "", content: output })',
      failure: 'new ToolMessage({ tool_call_id: call.id ?? "", content: problem, status: "error" })',
      send: "messages.push(...results);",
    },
    // The errors are those of the provider's client, which the application need not have installed.
    error: {
      type: "Error",
      status: api === "bedrock" ? 'Reflect.get(error, "$metadata")?.httpStatusCode' : 'Reflect.get(error, "status")',
      details: "error.name",
      outOfCredit: code`
        /insufficient_?quota|credit|spend_limit|usage.limit|per ?day/i.test(
          error.message + JSON.stringify(error),
        )`,
    },
  };
}
