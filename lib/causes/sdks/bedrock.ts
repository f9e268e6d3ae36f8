import { code, entry, invoke, objectCode } from "../code";
import { fromModule, fromPackage, pythonModule } from "./imports";
import { type Sdk, type SdkPair, THINKING_BUDGET } from "./sdk";

/** What makes Claude think less. Bedrock passes these fields on to the model. */
export const CLAUDE_FIELDS = {
  typescript: {
    budget: objectCode(`thinking: { type: "enabled", budget_tokens: ${THINKING_BUDGET} }`),
    effort: objectCode('thinking: { type: "adaptive" }', 'output_config: { effort: "low" }'),
  },
  python: {
    budget: `{"thinking": {"type": "enabled", "budget_tokens": ${THINKING_BUDGET}}}`,
    effort: code`
      {
          "thinking": {"type": "adaptive"},
          "output_config": {"effort": "low"},
      }`,
  },
};

const typescript: Sdk = {
  imports: [
    fromPackage("@aws-sdk/client-bedrock", "Bedrock"),
    fromPackage("@aws-sdk/client-bedrock-runtime", "BedrockRuntime", "BedrockRuntimeServiceException"),
  ],
  limitName: "maxTokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    `await client.converse(${objectCode(
      `modelId: ${model}`,
      entry("messages", messages),
      tools && "toolConfig: { tools }",
      limit && `inferenceConfig: { maxTokens: ${limit} }`,
      lowReasoning && `additionalModelRequestFields: ${CLAUDE_FIELDS.typescript[lowReasoning]}`,
    )})`,
  connect: ({ retries, timeoutSeconds }) => code`
    const client = new BedrockRuntime(${objectCode(
      `maxAttempts: ${retries + 1}`,
      'retryMode: "adaptive"',
      timeoutSeconds && `requestHandler: { requestTimeout: ${timeoutSeconds}_000, throwOnRequestTimeout: true }`,
    )});`,
  userMessage: (text) => `{ role: "user", content: [{ text: ${text} }] }`,
  countTokens: code`
    const { inputTokens: size = 0 } = await client.countTokens({
      modelId: model,
      input: { converse: { messages } },
    });`,
  listModels: code`
    const { inferenceProfileSummaries = [] } = await new Bedrock().listInferenceProfiles();
    for (const { inferenceProfileId } of inferenceProfileSummaries) console.log(inferenceProfileId);`,
  stream: code`
    const { stream } = await client.converseStream({ modelId: model, messages });
    let finish: string | undefined;
    for await (const event of stream ?? []) {
      show(event.contentBlockDelta?.delta?.text ?? "");
      finish = event.messageStop?.stopReason ?? finish;
    }`,
  cancellable: "const reply = await client.converse({ modelId: model, messages }, { abortSignal: request.signal });",
  reply: {
    finish: "reply.stopReason",
    cutOff: 'reply.stopReason === "max_tokens" || reply.stopReason === "model_context_window_exceeded"',
    declined: 'reply.stopReason === "guardrail_intervened" || reply.stopReason === "content_filtered"',
    text: '(reply.output?.message?.content ?? []).map((block) => block.text ?? "").join("")',
    keep: 'messages.push({ role: "assistant", content: reply.output?.message?.content });',
  },
  tools: {
    calls: "(reply.output?.message?.content ?? []).flatMap((block) => block.toolUse ?? [])",
    name: "call.name",
    input: "call.input",
    result: "{ toolResult: { toolUseId: call.toolUseId, content: [{ text: output }] } }",
    failure: '{ toolResult: { toolUseId: call.toolUseId, content: [{ text: problem }], status: "error" as const } }',
    send: 'messages.push({ role: "user", content: results });',
  },
  error: {
    type: "BedrockRuntimeServiceException",
    status: "error.$metadata.httpStatusCode",
    details: "error.name, error.$metadata.requestId",
    outOfCredit: 'error.name === "ServiceQuotaExceededException" || error.message.includes("per day")',
  },
};

const python: Sdk = {
  imports: [
    pythonModule("boto3"),
    fromModule("botocore.config", "Config"),
    fromModule("botocore.exceptions", "ClientError"),
  ],
  limitName: "maxTokens",
  ask: ({ model = "model", messages = "messages", limit, tools, lowReasoning } = {}) =>
    invoke(
      "client.converse",
      `modelId=${model}`,
      `messages=${messages}`,
      tools && 'toolConfig={"tools": tools}',
      limit && `inferenceConfig={"maxTokens": ${limit}}`,
      lowReasoning && `additionalModelRequestFields=${CLAUDE_FIELDS.python[lowReasoning]}`,
    ),
  connect: ({ retries, timeoutSeconds }) => code`
    config = ${invoke(
      "Config",
      `retries={"total_max_attempts": ${retries + 1}, "mode": "adaptive"}`,
      timeoutSeconds && `read_timeout=${timeoutSeconds}`,
    )}
    client = boto3.client("bedrock-runtime", config=config)`,
  userMessage: (text) => `{"role": "user", "content": [{"text": ${text}}]}`,
  countTokens: 'size = client.count_tokens(modelId=model, input={"converse": {"messages": messages}})["inputTokens"]',
  listModels: code`
    profiles = boto3.client("bedrock").list_inference_profiles()["inferenceProfileSummaries"]
    print([profile["inferenceProfileId"] for profile in profiles])`,
  stream: code`
    finish = None
    for event in client.converse_stream(modelId=model, messages=messages)["stream"]:
        if "contentBlockDelta" in event:
            show(event["contentBlockDelta"]["delta"].get("text", ""))
        if "messageStop" in event:
            finish = event["messageStop"]["stopReason"]`,
  cancellable: code`
    stream = client.converse_stream(modelId=model, messages=messages)["stream"]
    for event in stream:
        if user_left():
            stream.close()
            break
        show(event)`,
  reply: {
    finish: 'reply["stopReason"]',
    cutOff: 'reply["stopReason"] in ("max_tokens", "model_context_window_exceeded")',
    declined: 'reply["stopReason"] in ("guardrail_intervened", "content_filtered")',
    text: '"".join(block.get("text", "") for block in reply["output"]["message"]["content"])',
    keep: 'messages.append(reply["output"]["message"])',
  },
  tools: {
    calls: '[b["toolUse"] for b in reply["output"]["message"]["content"] if "toolUse" in b]',
    name: 'call["name"]',
    input: 'call["input"]',
    result: '{"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": output}]}}',
    failure: '{"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": problem}], "status": "error"}}',
    send: 'messages.append({"role": "user", "content": results})',
  },
  error: {
    type: "ClientError",
    status: 'error.response["ResponseMetadata"]["HTTPStatusCode"]',
    details: 'error.response["Error"]["Code"], error.response["ResponseMetadata"].get("RequestId")',
    outOfCredit: 'error.response["Error"]["Code"] == "ServiceQuotaExceededException" or "per day" in str(error)',
  },
};

export const BEDROCK: SdkPair = { typescript, python };
