// Bedrock's side of the conversation. Only tests need it, since the drill does not stand in for Bedrock.
import { anthropic } from "../../server/drill/provider/wire/anthropic";
import {
  argumentsOf,
  type Content,
  type Ending,
  type Events,
  hasText,
  hasToolCall,
  outputTokens,
  type Wire,
} from "../../server/drill/provider/wire/wire";
import { eventStreamMessage } from "./event-stream";

/** The body has only a message. A header names the error. */
const rejection = (status: number, type: string, message: string): [number, object, object] => [
  status,
  { message },
  { "x-amzn-errortype": `${type}:http://internal.amazon.com/coral/com.amazon.bedrock/` },
];

const shared = {
  rejections: {
    rate_limit: rejection(429, "ThrottlingException", "Too many tokens, please wait before trying again."),
    quota: rejection(429, "ThrottlingException", "Too many tokens per day, please wait before trying again."),
    context_length: rejection(400, "ValidationException", "Input is too long for requested model."),
    overload: rejection(503, "ServiceUnavailableException", "Bedrock is unable to process your request."),
  },
  errorEvent: { internalServerException: { message: "The system encountered an unexpected error during processing." } },
  framing: { contentType: "application/vnd.amazon.eventstream", frame: eventStreamMessage },
} satisfies Partial<Wire>;

const words: Wire["words"] = {
  stop: "end_turn",
  tool_call: "tool_use",
  cut_off: "max_tokens",
  cut_off_in_tool_call: "max_tokens",
  reasoning_used_budget: "max_tokens",
  output_block: "guardrail_intervened",
  empty: "end_turn",
};

/** A block as it is whole, its delta in a stream, and its start, which only a tool call has. */
function blockOf(
  ending: Ending,
  id: string,
  said: Content,
): [whole: object, delta: object, start?: object] | undefined {
  // A guardrail answers with a stock message.
  const text = ending === "output_block" ? said.refusal : said.text;
  if (hasText(ending) || ending === "output_block") return [{ text }, { text }];
  if (ending === "reasoning_used_budget")
    return [{ reasoningContent: { reasoningText: { text } } }, { reasoningContent: { text } }];
  if (!hasToolCall(ending)) return undefined;
  const toolUse = { toolUseId: `tooluse_${id.replaceAll(".", "_")}`, name: said.tool };
  return [
    { toolUse: { ...toolUse, input: ending === "tool_call" ? said.arguments : {} } },
    { toolUse: { input: argumentsOf(ending, said) } },
    { toolUse },
  ];
}

function metadata(ending: Ending, said: Content): object {
  const tokens = outputTokens(ending, said);
  return { usage: { inputTokens: 20, outputTokens: tokens, totalTokens: 20 + tokens }, metrics: { latencyMs: 1 } };
}

const bedrockConverse: Wire = {
  ...shared,
  path: /\/model\/.+\/converse/,
  words,
  reply: (ending, id, said) => ({
    output: { message: { role: "assistant", content: blockOf(ending, id, said)?.slice(0, 1) ?? [] } },
    stopReason: words[ending],
    ...metadata(ending, said),
  }),
  events(ending, id, said): Events {
    const [, delta, start] = blockOf(ending, id, said) ?? [];
    return {
      body: [
        { messageStart: { role: "assistant" } },
        ...(start ? [{ contentBlockStart: { contentBlockIndex: 0, start } }] : []),
        ...(delta ? [{ contentBlockDelta: { contentBlockIndex: 0, delta } }] : []),
      ],
      finish: [
        ...(delta ? [{ contentBlockStop: { contentBlockIndex: 0 } }] : []),
        { messageStop: { stopReason: words[ending] } },
        { metadata: metadata(ending, said) },
      ],
    };
  },
};

const INTERVENED = { "amazon-bedrock-guardrailAction": "INTERVENED" };

/** Under a guardrail's stock message, Claude's reply looks like an answer. */
const asClaude = (ending: Ending): Ending => (ending === "output_block" ? "stop" : ending);

const chunk = (event: object | string): object => ({
  chunk: { bytes: Buffer.from(JSON.stringify(event)).toString("base64") },
});

/** InvokeModel with Claude, whose own format Bedrock passes on. */
const bedrockInvoke: Wire = {
  ...shared,
  path: /\/model\/.+\/invoke/,
  words: { ...anthropic.words, output_block: "INTERVENED" },
  reply: (ending, id, said) => ({
    ...anthropic.reply(asClaude(ending), id, said),
    ...(ending === "output_block" && INTERVENED),
  }),
  events(ending, id, said): Events {
    const { body, finish } = anthropic.events(asClaude(ending), id, said);
    const last = {
      type: "message_stop",
      "amazon-bedrock-invocationMetrics": { inputTokenCount: 15, outputTokenCount: outputTokens(ending, said) },
      ...(ending === "output_block" && INTERVENED),
    };
    return { body: body.map(chunk), finish: [...finish.slice(0, -1), last].map(chunk) };
  },
};

export const BEDROCK_WIRES = { bedrockConverse, bedrockInvoke };
