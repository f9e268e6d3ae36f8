import { isObject } from "../../../lib/base/values";
import { isUnderWay, MEANINGS, meaningOf } from "../../../lib/outcome/finish-words";
import type { OutcomeFields } from "../../../lib/outcome/names";
import { classOf } from "./errors";
import { aiSdk } from "./formats/ai-sdk";
import { anthropic } from "./formats/anthropic";
import { bedrockConverse, bedrockInvoke, invokedBody, isBedrockStream } from "./formats/bedrock";
import type { Format } from "./formats/format";
import { gemini } from "./formats/gemini";
import { geminiInteractions } from "./formats/gemini-interactions";
import { ollamaChat } from "./formats/ollama";
import { openAiChat } from "./formats/openai-chat";
import { openAiResponses } from "./formats/openai-responses";
import { ModelReply, outcomeOf } from "./reply";
import { safely, warnOnce } from "./warn";

/**
 * - `run_tools`: run the tool calls and send their results back.
 * - `resume`: the turn is paused. Send the reply back as it is, with no new user message.
 * - `cut_off`: the reply is not whole. Its text is not an answer, and its tool calls must not run.
 * - `declined`: the model refused or the provider blocked. The same request will be declined again.
 * - `empty`: neither text nor a tool call came back.
 * - `failed`: the provider reported an error, or this is not a reply.
 * - `answer`: the text is the answer.
 */
export type Action = "run_tools" | "resume" | "cut_off" | "declined" | "empty" | "failed" | "answer";

export interface NextStep {
  action: Action;
  /** The same fields that the call's span states. */
  outcome: OutcomeFields;
}

/**
 * The AI SDK comes first: its result also has an `output`, which throws when it is read too early. Bedrock's are next,
 * since Converse has an `output` too, and Llama a `stop_reason`.
 */
const FORMATS: (Pick<Format, "recognizes" | "read"> & Partial<Format>)[] = [
  aiSdk,
  bedrockInvoke,
  bedrockConverse,
  openAiChat,
  ollamaChat,
  anthropic,
  gemini,
  geminiInteractions,
  openAiResponses,
];

function actionOf(outcome: OutcomeFields, reply: ModelReply, unfinishedToolCall: boolean): Action {
  const word = outcome.finish_raw ?? "";
  if (outcome.refusal || outcome.blocked) return "declined";
  if (outcome.finish_normalized === "error") return "failed";
  if (outcome.truncated || outcome.finish_missing || unfinishedToolCall) return "cut_off";
  const paused = meaningOf(word) === MEANINGS.paused || word === "compaction";
  if ((outcome.incomplete && !paused) || isUnderWay(word)) return "cut_off";
  if (reply.output?.toolCall) return "run_tools";
  if (paused) return "resume";
  if (reply.output?.answer) return "answer";
  // A finish that announces tool calls, with none there, leaves nothing to run and nothing to show.
  return "empty";
}

function stepAfter(sent: unknown): NextStep | undefined {
  if (!isObject(sent)) return undefined;
  // Reading a field of the AI SDK's stream result would start to consume it.
  if ("then" in sent || "textStream" in sent || Symbol.asyncIterator in sent || isBedrockStream(sent)) {
    warnOnce("nextStep() takes a whole reply. Await the call, or a stream helper's final reply, first.");
    return undefined;
  }
  const invoked = invokedBody(sent);
  if (invoked) return stepAfter(invoked);
  const reply = new ModelReply();
  if (classOf(sent) !== undefined || sent instanceof Error) {
    const outcome = outcomeOf(reply, { thrown: sent });
    return { action: actionOf(outcome, reply, false), outcome };
  }
  const format = FORMATS.find((candidate) => candidate.recognizes(sent));
  if (format) format.read(sent, reply);
  else if (sent.error) reply.error = sent.error;
  else return undefined;
  const outcome = outcomeOf(reply, { maxTokens: Number(format?.request?.(sent).maxTokens) || undefined });
  return { action: actionOf(outcome, reply, format?.hasUnfinishedToolCall?.(sent) ?? false), outcome };
}

/**
 * Says what an agent loop should do with a whole reply from OpenAI (Chat or Responses), Anthropic, Gemini, Bedrock,
 * Ollama or the AI SDK, or with an error that one of them threw. It never throws.
 */
export function nextStep(reply: unknown): NextStep {
  return safely(() => stepAfter(reply)) ?? { action: "failed", outcome: { finish_normalized: "unknown" } };
}
