import { asBoolean, asLabel, asObject, asStructure, asText, compact } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { NO_CUT_WITHOUT_SDK, STATE_FINISH, sdkOr, YES } from "../coverage/profile";
import type { SpanKind } from "../facts";
import { limitOf, usageOfBody } from "../messages/body-usage";
import { completionReply, promptOf } from "../messages/events";
import { readResponseBody } from "../messages/reply";
import { unquoted } from "../quoted";
import type { Observation, Sender } from "./sender";

const TYPE = "mlflow.spanType";
const INPUTS = "mlflow.spanInputs";
const OUTPUTS = "mlflow.spanOutputs";
const KINDS = new Map<unknown, SpanKind>([
  ["CHAT_MODEL", "call"],
  ["LLM", "call"],
  ["EMBEDDING", "embedding"],
  ["TOOL", "tool"],
  ["AGENT", "agent"],
  ["WORKFLOW", "agent"],
  ["GUARDRAIL", "guardrail"],
]);

function observeModel({ attributes }: OtlpSpan, kind: SpanKind): Observation {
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
    replies: [readResponseBody(OUTPUTS, output) ?? (output ? undefined : completionReply(OUTPUTS, sent(OUTPUTS)))],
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
  if (kind !== "tool") return { kind };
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
    unreported: `The outcome is read from the provider's response in \`${OUTPUTS}\`, which an Anthropic stream leaves out. ${sdkOr(STATE_FINISH)}`,
    setup: [
      "Set `OTEL_EXPORTER_OTLP_TRACES_ENDPOINT` before the first trace starts, and turn on `autolog()` for your client.",
    ],
  },
};
