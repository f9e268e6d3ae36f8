import {
  asBoolean,
  asCount,
  asLabel,
  asObject,
  asStructure,
  asText,
  compact,
  isObject,
  type Json,
} from "@/lib/base/values";
import type { Attributes, OtlpSpan, Scope } from "@/lib/otlp/types";
import { usageDetailsOf } from "@/lib/outcome/usage-details";
import { emptyNeedsOutput, partly, USE_SDK, uncapitalized } from "../coverage/profile";
import type { SpanFacts, SpanKind } from "../facts";
import { frameworkOfScope } from "../library";
import { limitOf } from "../messages/body-usage";
import { readDspyResponse } from "../messages/dspy";
import { type PromptSource, promptOf } from "../messages/events";
import { itemsOf, unflatten } from "../messages/flattened";
import { type Reply, readResponseBody, replyOfTurns } from "../messages/reply";
import { readTurns, type Turn } from "../messages/turns";
import { abortedStream, isUnfinishedStream, missingFinish } from "./clues";
import { COUNTS_TOKENS, finishReply, kindOfOperation, observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const RESPONSES_HIDDEN =
  "On the Responses API the outcome is only in `output.value`, which is lost when outputs are hidden.";
const SHOW_OUTPUTS = "Leave `hideOutputs` (`OPENINFERENCE_HIDE_OUTPUTS`) off.";

const FINISH = "llm.finish_reason";
const KIND = "openinference.span.kind";
const SETTINGS = "llm.invocation_parameters";
/** LlamaIndex gives every traced method of a model's class the kind LLM. */
const HELPER_METHOD = /\._?(?:prepare|validate|get|a?write_response)_\w+$/;
/** A class other than those of completions. */
const OTHER_CLASS = /^(?!\w*Completion|(?:Parsed|Beta|Compacted)*Response(?![A-Z]))[A-Z][\w[\]]*$/;
/** By scope and name, the chains that are a library's own loop around its calls. The first that fits decides. */
const LOOPS: [scope: string, name: RegExp, kind: SpanKind][] = [
  [".dspy", /^ReAct\w*\.a?forward$/, "agent"],
  [".dspy", /\.a?forward$/, "wrapper"],
  [".autogen_agentchat", /\.run_stream$/, "agent"],
  [".instructor", /^instructor\.\w*create/, "wrapper"],
];
const KINDS = new Map<unknown, SpanKind>([
  ["LLM", "call"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
  ["GUARDRAIL", "guardrail"],
]);

/** Releases for Node known to record the finish of a stream. In older ones, healthy streams lack it too. */
const RECORDS_FINISH_SINCE = new Map([
  ["@arizeai/openinference-instrumentation-openai", { variant: "node-openai", version: "4.1.0" }],
  ["@arizeai/openinference-instrumentation-anthropic", { variant: "node-anthropic", version: "0.2.8" }],
]);

const OPENING_TOKENS = 10;
const PYTHON_CLIENTS = /^openinference\.instrumentation\.(?:openai|anthropic|google_genai)$/;

function variantOf({ name, version }: Scope): string | undefined {
  if (PYTHON_CLIENTS.test(name)) return "python-client";
  const since = RECORDS_FINISH_SINCE.get(name);
  return since && (!version || VERSION_ORDER.compare(version, since.version) >= 0) ? since.variant : undefined;
}

const VERSION_ORDER = new Intl.Collator("en", { numeric: true });

function turnsOf(items: Json[], role: string): Turn[] {
  const messages = items.map((item) => {
    const message = asObject(item.message);
    const contents = itemsOf(message.contents).filter((part) => !part.tool_call);
    const calls = itemsOf(message.tool_calls).map((call) => call.tool_call);
    if (message.function_call_name) calls.push({ name: message.function_call_name });
    const content = contents.length ? contents.map((part) => part.message_content) : message.content;
    return { role: message.role ?? role, content, tool_calls: calls };
  });
  return readTurns(messages, role);
}

/** `output.value` is the provider's whole response when it is JSON; the indexed messages lose refusals. */
function outputReplies(attributes: Attributes): Reply[] {
  const value = attributes["output.value"];
  const isText = attributes["output.mime_type"] === "text/plain";
  const sent = isText ? undefined : asStructure(value);
  const body = readResponseBody("output.value", sent);
  if (body) return [body];
  const turns = turnsOf(unflatten(attributes, "llm.output_messages."), "assistant");
  if (turns.some((turn) => turn.parts.length)) return [replyOfTurns("llm.output_messages", turns)];
  // Bedrock's is its one message.
  if (turns.length > 0 && isObject(sent) && Array.isArray(sent.content))
    return [replyOfTurns("output.value", readTurns(sent, "assistant"))];
  return isText && typeof value === "string" ? [replyOfTurns("output.value", readTurns(value, "assistant"))] : [];
}

/** Gateways and the instrumentation fold other endings into these, so there the response's own word leads. */
const FOLDED = new Set<unknown>(["stop", "incomplete"]);

function repliesOf(attributes: Attributes, settings: Json): (Reply | undefined)[] {
  const stated = finishReply(attributes, FINISH) ?? finishReply(attributes, "llm.stop_reason");
  const output = outputReplies(attributes);
  // Python's Bedrock instrumentation files the stop reason under the settings.
  const misfiled = settings.stop_reason ? { from: SETTINGS, finish: [settings.stop_reason] } : undefined;
  const isFolded = FOLDED.has(attributes[FINISH]) && output[0]?.finish?.some((word) => word !== attributes[FINISH]);
  return isFolded ? [...output, stated] : [stated, ...output, misfiled];
}

function promptFrom({ attributes, scope }: OtlpSpan): PromptSource | undefined {
  const value = attributes["input.value"];
  if (attributes["llm.input_messages.0.message.role"] === undefined) return promptOf(value);
  const items = (): Json[] => unflatten(attributes, "llm.input_messages.");
  // LlamaIndex's value holds its messages only as Python prints them.
  return {
    raw: value === undefined || scope.name.includes("llama") ? items() : [value],
    turns: () => turnsOf(items(), "user"),
  };
}

function observeModel(span: OtlpSpan, seen: Observation): Observation {
  const { attributes } = span;
  const settings = asObject(attributes[SETTINGS]);
  const count = (name: string): number | undefined => asCount(attributes[`llm.token_count.${name}`]);
  const host = attributes["llm.provider"];
  const system = attributes["llm.system"];
  const dspy = readDspyResponse("output.value", attributes["output.value"]);
  return {
    ...seen,
    variant: variantOf(span.scope),
    library: frameworkOfScope(span.scope),
    fromCache: span.scope.name.endsWith(".autogen_agentchat") && asObject(attributes["output.value"]).cached === true,
    provider: (host === "google" ? system : undefined) ?? host ?? system ?? seen.provider,
    model: asText(settings.model) ?? attributes["llm.model_name"] ?? attributes["embedding.model_name"] ?? seen.model,
    responsesApi: span.name.includes("Response"),
    replies: [dspy?.reply, ...repliesOf(attributes, settings), ...(seen.replies ?? [])],
    prompt: promptFrom(span) ?? seen.prompt,
    usage: {
      ...seen.usage,
      ...dspy?.usage,
      ...compact({
        input: count("prompt"),
        output: count("completion"),
        total: count("total"),
        cacheRead: count("prompt_details.cache_read"),
        cacheWrite: count("prompt_details.cache_write"),
        reasoning: count("completion_details.reasoning"),
        audioInput: count("prompt_details.audio"),
        audioOutput: count("completion_details.audio"),
        imageOutput: count("completion_details.image"),
        // Only the reply itself says for how long the cache was written.
        cacheWriteHour:
          count("prompt_details.cache_write") &&
          usageDetailsOf(asObject(asObject(attributes["output.value"]).usage)).cacheWriteHour,
      }),
    },
    maxTokens: limitOf(settings) ?? seen.maxTokens,
    streaming: asBoolean(settings.stream) ?? (span.name.endsWith("GenerateContentStream") || undefined),
    toolChoice: settings.tool_choice,
  };
}

/** Past its limit of attributes, Python drops the oldest, and the kind is among them. */
function isCallThatLostItsKind({ attributes, droppedAttributes }: OtlpSpan): boolean {
  return (
    droppedAttributes > 0 && (attributes["llm.output_messages.0.message.role"] ?? attributes[FINISH]) !== undefined
  );
}

/** Python's instrumentation of OpenAI gives every request the kind LLM, and names it by its reply's class. */
function isOtherRequest({ scope, name, attributes }: OtlpSpan): boolean {
  if (scope.name !== "openinference.instrumentation.openai") return COUNTS_TOKENS.test(name);
  return (
    OTHER_CLASS.test(name) &&
    attributes[FINISH] === undefined &&
    attributes["llm.output_messages.0.message.role"] === undefined
  );
}

function kindOf(span: OtlpSpan): SpanKind | undefined {
  const { attributes } = span;
  if (attributes[KIND] === undefined) return isCallThatLostItsKind(span) ? "call" : undefined;
  const kind = KINDS.get(asText(attributes[KIND])?.toUpperCase());
  if (kind === "call" && span.scope.name.includes("llama") && HELPER_METHOD.test(span.name)) return undefined;
  if (kind === "call" && isOtherRequest(span)) return undefined;
  if (attributes[KIND] === "CHAIN")
    return LOOPS.find(([scope, name]) => span.scope.name.endsWith(scope) && name.test(span.name))?.[2];
  // Converters label any span that names its agent AGENT.
  const isCall = kind === "agent" && kindOfOperation(attributes["gen_ai.operation.name"]) === "call";
  return isCall && attributes["gen_ai.request.model"] !== undefined ? "call" : kind;
}

/** CrewAI's listener names a task that has no name by its description, which is a prompt. */
function withoutTaskText({ name, attributes }: OtlpSpan): string | undefined {
  const opening = asText(attributes.task_description)?.trim().slice(0, 8);
  const at = opening && name.endsWith(".execute") ? `.${name}`.indexOf(`.${opening}`) : -1;
  return at < 0 ? undefined : `${name.slice(0, at)}execute`;
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const kind = kindOf(span);
  if (!kind) return {};
  const seen = observeGenAi(span, kind);
  if (kind === "call" || kind === "embedding") return observeModel(span, seen);
  if (kind !== "tool") return { ...seen, name: withoutTaskText(span) };
  return {
    kind,
    tool: {
      name: asLabel(attributes["tool.name"]) ?? seen.tool?.name,
      id: asText(attributes["tool_call.id"] ?? attributes["tool.id"]) ?? seen.tool?.id,
    },
    toolInput: attributes["input.value"],
    toolOutput: attributes["output.value"],
  };
}

export const openInference: Sender = {
  key: "openinference",
  matches: (span) => span.attributes[KIND] !== undefined || isCallThatLostItsKind(span),
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.library === "dspy" && facts.provider === "anthropic") ending.filterMeansRefusal = true;
    if (!facts.variant || !isUnfinishedStream(facts)) return;
    if (facts.variant === "python-client") {
      // A compatible server may send no finish, but then its counts show the end. Others count a few tokens at the start.
      const isCounted = (facts.usage?.output ?? 0) > (facts.provider === "openai" ? 0 : OPENING_TOKENS);
      if (facts.error || facts.blankFinish !== "message" || isCounted) return;
      if (facts.statusOk) ending.cut = missingFinish("output.value");
      else ending.aborted = abortedStream("output.value");
      return;
    }
    const openAi = facts.variant === "node-openai";
    if (facts.error) {
      // A cut Responses stream is an error status with nothing more to it.
      if (facts.responsesApi && !Object.keys(facts.error).length) ending.cut = missingFinish("output.value");
    } else if (openAi && !facts.statusOk) {
      ending.aborted = abortedStream(FINISH);
    } else if (!openAi || (!facts.responsesApi && !facts.usage)) {
      ending.cut = missingFinish(FINISH);
    }
  },
  attributes: {
    name: ["tool.name"],
    label: ["llm.model_name", "llm.request.model_name", "llm.response.model_name", "embedding.model_name"],
    code: ["openinference.span.kind", "llm.system", "llm.provider", "llm.finish_reason", "tool_call.id"],
  },
  profile: {
    position: 40,
    name: "OpenInference",
    basis: "recorded",
    chips: {
      truncated: partly(RESPONSES_HIDDEN, SHOW_OUTPUTS),
      blocked: partly(RESPONSES_HIDDEN, SHOW_OUTPUTS),
      refusal: partly(
        "An OpenAI refusal is only in `output.value`, and in Node a Chat stream loses it.",
        `${SHOW_OUTPUTS} For streams, ${uncapitalized(USE_SDK)}`,
      ),
      empty_response: emptyNeedsOutput(SHOW_OUTPUTS),
      stream_cut: partly(
        "Python's Responses streams do not tell a cut from a caller who left, and older releases record no finish.",
        `Upgrade the instrumentation, or ${uncapitalized(USE_SDK)}`,
      ),
    },
    unreported: `${RESPONSES_HIDDEN} A long conversation can also push the finish reason past the limit of 128 attributes: raise \`OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT\`.`,
    setup: [
      "Keep the instrumentation, and point the tracer provider's OTLP exporter at Lastword.",
      "Raise `OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT`: every message takes several attributes.",
    ],
  },
};
