import {
  asBoolean,
  asCount,
  asLabel,
  asList,
  asNumber,
  asObject,
  asStructure,
  asText,
  compact,
} from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { FINISH_ATTRIBUTE, OUTPUT_ATTRIBUTE } from "@/lib/outcome/evidence";
import { NO_CUT_WITHOUT_SDK, partly, STATE_FINISH, STATE_REFUSAL, sdkOr, USE_SDK } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { frameworkOfScope } from "../library";
import { limitOf, usageOfBody } from "../messages/body-usage";
import { promptOf } from "../messages/events";
import { type Reply, readResponseBody, replyOfTurns } from "../messages/reply";
import { readTurns } from "../messages/turns";
import { observeGenAi, withoutZeroUsage } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const STATUS_ERROR = 2;
const SPAN_TYPE = "logfire.span_type";
const AGENTS_SCOPE = "logfire.openai_agents";
const SCOPES = new Set([AGENTS_SCOPE, "logfire.openai", "logfire.anthropic"]);
/** Spans are named by their message's template. */
const KINDS: [RegExp, SpanKind][] = [
  [/^(?:Responses API|Chat [Cc]ompletion|Completion|Message|streaming response) (?:with|from) /, "call"],
  [/^Embedding Creation/, "embedding"],
  [/^(?:Agent run|OpenAI Agents trace)\b/, "agent"],
  [/^Function\b/, "tool"],
  [/^Guardrail\b/, "guardrail"],
];
const OPERATIONS: Partial<Record<SpanKind, string>> = { call: "chat", tool: "execute_tool", agent: "invoke_agent" };
const ANSWER_KEYS = [
  "response_data",
  OUTPUT_ATTRIBUTE,
  FINISH_ATTRIBUTE,
  "gen_ai.usage.input_tokens",
  "gen_ai.response.id",
];
const NO_CHAT_FINISH = "The Agents SDK records no finish on Chat Completions.";
const USE_RESPONSES = partly(NO_CHAT_FINISH, "Use the Responses API there.");

function messageReply(from: string, message: unknown): Reply | undefined {
  return asList(message).length ? replyOfTurns(from, readTurns(message, "assistant")) : undefined;
}

function observeCall(span: OtlpSpan): Observation {
  const { attributes } = span;
  const seen = observeGenAi(span, "call");
  const request = asObject(attributes.request_data);
  const settings = { ...asObject(attributes.model_settings ?? attributes.model_config), ...request };
  const from = attributes.response === undefined ? "response_data" : "response";
  const response = asObject(attributes[from]);
  const output = asStructure(attributes.output);
  seen.replies = [
    readResponseBody(from, response),
    ...(seen.replies ?? []),
    messageReply(from, response.message),
    readResponseBody("output", output) ?? messageReply("output", output),
  ];
  if (response.usage) seen.usage = { ...seen.usage, ...compact(usageOfBody(response)) };
  seen.library = frameworkOfScope(span.scope);
  seen.model ??= request.model;
  seen.provider ??= span.scope.name === "logfire.anthropic" ? "anthropic" : "openai";
  seen.prompt ??= promptOf(attributes.raw_input ?? attributes.input ?? request.messages);
  seen.maxTokens ??= limitOf(settings) ?? limitOf(response);
  seen.streaming = attributes[SPAN_TYPE] === "log" || asBoolean(request.stream);
  if (attributes[SPAN_TYPE] === "log") seen.elapsedMs = asCount(Math.ceil((asNumber(attributes.duration) ?? 0) * 1000));
  seen.toolChoice ??= settings.tool_choice;
  return seen;
}

/** A stream's span ends at the response's headers. A record of no length follows with the answer, and that is the call. */
function onlyOpensStream({ attributes, scope, statusCode }: OtlpSpan): boolean {
  if (scope.name === AGENTS_SCOPE || attributes[SPAN_TYPE] === "log" || statusCode === STATUS_ERROR) return false;
  return ANSWER_KEYS.every((key) => attributes[key] === undefined);
}

function observeByName(span: OtlpSpan): Observation {
  const { attributes } = span;
  const name = asText(attributes["logfire.msg_template"]) ?? span.name;
  const kind = KINDS.find(([pattern]) => pattern.test(name))?.[1];
  if (kind === "call") return onlyOpensStream(span) ? { kind: "wrapper" } : withoutZeroUsage(observeCall(span));
  if (kind === "tool") {
    return {
      kind,
      tool: { name: asLabel(attributes.name) },
      toolInput: attributes.input,
      toolOutput: attributes.output,
    };
  }
  if (kind === "guardrail")
    return { kind, guardrailVerdict: attributes.triggered === true ? ["triggered", "true"] : undefined };
  return kind || attributes["gen_ai.operation.name"] !== undefined ? observeGenAi(span, kind) : {};
}

function observe(span: OtlpSpan): Observation {
  // A copy that is sent as a span starts.
  if (span.attributes[SPAN_TYPE] === "pending_span") return {};
  const seen = observeByName(span);
  // The filled-in template may hold an error's text, so the name is made as the conventions make it.
  const operation = seen.kind && OPERATIONS[seen.kind];
  const subject = asLabel(seen.kind === "call" ? seen.model : span.attributes.name);
  if (operation && subject && span.name.includes("{")) seen.name = `${operation} ${subject}`;
  return seen;
}

/** Logfire's own instrumentations. Pydantic AI writes its spans itself. */
export const logfire: Sender = {
  key: "logfire",
  ownsScope: (name) => SCOPES.has(name),
  matches: ({ attributes }) => attributes[SPAN_TYPE] === "pending_span",
  observe,
  attributes: { code: [SPAN_TYPE], message: ["request_data", "response_data", "raw_input"] },
  profile: {
    position: 64,
    name: "Logfire",
    basis: "recorded",
    chips: {
      truncated: USE_RESPONSES,
      blocked: USE_RESPONSES,
      refusal: partly("It is lost where only the text of the answer is recorded.", sdkOr(STATE_REFUSAL)),
      empty_response: partly("An Anthropic stream with no text records no output.", USE_SDK),
      stream_cut: NO_CUT_WITHOUT_SDK,
    },
    unreported: `${NO_CHAT_FINISH} In earlier releases, streams have none either. ${sdkOr(STATE_FINISH)}`,
    setup: [
      "Set `OTEL_EXPORTER_OTLP_ENDPOINT`, and call `instrument_openai`, `instrument_anthropic` or `instrument_openai_agents`.",
      "Logfire records a stream's answer at its last moment, so such a call has no duration.",
    ],
  },
};
