import { asLabel, asText, type Json } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { emptyNeedsOutput, partly, USE_SDK, uncapitalized } from "../coverage/profile";
import type { SpanFacts, SpanKind } from "../facts";
import { frameworkOfScope } from "../library";
import type { PromptSource } from "../messages/events";
import { itemsOf, unflatten } from "../messages/flattened";
import { type Reply, replyOfTurns } from "../messages/reply";
import { readTurns, type Turn } from "../messages/turns";
import { isUnfinishedStream, missingFinish } from "./clues";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender, SenderEnding } from "./sender";

const ENTITY_KINDS = new Map<unknown, SpanKind>([
  ["tool", "tool"],
  ["agent", "agent"],
  ["workflow", "agent"],
]);
const GUARDRAIL_STATUS = "gen_ai.guardrail.status";

function turnsOf(messages: Json[], role: string): Turn[] {
  const listed = messages.map((message) => {
    const calls = itemsOf(message.tool_calls);
    return { role, ...message, tool_calls: calls.length ? calls : undefined };
  });
  return readTurns(listed, role);
}

/** The older keys `gen_ai.completion.N.*`, which LiteLLM writes too. */
export function indexedReply(attributes: Attributes): Reply | undefined {
  const messages = unflatten(attributes, "gen_ai.completion.");
  if (!messages.length) return undefined;
  const reply = replyOfTurns("gen_ai.completion", turnsOf(messages, "assistant"));
  const recorded = messages.some(
    (item) => (item.content ?? item.refusal ?? item.tool_calls ?? item.function_call) !== undefined,
  );
  return recorded ? reply : { ...reply, turns: undefined };
}

export function indexedPrompt(attributes: Attributes): PromptSource | undefined {
  if (attributes["gen_ai.prompt.0.content"] === undefined) return undefined;
  const messages = unflatten(attributes, "gen_ai.prompt.");
  return { raw: messages, turns: () => turnsOf(messages, "user") };
}

function observe(span: OtlpSpan): Observation {
  const { attributes, scope } = span;
  const status = asText(attributes[GUARDRAIL_STATUS])?.toUpperCase();
  if (status)
    return { kind: "guardrail", guardrailVerdict: status === "FAILED" ? [GUARDRAIL_STATUS, status] : undefined };

  const seen = observeGenAi(span, ENTITY_KINDS.get(attributes["traceloop.span.kind"]));
  if (seen.tool) {
    seen.tool.name ??= asLabel(attributes["traceloop.entity.name"]);
    seen.toolInput ??= attributes["traceloop.entity.input"];
    seen.toolOutput ??= attributes["traceloop.entity.output"];
  }
  if (seen.kind !== "call") return seen;
  seen.library = frameworkOfScope(span.scope);
  if (attributes["gen_ai.output.messages"] === undefined) seen.replies?.push(indexedReply(attributes));
  seen.prompt ??= indexedPrompt(attributes);
  if (seen.usage && scope.name === "@traceloop/instrumentation-anthropic") seen.usage.cacheExcluded = true;
  if (scope.name.startsWith("opentelemetry.instrumentation.openai")) seen.variant = "python-openai";
  if (scope.name === "@traceloop/instrumentation-langchain") seen.variant = "node-langchain";
  return seen;
}

export const openLlmetry: Sender = {
  key: "openllmetry",
  ownsScope: (name) => name.startsWith("@traceloop/") || name === "opentelemetry.instrumentation.openai.v1",
  matches: ({ attributes }) =>
    (attributes["traceloop.span.kind"] ?? attributes["llm.request.type"] ?? attributes["gen_ai.is_streaming"]) !==
      undefined ||
    (attributes["gen_ai.completion.0.role"] ?? attributes["gen_ai.completion.0.finish_reason"]) !== undefined ||
    attributes[GUARDRAIL_STATUS] !== undefined,
  observe,
  correct(ending: SenderEnding, facts: SpanFacts): void {
    if (facts.responsesApi || facts.variant === "node-langchain") ending.dropsToolCalls = true;
    if (facts.variant !== "python-openai") {
      // Streams get no usage here, and `stop` even when they break off.
      if (!facts.usage) ending.trust = "default";
    } else if (isUnfinishedStream(facts) && facts.output?.answer && !facts.responsesApi && !facts.usage?.output) {
      ending.cut = missingFinish();
    }
  },
  attributes: {
    name: ["traceloop.workflow.name", "traceloop.entity.name"],
    code: ["traceloop.span.kind", "llm.request.type", "llm.is_streaming"],
  },
  profile: {
    position: 30,
    name: "OpenLLMetry",
    basis: "recorded",
    chips: {
      truncated: partly(
        "In Node, Anthropic streams and Responses streams never carry a finish. In Python, a plain Responses call that is incomplete exports no span.",
        USE_SDK,
      ),
      blocked: partly("In Node, a failed OpenAI call exports no span, so a blocked prompt is lost.", USE_SDK),
      refusal: partly("An OpenAI refusal shows only on plain Chat calls with content traced.", USE_SDK),
      empty_response: emptyNeedsOutput("Leave `traceContent` (`TRACELOOP_TRACE_CONTENT`) on."),
      stream_cut: partly(
        "Seen from Python's OpenAI instrumentation, where a stream that its caller left looks the same. In Node a cut Chat stream is written as `stop`.",
        USE_SDK,
      ),
    },
    unreported: `In Node, Anthropic streams and Responses streams never carry a finish. Anthropic's client adds a span with one from version 0.134.0. Otherwise, ${uncapitalized(USE_SDK)}`,
    setup: [
      "Set `TRACELOOP_BASE_URL` to Lastword's address, or use the instrumentations with your own exporter.",
      "In Node, 0.27 works with neither `openai` 7 nor `@anthropic-ai/sdk` 1.",
    ],
  },
};
