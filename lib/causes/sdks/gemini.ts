import { code, entry, invoke, objectCode } from "../code";
import { fromModule, fromPackage } from "./imports";
import { type Sdk, type SdkPair, THINKING_BUDGET } from "./sdk";

export const BLOCK_WORDS = '"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII", "LANGUAGE"';

const typescript: Sdk = {
  imports: [fromPackage("@google/genai", "ApiError", "GoogleGenAI", "ThinkingLevel")],
  limitName: "maxOutputTokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    `await client.models.generateContent(${objectCode(
      entry("model", model),
      `contents: ${messages}`,
      (tools || limit) &&
        `config: ${objectCode(
          tools && "tools",
          limit && `maxOutputTokens: ${limit}`,
          lowReasoning === "budget" && `thinkingConfig: { thinkingBudget: ${THINKING_BUDGET} }`,
          lowReasoning === "effort" && "thinkingConfig: { thinkingLevel: ThinkingLevel.LOW }",
        )}`,
    )})`,
  connect: ({ retries, timeoutSeconds }) => code`
    const client = new GoogleGenAI({
      httpOptions: ${objectCode(`retryOptions: { attempts: ${retries + 1} }`, timeoutSeconds && `timeout: ${timeoutSeconds}_000`)},
    });`,
  userMessage: (text) => `{ role: "user", parts: [{ text: ${text} }] }`,
  countTokens: "const { totalTokens: size = 0 } = await client.models.countTokens({ model, contents: messages });",
  listModels: "for await (const { name } of await client.models.list()) console.log(name);",
  stream: code`
    const stream = await client.models.generateContentStream({ model, contents: messages });
    let finish: string | undefined;
    for await (const chunk of stream) {
      show(chunk.text ?? "");
      finish = chunk.candidates?.[0]?.finishReason ?? chunk.promptFeedback?.blockReason ?? finish;
    }`,
  cancellable: code`
    const reply = await client.models.generateContent({
      model,
      contents: messages,
      config: { abortSignal: request.signal },
    });`,
  reply: {
    finish: "reply.promptFeedback?.blockReason ?? reply.candidates?.[0]?.finishReason",
    cutOff: 'reply.candidates?.[0]?.finishReason === "MAX_TOKENS"',
    declined: code`
      Boolean(reply.promptFeedback?.blockReason) ||
        [${BLOCK_WORDS}].includes(
          reply.candidates?.[0]?.finishReason ?? "",
        )`,
    text: 'reply.text ?? ""',
    keep: code`
      // The whole turn, unedited: its parts carry the thought signatures.
      messages.push({ role: "model", parts: reply.candidates?.[0]?.content?.parts });`,
  },
  tools: {
    calls: "reply.functionCalls ?? []",
    name: "call.name",
    input: "call.args",
    result: "{ functionResponse: { id: call.id, name: call.name, response: { output } } }",
    failure: "{ functionResponse: { id: call.id, name: call.name, response: { error: problem } } }",
    send: 'messages.push({ role: "user", parts: results });',
  },
  error: {
    type: "ApiError",
    status: "error.status",
    details: "error.name",
    outOfCredit: "error.status === 402 || /PerDay|credits are depleted/.test(error.message)",
  },
};

const python: Sdk = {
  imports: [fromModule("google", "genai"), fromModule("google.genai", "errors")],
  limitName: "max_output_tokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) => {
    const config = [
      tools && '"tools": tools',
      limit && `"max_output_tokens": ${limit}`,
      lowReasoning === "budget" && `"thinking_config": {"thinking_budget": ${THINKING_BUDGET}}`,
      lowReasoning === "effort" && '"thinking_config": {"thinking_level": "low"}',
    ].filter(Boolean);
    const configArgument = config.length > 0 && `config={${config.join(", ")}}`;
    return invoke("client.models.generate_content", `model=${model}`, `contents=${messages}`, configArgument);
  },
  connect: ({ retries, timeoutSeconds }) => code`
    client = genai.Client(
        http_options={"retry_options": {"attempts": ${retries + 1}}${timeoutSeconds ? `, "timeout": ${timeoutSeconds}_000` : ""}},
    )`,
  userMessage: (text) => `{"role": "user", "parts": [{"text": ${text}}]}`,
  countTokens: "size = client.models.count_tokens(model=model, contents=messages).total_tokens or 0",
  listModels: "print([entry.name for entry in client.models.list()])",
  stream: code`
    finish: str | None = None
    for chunk in client.models.generate_content_stream(model=model, contents=messages):
        show(chunk.text or "")
        if chunk.candidates:
            finish = chunk.candidates[0].finish_reason or finish
        elif chunk.prompt_feedback:
            finish = chunk.prompt_feedback.block_reason or finish`,
  cancellable: code`
    for chunk in client.models.generate_content_stream(model=model, contents=messages):
        if user_left():
            break
        show(chunk.text or "")`,
  reply: {
    finish: "reply.candidates[0].finish_reason if reply.candidates else reply.prompt_feedback",
    cutOff: 'reply.candidates and reply.candidates[0].finish_reason == "MAX_TOKENS"',
    declined: code`
      not reply.candidates or reply.candidates[0].finish_reason in (
          ${BLOCK_WORDS}
      )`,
    text: 'reply.text or ""',
    keep: code`
      # The whole turn, unedited: its parts carry the thought signatures.
      messages.append({"role": "model", "parts": reply.parts})`,
  },
  tools: {
    calls: "reply.function_calls or []",
    name: "call.name",
    input: "call.args",
    result: '{"function_response": {"id": call.id, "name": call.name, "response": {"output": output}}}',
    failure: '{"function_response": {"id": call.id, "name": call.name, "response": {"error": problem}}}',
    send: 'messages.append({"role": "user", "parts": results})',
  },
  error: {
    type: "errors.APIError",
    status: "error.code",
    details: "error.status",
    outOfCredit: 'error.code == 402 or "PerDay" in str(error) or "credits are depleted" in str(error)',
  },
};

export const GEMINI: SdkPair = { typescript, python };
