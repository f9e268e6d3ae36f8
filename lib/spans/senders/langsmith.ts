import { asBoolean, asCount, asLabel, asObject, asText, compact, isObject } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { emptyNeedsOutput, NO_CUT_WITHOUT_SDK, partly, STATE_REFUSAL, sdkOr } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { limitOf, usageOfBody } from "../messages/body-usage";
import { langChainTurns } from "../messages/langchain";
import { readResponseBody, replyOfTurns } from "../messages/reply";
import { readTurns } from "../messages/turns";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const KIND = "langsmith.span.kind";
const COMPLETION = "gen_ai.completion";
const METADATA = "langsmith.metadata.";
/** The operation's name misleads: filling a template is `chat`, and a retriever is `embeddings`. */
const KINDS = new Map<unknown, SpanKind>([
  ["llm", "call"],
  ["embedding", "embedding"],
  ["tool", "tool"],
]);
const PRINTED_EXCEPTION = /^([A-Z]\w{0,63})\(["']?/;
const SHOW_OUTPUTS = "Leave `LANGSMITH_HIDE_OUTPUTS` off.";
const IN_OUTPUTS = partly("The finish is only in the run's outputs.", SHOW_OUTPUTS);

/** The status can stay OK, and the event's type is always `Exception`: the real one is printed before a traceback. */
function errorOf({ events }: OtlpSpan): Observation["error"] {
  const event = events.findLast(({ name }) => name === "exception");
  if (!event) return undefined;
  const [printed = ""] = (asText(event.attributes["exception.message"]) ?? "").split("Traceback (most recent", 1);
  const [opening = "", name] = PRINTED_EXCEPTION.exec(printed) ?? [];
  const message = name ? `${name}: ${printed.slice(opening.length)}` : printed;
  return { from: "exception", names: name ? [name] : undefined, message };
}

function observeCall(span: OtlpSpan): Observation {
  const { attributes } = span;
  const seen = observeGenAi(span, "call");
  const [input, outputs] = [asObject(attributes["gen_ai.prompt"]), asObject(attributes[COMPLETION])];
  // Its Gemini wrapper gives one message or, where it found none, the whole response.
  const output = isObject(outputs.output) && outputs.output.usage_metadata ? outputs.output : outputs;
  const message =
    output.role && output.finish_reason ? replyOfTurns(COMPLETION, readTurns(output, "assistant")) : undefined;
  // The outputs are always an object, and never the answer's own text.
  const standard = seen.replies?.filter((reply) => reply?.from !== COMPLETION) ?? [];
  seen.replies = [readResponseBody(COMPLETION, output) ?? message, ...standard];
  if (seen.prompt && Array.isArray(input.messages) && Array.isArray(input.messages[0]))
    seen.prompt = { raw: seen.prompt.raw, turns: () => langChainTurns(input.messages) };
  const usage = output.usage ?? output.usage_metadata ?? attributes[`${METADATA}usage_metadata`];
  if (usage) seen.usage = { ...seen.usage, ...compact(usageOfBody({ usage })) };
  seen.provider = attributes[`${METADATA}ls_provider`] ?? seen.provider;
  seen.model ??= attributes[`${METADATA}ls_model_name`];
  seen.maxTokens ??= asCount(attributes[`${METADATA}ls_max_tokens`]) ?? limitOf(input);
  seen.streaming ??= asBoolean(attributes["langsmith.request.streaming"]);
  seen.toolChoice ??= input.tool_choice;
  return seen;
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const kind = KINDS.get(asText(attributes[KIND])?.toLowerCase());
  const seen = kind === "call" ? observeCall(span) : kind ? observeGenAi(span, kind) : {};
  if (seen.tool) {
    seen.tool.name ??= asLabel(span.name);
    seen.toolInput ??= attributes["gen_ai.prompt"];
    seen.toolOutput ??= attributes[COMPLETION];
  }
  seen.error = errorOf(span);
  return seen;
}

export const langSmith: Sender = {
  key: "langsmith",
  matches: ({ attributes }) => attributes[KIND] !== undefined,
  observe,
  attributes: { code: [KIND] },
  profile: {
    position: 62,
    name: "LangSmith",
    basis: "recorded",
    chips: {
      truncated: IN_OUTPUTS,
      blocked: IN_OUTPUTS,
      refusal: partly(
        "LangChain for Node drops OpenAI's refusals. The others are in the run's outputs.",
        sdkOr(STATE_REFUSAL),
      ),
      empty_response: emptyNeedsOutput(SHOW_OUTPUTS),
      stream_cut: NO_CUT_WITHOUT_SDK,
    },
    unreported: `The finish is only in the run's outputs. ${SHOW_OUTPUTS}`,
    setup: ["Set `LANGSMITH_TRACING=true`, `LANGSMITH_OTEL_ENABLED=true` and `OTEL_EXPORTER_OTLP_ENDPOINT`."],
  },
};
