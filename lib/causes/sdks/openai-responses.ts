import { code, entry, invoke, objectCode } from "../code";
import { OPENAI_CHAT } from "./openai-chat";
import type { Sdk, SdkPair } from "./sdk";

const typescript: Sdk = {
  ...OPENAI_CHAT.typescript,
  limitName: "max_output_tokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    `await client.responses.create(${objectCode(
      entry("model", model),
      `input: ${messages}`,
      tools && "tools",
      limit && `max_output_tokens: ${limit}`,
      lowReasoning && 'reasoning: { effort: "low" }',
    )})`,
  countTokens: "const { input_tokens: size } = await client.responses.inputTokens.count({ model, input: messages });",
  stream: code`
    const stream = await client.responses.create({ model, input: messages, stream: true });
    let finish: string | undefined;
    for await (const event of stream) {
      if (event.type === "response.output_text.delta") show(event.delta);
      if (["response.completed", "response.incomplete", "response.failed"].includes(event.type)) {
        finish = event.type;
      }
    }`,
  cancellable: "const reply = await client.responses.create({ model, input: messages }, { signal: request.signal });",
  reply: {
    finish: "reply.incomplete_details?.reason ?? reply.status",
    cutOff: 'reply.incomplete_details?.reason === "max_output_tokens"',
    declined: code`
      reply.incomplete_details?.reason === "content_filter" ||
        reply.output.some((item) => item.type === "message" && item.content.some((p) => p.type === "refusal"))`,
    text: "reply.output_text",
    keep: "messages.push(...(reply.output as OpenAI.Responses.ResponseInputItem[]));",
  },
  tools: {
    calls: 'reply.output.filter((item) => item.type === "function_call")',
    name: "call.name",
    input: "JSON.parse(call.arguments)",
    result: '{ type: "function_call_output" as const, call_id: call.call_id, output }',
    failure: '{ type: "function_call_output" as const, call_id: call.call_id, output: problem }',
    send: "messages.push(...results);",
  },
};

const python: Sdk = {
  ...OPENAI_CHAT.python,
  limitName: "max_output_tokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    invoke(
      "client.responses.create",
      `model=${model}`,
      `input=${messages}`,
      tools && "tools=tools",
      limit && `max_output_tokens=${limit}`,
      lowReasoning && 'reasoning={"effort": "low"}',
    ),
  countTokens: "size = client.responses.input_tokens.count(model=model, input=messages).input_tokens",
  stream: code`
    finish = None
    for event in client.responses.create(model=model, input=messages, stream=True):
        if event.type == "response.output_text.delta":
            show(event.delta)
        if event.type in ("response.completed", "response.incomplete", "response.failed"):
            finish = event.type`,
  cancellable: code`
    # Leaving the block closes the connection.
    with client.responses.create(model=model, input=messages, stream=True) as stream:
        for event in stream:
            if user_left():
                break
            show(event)`,
  reply: {
    finish: "reply.incomplete_details.reason if reply.incomplete_details else reply.status",
    cutOff: 'reply.incomplete_details and reply.incomplete_details.reason == "max_output_tokens"',
    declined: code`
      (reply.incomplete_details and reply.incomplete_details.reason == "content_filter") or any(
          part.type == "refusal" for item in reply.output if item.type == "message" for part in item.content
      )`,
    text: "reply.output_text",
    keep: "messages.extend(reply.output)",
  },
  tools: {
    calls: '[item for item in reply.output if item.type == "function_call"]',
    name: "call.name",
    input: "json.loads(call.arguments)",
    result: '{"type": "function_call_output", "call_id": call.call_id, "output": output}',
    failure: '{"type": "function_call_output", "call_id": call.call_id, "output": problem}',
    send: "messages.extend(results)",
  },
};

export const OPENAI_RESPONSES: SdkPair = { typescript, python };
