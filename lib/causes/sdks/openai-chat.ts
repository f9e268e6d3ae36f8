import { code, entry, invoke, objectCode } from "../code";
import { ESTIMATE_TOKENS } from "./estimate";
import { importOf, pythonModule } from "./imports";
import type { Sdk, SdkPair } from "./sdk";

const typescript: Sdk = {
  imports: [importOf("OpenAI", 'import OpenAI from "openai";')],
  limitName: "max_completion_tokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    `await client.chat.completions.create(${objectCode(
      entry("model", model),
      entry("messages", messages),
      tools && "tools",
      limit && `max_completion_tokens: ${limit}`,
      lowReasoning && 'reasoning_effort: "low"',
    )})`,
  connect: ({ retries, timeoutSeconds }) => code`
    const client = new OpenAI(${objectCode(`maxRetries: ${retries}`, timeoutSeconds && `timeout: ${timeoutSeconds}_000`)});`,
  userMessage: (text) => `{ role: "user", content: ${text} }`,
  countTokens: ESTIMATE_TOKENS.typescript,
  listModels: "for await (const { id } of client.models.list()) console.log(id);",
  stream: code`
    const stream = await client.chat.completions.create({ model, messages, stream: true });
    let finish: string | undefined;
    for await (const chunk of stream) {
      const choice = chunk.choices[0];
      show(choice?.delta.content ?? "");
      finish = choice?.finish_reason ?? finish;
    }`,
  cancellable: "const reply = await client.chat.completions.create({ model, messages }, { signal: request.signal });",
  reply: {
    finish: "reply.choices[0].finish_reason",
    cutOff: 'reply.choices[0].finish_reason === "length"',
    declined: code`
      reply.choices[0].finish_reason === "content_filter" ||
        Boolean(reply.choices[0].message.refusal)`,
    text: 'reply.choices[0].message.content ?? ""',
    keep: "messages.push(reply.choices[0].message);",
  },
  tools: {
    calls: '(reply.choices[0].message.tool_calls ?? []).filter((call) => call.type === "function")',
    name: "call.function.name",
    input: "JSON.parse(call.function.arguments)",
    result: '{ role: "tool" as const, tool_call_id: call.id, content: output }',
    failure: '{ role: "tool" as const, tool_call_id: call.id, content: problem }',
    send: "messages.push(...results);",
  },
  error: {
    type: "OpenAI.APIError",
    status: "error.status",
    details: "error.code, error.param, error.requestID",
    outOfCredit: '/quota|credit|billing|spend_limit|usage_limit/.test(error.code ?? "")',
  },
};

const python: Sdk = {
  imports: [pythonModule("openai")],
  limitName: "max_completion_tokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    invoke(
      "client.chat.completions.create",
      `model=${model}`,
      `messages=${messages}`,
      tools && "tools=tools",
      limit && `max_completion_tokens=${limit}`,
      lowReasoning && 'reasoning_effort="low"',
    ),
  connect: ({ retries, timeoutSeconds }) => code`
    client = ${invoke("openai.OpenAI", `max_retries=${retries}`, timeoutSeconds && `timeout=${timeoutSeconds}`)}`,
  userMessage: (text) => `{"role": "user", "content": ${text}}`,
  countTokens: ESTIMATE_TOKENS.python,
  listModels: "print([entry.id for entry in client.models.list()])",
  stream: code`
    finish = None
    for chunk in client.chat.completions.create(model=model, messages=messages, stream=True):
        for choice in chunk.choices:
            show(choice.delta.content or "")
            finish = choice.finish_reason or finish`,
  cancellable: code`
    # Leaving the block closes the connection.
    with client.chat.completions.create(model=model, messages=messages, stream=True) as stream:
        for chunk in stream:
            if user_left():
                break
            show(chunk)`,
  reply: {
    finish: "reply.choices[0].finish_reason",
    cutOff: 'reply.choices[0].finish_reason == "length"',
    declined: 'reply.choices[0].finish_reason == "content_filter" or bool(reply.choices[0].message.refusal)',
    text: 'reply.choices[0].message.content or ""',
    keep: "messages.append(reply.choices[0].message)",
  },
  tools: {
    calls: '[c for c in reply.choices[0].message.tool_calls or [] if c.type == "function"]',
    name: "call.function.name",
    input: "json.loads(call.function.arguments)",
    result: '{"role": "tool", "tool_call_id": call.id, "content": output}',
    failure: '{"role": "tool", "tool_call_id": call.id, "content": problem}',
    send: "messages.extend(results)",
  },
  error: {
    type: "openai.APIStatusError",
    status: "error.status_code",
    details: "error.code, error.param, error.request_id",
    outOfCredit: 'any(word in (error.code or "") for word in ("quota", "credit", "billing", "spend_", "usage_"))',
  },
};

export const OPENAI_CHAT: SdkPair = { typescript, python };
