import { code, entry, invoke, objectCode } from "../code";
import type { Sdk, SdkPair } from "./sdk";

/** This API has no default: every request names a limit. */
const LIMIT = 4096;

const typescript: Sdk = {
  ask: ({ model = "model", messages = "messages", limit = LIMIT, tools, lowReasoning } = {}) =>
    `await client.messages.create(${objectCode(
      entry("model", model),
      entry("messages", messages),
      tools && "tools",
      `max_tokens: ${limit}`,
      lowReasoning && 'output_config: { effort: "low" }',
    )})`,
  connect: ({ retries, timeoutSeconds }) => code`
    import Anthropic from "@anthropic-ai/sdk";

    const client = new Anthropic(${objectCode(`maxRetries: ${retries}`, timeoutSeconds && `timeout: ${timeoutSeconds}_000`)});`,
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
    imports: 'import Anthropic from "@anthropic-ai/sdk";',
    type: "Anthropic.APIError",
    status: "error.status",
    details: "error.type, error.requestID",
    outOfCredit: "error.status === 402 || /credit balance|usage limits|spend_limit/.test(error.message)",
  },
};

const python: Sdk = {
  ask: ({ model = "model", messages = "messages", limit = LIMIT, tools, lowReasoning } = {}) =>
    invoke(
      "client.messages.create",
      `model=${model}`,
      `messages=${messages}`,
      tools && "tools=tools",
      `max_tokens=${limit}`,
      lowReasoning && 'output_config={"effort": "low"}',
    ),
  connect: ({ retries, timeoutSeconds }) => code`
    import anthropic

    client = ${invoke("anthropic.Anthropic", `max_retries=${retries}`, timeoutSeconds && `timeout=${timeoutSeconds}`)}`,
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
    imports: "import anthropic",
    type: "anthropic.APIStatusError",
    status: "error.status_code",
    details: "error.type, error.request_id",
    outOfCredit: code`
      error.status_code == 402 or any(
          words in error.message for words in ("credit balance", "usage limits", "spend_limit")
      )`,
  },
};

export const ANTHROPIC: SdkPair = { typescript, python };
