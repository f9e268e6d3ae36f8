import type { Attributes } from "@opentelemetry/api";
import { STATED_PREFIX } from "../outcome/fields";
import type { OutcomeFields } from "../outcome/names";
import { asCount, asLabel, asNumber } from "../spans/values";
import type { Format, Request } from "./formats/format";
import type { Reply } from "./reply";

/** Where a client sends its requests. */
export interface Target {
  /** Which of the SDK's hooks saw the call. */
  client: "openai" | "anthropic" | "google-genai" | "ai-sdk";
  provider: string;
  host?: string;
  port?: number;
}

export function requestAttributes(target: Target, format: Format, request: Request, stream: boolean): Attributes {
  return {
    "gen_ai.operation.name": format.operation,
    "gen_ai.provider.name": target.provider,
    "gen_ai.request.model": asLabel(request.model),
    "gen_ai.request.max_tokens": asCount(request.maxTokens),
    "gen_ai.request.temperature": asNumber(request.temperature),
    "gen_ai.request.top_p": asNumber(request.topP),
    "gen_ai.request.stream": stream,
    "openai.api.type": format.openAiApi,
    "server.address": target.host,
    "server.port": target.port,
    "lastword.client": target.client,
    "lastword.tool_choice_forced": request.toolChoiceForced || undefined,
  };
}

export function replyAttributes(reply: Reply, outcome: OutcomeFields): Attributes {
  const { usage = {}, tools, finishWords } = reply;
  const attributes: Attributes = {
    "gen_ai.response.id": typeof reply.id === "string" && /^\S{1,200}$/.test(reply.id) ? reply.id : undefined,
    "gen_ai.response.model": asLabel(reply.model),
    "gen_ai.response.finish_reasons": finishWords.length ? finishWords : undefined,
    "gen_ai.usage.input_tokens": usage.input,
    "gen_ai.usage.output_tokens": usage.output,
    "gen_ai.usage.cache_read.input_tokens": usage.cacheRead,
    "gen_ai.usage.cache_creation.input_tokens": usage.cacheWrite,
    "gen_ai.usage.reasoning.output_tokens": usage.reasoning,
    "lastword.tool_call.names": tools.length ? tools.map(({ name }) => name) : undefined,
    "lastword.tool_call.ids": tools.some(({ id }) => id) ? tools.map(({ id }) => id) : undefined,
  };
  if (hasFailed(outcome)) {
    attributes["error.type"] = outcome.error_class ?? outcome.provider_code ?? outcome.error_kind;
    attributes["http.response.status_code"] = outcome.http_status;
  }
  for (const [field, value] of Object.entries(outcome)) attributes[STATED_PREFIX + field] = value;
  return attributes;
}

/** A user who presses Stop has not made the call fail. */
export function hasFailed({ error_kind }: OutcomeFields): boolean {
  return error_kind !== undefined && error_kind !== "cancelled";
}
