import { asBoolean, asLabel, asList, asObject, asStructure, asText, compact, isObject } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { NO_CUT_WITHOUT_SDK, STATE_FINISH, sdkOr, YES } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { limitOf, usageOfBody } from "../messages/body-usage";
import { completionReply, promptOf } from "../messages/events";
import { relayedReply } from "../messages/langchain";
import { type Reply, readResponseBody } from "../messages/reply";
import type { Turn } from "../messages/turns";
import { unquoted } from "../quoted";
import type { Observation, Sender } from "./sender";

const TYPE = "mlflow.spanType";
const INPUTS = "mlflow.spanInputs";
const OUTPUTS = "mlflow.spanOutputs";
/** Enough to hold the last text and the finish, before the counts and the results of a filter. */
const LAST_CHUNKS = 8;
const KINDS = new Map<unknown, SpanKind>([
  ["CHAT_MODEL", "call"],
  ["LLM", "call"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
  ["WORKFLOW", "agent"],
  ["GUARDRAIL", "guardrail"],
]);

/** It makes one response of a Chat stream, which says `stop` where no finish came, and has a refusal as its text. */
function streamedReply({ events }: OtlpSpan, made: Reply | undefined): Reply | undefined {
  if (made?.finish?.[0] !== "stop") return made;
  const chunks = events.slice(-LAST_CHUNKS).map(({ attributes }) => asObject(attributes["mlflow.chunk.value"]));
  if (chunks.at(-1)?.object !== "chat.completion.chunk") return made;
  const choices = chunks.flatMap((chunk) => asList(chunk.choices)).filter(isObject);
  if (!choices.some((choice) => choice.finish_reason)) return { ...made, finish: undefined };
  if (!choices.some(({ delta }) => asObject(delta).refusal)) return made;
  const turns = made.turns?.map(
    (turn): Turn => ({ ...turn, parts: turn.parts.map((part) => ({ ...part, type: "refusal" })) }),
  );
  return { ...made, turns };
}

function observeModel(span: OtlpSpan, kind: SpanKind): Observation {
  const { attributes } = span;
  const sent = (key: string): string | undefined =>
    attributes[key] === "null" ? undefined : asText(unquoted(attributes, key));
  const request = asObject(attributes[INPUTS]);
  const settings = { ...asObject(attributes.invocation_params), ...asObject(request.config), ...request };
  const output = asStructure(attributes[OUTPUTS]);
  const response = asObject(output);
  const own = compact(usageOfBody(response));
  return {
    kind,
    provider: sent("mlflow.llm.provider"),
    model: sent("model") ?? settings.model ?? sent("mlflow.llm.model") ?? response.model,
    replies: [
      streamedReply(span, readResponseBody(OUTPUTS, output)) ??
        (output ? undefined : completionReply(OUTPUTS, sent(OUTPUTS))),
    ],
    prompt: promptOf(attributes[INPUTS]),
    usage: own?.input === undefined ? usageOfBody({ usage: attributes["mlflow.chat.tokenUsage"] }) : own,
    maxTokens: limitOf(settings) ?? limitOf(attributes),
    streaming: asBoolean(settings.stream ?? attributes.stream),
    toolChoice: settings.tool_choice,
  };
}

function observe(span: OtlpSpan): Observation {
  const { attributes } = span;
  const kind = KINDS.get(unquoted(attributes, TYPE));
  if (kind === "call" || kind === "embedding") return observeModel(span, kind);
  if (kind !== "tool") return { kind, relayed: relayedReply(OUTPUTS, attributes[OUTPUTS]) };
  return { kind, tool: { name: asLabel(span.name) }, toolInput: attributes[INPUTS], toolOutput: attributes[OUTPUTS] };
}

export const mlflow: Sender = {
  key: "mlflow",
  matches: ({ attributes }) => attributes[TYPE] !== undefined,
  observe,
  attributes: { content: [INPUTS, OUTPUTS] },
  profile: {
    position: 66,
    name: "MLflow",
    basis: "recorded",
    chips: { truncated: YES, blocked: YES, refusal: YES, empty_response: YES, stream_cut: NO_CUT_WITHOUT_SDK },
    unreported: `The outcome is read from the provider's response in \`${OUTPUTS}\`, which an Anthropic stream leaves out, as does a LangChain step that returns only text. ${sdkOr(STATE_FINISH)}`,
    setup: [
      "Set `OTEL_EXPORTER_OTLP_TRACES_ENDPOINT` before the first trace starts, and turn on `autolog()` for your client.",
    ],
  },
};
