import { asBoolean, asCount, asLabel, asList, asObject, asStructure, asText, isObject } from "@/lib/base/values";
import type { Attributes, OtlpSpan } from "@/lib/otlp/types";
import { isUnderWay } from "@/lib/outcome/finish-words";
import { emptyNeedsOutput, partly, USE_SDK } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { promptOf } from "../messages/events";
import { relayedReply } from "../messages/langchain";
import { type Reply, readResponseBody, replyOfTurns, responsesEnding } from "../messages/reply";
import { readTurns } from "../messages/turns";
import { unquoted } from "../quoted";
import { langfuseUsage } from "./langfuse-usage";
import type { Observation, Sender } from "./sender";

const FEW_FINISHES =
  "Only some spans carry a finish reason: streams in Python, the Responses API in Node, and the nodes of a LangGraph graph.";

const PREFIX = "langfuse.observation.";
const TYPE = `${PREFIX}type`;
const OUTPUT = `${PREFIX}output`;
const STATUS = `${PREFIX}metadata.status`;
const FINISH = `${PREFIX}metadata.finish_reason`;
const MESSAGE = `${PREFIX}status_message`;
const KINDS = new Map<unknown, SpanKind>([
  ["generation", "call"],
  ["embedding", "embedding"],
  ["tool", "tool"],
  ["agent", "agent"],
  ["guardrail", "guardrail"],
]);
const RESPONSE_STATUSES = new Set<unknown>(["completed", "incomplete", "failed", "cancelled", "in_progress", "queued"]);
/** Node's wrapper records every method of the client as a generation. */
const OTHER_RESOURCE =
  /^(?:Azure)?OpenAI\.(?:moderations|audio|images|videos|files|uploads|batches|models|vectorStores|fineTuning|containers|conversations)\b/;
const ITEM_TYPES = new Set<unknown>(["message", "reasoning", "function_call"]);

function isMessageLike(item: unknown): boolean {
  return isObject(item) && (item.role === "assistant" || "tool_calls" in item || ITEM_TYPES.has(item.type));
}

/** A message, Responses items, a whole response, or a stream's text, which may itself be JSON. */
function outputReply(value: unknown): Reply | undefined {
  if (value === undefined || value === null) return undefined;
  const structure = asStructure(value);
  const body = readResponseBody(OUTPUT, structure);
  // An answer can have a `status` and an `output` too.
  if (body && (body.id || !body.responsesApi)) return body;
  return replyOfTurns(OUTPUT, readTurns(asList(structure).some(isMessageLike) ? structure : value, "assistant"));
}

function statusReply(attributes: Attributes): Reply | undefined {
  const status = unquoted(attributes, STATUS);
  if (!RESPONSE_STATUSES.has(status)) return undefined;
  const details = attributes[`${PREFIX}metadata.incomplete_details`];
  return responsesEnding(STATUS, status, details, attributes[`${PREFIX}metadata.error`]);
}

function observeModel({ attributes, name, startUs }: OtlpSpan, kind: SpanKind): Observation {
  const settings = asObject(attributes[`${PREFIX}model.parameters`]);
  const firstChunk = asText(attributes[`${PREFIX}completion_start_time`]);
  const ofLangChain = unquoted(attributes, `${PREFIX}metadata.ls_provider`);
  const finish = unquoted(attributes, FINISH);
  return {
    // The OpenAI wrapper records embeddings as generations too.
    kind: /^(?:Azure)?OpenAI[.-]embedding/.test(name) ? "embedding" : kind,
    provider: /^(?:Azure)?OpenAI(?=[.-])/.exec(name)?.[0] ?? ofLangChain,
    library: ofLangChain === undefined ? undefined : "langchain",
    model: attributes[`${PREFIX}model.name`],
    replies: [finish ? { from: FINISH, finish: [finish] } : statusReply(attributes), outputReply(attributes[OUTPUT])],
    prompt: promptOf(attributes[`${PREFIX}input`]),
    usage: langfuseUsage(attributes[`${PREFIX}usage_details`]),
    maxTokens: asCount(
      settings.max_tokens ??
        settings.max_completion_tokens ??
        settings.max_output_tokens ??
        attributes[`${PREFIX}metadata.ls_max_tokens`],
    ),
    streaming: asBoolean(settings.stream),
    firstChunkMs: firstChunk ? Math.max(0, Date.parse(firstChunk.replaceAll('"', "")) - startUs / 1000) : undefined,
    toolChoice: settings.tool_choice,
  };
}

/** A request for a background response that is still under way. A stream that broke off has that status too. */
function isFruitlessPoll({ attributes }: OtlpSpan): boolean {
  const sent = attributes[`${PREFIX}input`] ?? attributes[`${PREFIX}completion_start_time`];
  return sent === undefined && isUnderWay(asText(unquoted(attributes, STATUS)));
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const kind = OTHER_RESOURCE.test(span.name) || isFruitlessPoll(span) ? "wrapper" : KINDS.get(attributes[TYPE]);
  const seen: Observation = kind === "call" || kind === "embedding" ? observeModel(span, kind) : { kind };
  if (!kind || kind === "agent") seen.relayed = relayedReply(OUTPUT, attributes[OUTPUT]);
  if (kind === "tool") {
    const io = { toolInput: attributes[`${PREFIX}input`], toolOutput: attributes[OUTPUT] };
    Object.assign(seen, io, { tool: { name: asLabel(span.name) } });
  }
  // A failure leaves the span's status unset.
  if (attributes[`${PREFIX}level`] !== "ERROR") return seen;
  return { ...seen, error: { from: MESSAGE, message: asText(attributes[MESSAGE]) } };
}

export const langfuse: Sender = {
  key: "langfuse",
  matches: ({ attributes }) => attributes[TYPE] !== undefined,
  observe,
  attributes: {
    name: ["langfuse.observation.prompt.name"],
    label: ["langfuse.observation.model.name"],
    code: ["langfuse.observation.type", "langfuse.observation.level", STATUS, FINISH],
  },
  profile: {
    position: 60,
    name: "Langfuse SDK",
    basis: "recorded",
    chips: {
      truncated: partly(`${FEW_FINISHES} Any other answer that reaches its limit shows as Likely truncated.`, USE_SDK),
      blocked: partly(`${FEW_FINISHES} A blocked prompt always shows.`, USE_SDK),
      refusal: partly("It is lost in a Chat stream, and when a mask replaces the output.", USE_SDK),
      empty_response: emptyNeedsOutput("Have the mask function leave empty values as they are."),
      stream_cut: partly(
        "Seen on the Responses API only, where a stream that the caller leaves looks the same.",
        USE_SDK,
      ),
    },
    unreported: `${FEW_FINISHES} ${USE_SDK}`,
    setup: ["Add a second span processor, with an OTLP exporter for Lastword, beside `LangfuseSpanProcessor`."],
  },
};
