import type { Language } from "../apis";
import { code, entry, invoke, objectCode } from "../code";
import { ESTIMATE_TOKENS } from "./estimate";
import { fromPackage, importOf, pythonModule } from "./imports";
import { type Ask, type Sdk, type SdkPair, THINKING_BUDGET } from "./sdk";

/** This API has no default: every request names a limit. */
const LIMIT = 4096;

function request({ model = "model", messages = "messages", limit = LIMIT, tools, lowReasoning }: Ask = {}): string {
  return objectCode(
    entry("model", model),
    entry("messages", messages),
    tools && "tools",
    `max_tokens: ${limit}`,
    lowReasoning === "effort" && 'output_config: { effort: "low" }',
    lowReasoning === "budget" && `thinking: { type: "enabled", budget_tokens: ${THINKING_BUDGET} }`,
  );
}

function pythonCall(method: string, ask: Ask = {}): string {
  const { model = "model", messages = "messages", limit = LIMIT, tools, lowReasoning } = ask;
  return invoke(
    `client.messages.${method}`,
    `model=${model}`,
    `messages=${messages}`,
    tools && "tools=tools",
    `max_tokens=${limit}`,
    lowReasoning === "effort" && 'output_config={"effort": "low"}',
    lowReasoning === "budget" && `thinking={"type": "enabled", "budget_tokens": ${THINKING_BUDGET}}`,
  );
}

const typescript: Omit<Sdk, "connect"> = {
  imports: [
    fromPackage("@anthropic-ai/bedrock-sdk", "AnthropicBedrock"),
    importOf("Anthropic", 'import Anthropic from "@anthropic-ai/sdk";'),
    fromPackage("@anthropic-ai/vertex-sdk", "AnthropicVertex"),
  ],
  limitName: "max_tokens",
  ask: (ask) => `await client.messages.create(${request(ask)})`,
  askLong: (ask) => code`
    // With a limit this high, the client throws unless the call streams.
    const reply = await client.messages.stream(${request(ask)}).finalMessage();`,
  userMessage: (text) => `{ role: "user", content: ${text} }`,
  countTokens: "const { input_tokens: size } = await client.messages.countTokens({ model, messages });",
  listModels: "for await (const { id } of client.models.list()) console.log(id);",
  stream: code`
    const stream = await client.messages.create({ model, messages, max_tokens: ${LIMIT}, stream: true });
    let finish: string | null = null;
    for await (const event of stream) {
      if (event.type === "content_block_delta" && event.delta.type === "text_delta") show(event.delta.text);
      if (event.type === "message_delta") finish = event.delta.stop_reason;
    }`,
  cancellable: code`
    const reply = await client.messages.create(
      { model, messages, max_tokens: ${LIMIT} },
      { signal: request.signal },
    );`,
  reply: {
    finish: "reply.stop_reason",
    cutOff: 'reply.stop_reason === "max_tokens" || reply.stop_reason === "model_context_window_exceeded"',
    declined: 'reply.stop_reason === "refusal"',
    text: 'reply.content.map((block) => (block.type === "text" ? block.text : "")).join("")',
    keep: 'messages.push({ role: "assistant", content: reply.content });',
  },
  tools: {
    calls: 'reply.content.filter((block) => block.type === "tool_use")',
    name: "call.name",
    input: "call.input",
    result: '{ type: "tool_result" as const, tool_use_id: call.id, content: output }',
    failure: '{ type: "tool_result" as const, tool_use_id: call.id, content: problem, is_error: true }',
    send: 'messages.push({ role: "user", content: results });',
  },
  error: {
    type: "Anthropic.APIError",
    status: "error.status",
    details: "error.type, error.requestID",
    outOfCredit: "error.status === 402 || /credit balance|usage limits|spend_limit|per day/.test(error.message)",
  },
};

const python: Omit<Sdk, "connect"> = {
  imports: [pythonModule("anthropic")],
  limitName: "max_tokens",
  ask: (ask) => pythonCall("create", ask),
  askLong: (ask) => code`
    # With a limit this high, the client raises unless the call streams.
    with ${pythonCall("stream", ask)} as stream:
        reply = stream.get_final_message()`,
  userMessage: (text) => `{"role": "user", "content": ${text}}`,
  countTokens: "size = client.messages.count_tokens(model=model, messages=messages).input_tokens",
  listModels: "print([entry.id for entry in client.models.list()])",
  stream: code`
    finish = None
    for event in client.messages.create(model=model, messages=messages, max_tokens=${LIMIT}, stream=True):
        if event.type == "content_block_delta" and event.delta.type == "text_delta":
            show(event.delta.text)
        if event.type == "message_delta":
            finish = event.delta.stop_reason`,
  cancellable: code`
    # Leaving the block closes the connection.
    with client.messages.stream(model=model, messages=messages, max_tokens=${LIMIT}) as stream:
        for text in stream.text_stream:
            if user_left():
                break
            show(text)`,
  reply: {
    finish: "reply.stop_reason",
    cutOff: 'reply.stop_reason in ("max_tokens", "model_context_window_exceeded")',
    declined: 'reply.stop_reason == "refusal"',
    text: '"".join(block.text for block in reply.content if block.type == "text")',
    keep: 'messages.append({"role": "assistant", "content": reply.content})',
  },
  tools: {
    calls: '[block for block in reply.content if block.type == "tool_use"]',
    name: "call.name",
    input: "call.input",
    result: '{"type": "tool_result", "tool_use_id": call.id, "content": output}',
    failure: '{"type": "tool_result", "tool_use_id": call.id, "content": problem, "is_error": True}',
    send: 'messages.append({"role": "user", "content": results})',
  },
  error: {
    type: "anthropic.APIStatusError",
    status: "error.status_code",
    details: "error.type, error.request_id",
    outOfCredit: code`
      error.status_code == 402 or any(
          words in error.message for words in ("credit balance", "usage limits", "spend_limit", "per day")
      )`,
  },
};

/** The clients for other hosts have the same methods, but for those that the host lacks. */
function client(name: string, lacking: ("listModels" | "countTokens")[] = []): SdkPair {
  const own = (language: Language): Partial<Sdk> => ({
    ...(lacking.includes("listModels") && { listModels: undefined }),
    ...(lacking.includes("countTokens") && { countTokens: ESTIMATE_TOKENS[language] }),
  });
  return {
    typescript: {
      ...typescript,
      ...own("typescript"),
      connect: ({ retries, timeoutSeconds }) =>
        `const client = new ${name}(${objectCode(`maxRetries: ${retries}`, timeoutSeconds && `timeout: ${timeoutSeconds}_000`)});`,
    },
    python: {
      ...python,
      ...own("python"),
      connect: ({ retries, timeoutSeconds }) =>
        `client = ${invoke(`anthropic.${name}`, `max_retries=${retries}`, timeoutSeconds && `timeout=${timeoutSeconds}`)}`,
    },
  };
}

export const ANTHROPIC = client("Anthropic");
export const ANTHROPIC_VERTEX = client("AnthropicVertex", ["listModels"]);
export const ANTHROPIC_BEDROCK = client("AnthropicBedrock", ["listModels", "countTokens"]);
