import { type Attributes, type AttributeValue, type Span, SpanStatusCode } from "@opentelemetry/api";
import { asCount, asLabel, asNumber } from "../../../lib/base/values";
import type { Usage } from "../../../lib/outcome/evidence";
import { FIELD_NAMES, STATED_PREFIX } from "../../../lib/outcome/fields";
import type { OutcomeFields } from "../../../lib/outcome/names";
import type { Format, ModelRequest } from "./formats/format";
import type { ModelReply } from "./reply";

/** Where a client sends its requests. */
export interface Target {
  /** `fetch` stands for any other. */
  client: "openai" | "anthropic" | "google-genai" | "ai-sdk" | "fetch";
  provider: string;
  host?: string;
  port?: number;
}

/** What a sampler may want to see. The rest is set afterwards, which costs less. */
export function startAttributes(target: Target, format: Format, request: ModelRequest): Attributes {
  return {
    "gen_ai.operation.name": format.operation,
    "gen_ai.provider.name": target.provider,
    "gen_ai.request.model": asLabel(request.model),
  };
}

function set(span: Span, key: string, value: AttributeValue | undefined): void {
  if (value !== undefined) span.setAttribute(key, value);
}

export function recordRequest(
  span: Span,
  target: Target,
  format: Format,
  request: ModelRequest,
  stream: boolean,
): void {
  set(span, "gen_ai.request.max_tokens", asCount(request.maxTokens));
  set(span, "gen_ai.request.temperature", asNumber(request.temperature));
  set(span, "gen_ai.request.top_p", asNumber(request.topP));
  set(span, "gen_ai.request.stream", stream);
  set(span, "openai.api.type", format.openAiApi);
  set(span, "server.address", target.host);
  set(span, "server.port", target.port);
  set(span, "lastword.client", target.client);
  if (request.toolChoiceForced) set(span, "lastword.tool_choice_forced", true);
}

function recordCompaction(span: Span, usage: Usage): void {
  set(span, "lastword.compaction.input_tokens", usage.input);
  set(span, "lastword.compaction.output_tokens", usage.output);
  set(span, "lastword.compaction.cache_read.input_tokens", usage.cacheRead);
  set(span, "lastword.compaction.cache_creation.input_tokens", usage.cacheWrite);
  set(span, "lastword.compaction.cache_creation.ephemeral_1h_input_tokens", usage.cacheWriteHour);
}

export function recordReply(span: Span, reply: ModelReply): void {
  const { id, totalUsage: usage, tools, finishWords } = reply;
  if (typeof id === "string" && /^\S{1,200}$/.test(id)) set(span, "gen_ai.response.id", id);
  set(span, "gen_ai.response.model", asLabel(reply.model));
  if (finishWords.length) set(span, "gen_ai.response.finish_reasons", finishWords);
  set(span, "gen_ai.usage.input_tokens", usage.input);
  set(span, "gen_ai.usage.output_tokens", usage.output);
  set(span, "gen_ai.usage.cache_read.input_tokens", usage.cacheRead);
  set(span, "gen_ai.usage.cache_creation.input_tokens", usage.cacheWrite);
  set(span, "gen_ai.usage.reasoning.output_tokens", usage.reasoning);
  set(span, "gen_ai.usage.cache_creation.ephemeral_1h_input_tokens", usage.cacheWriteHour || undefined);
  set(span, "gen_ai.usage.audio.input_tokens", usage.audioInput || undefined);
  set(span, "gen_ai.usage.audio.cache_read.input_tokens", usage.audioCacheRead || undefined);
  set(span, "gen_ai.usage.audio.output_tokens", usage.audioOutput || undefined);
  set(span, "gen_ai.usage.image.output_tokens", usage.imageOutput || undefined);
  set(span, "lastword.model_switched", reply.modelSwitched);
  if (reply.compaction) recordCompaction(span, reply.compaction);
  if (!tools.length) return;
  const [names, ids] = [tools.map((tool) => tool.name), tools.map((tool) => tool.id)];
  set(span, "lastword.tool_call.names", names);
  if (ids.some(Boolean)) set(span, "lastword.tool_call.ids", ids);
}

const STATED_KEYS = FIELD_NAMES.map((field) => [field, STATED_PREFIX + field] as const);

/** An error's message is never recorded: it can quote the prompt. */
export function recordOutcome(span: Span, outcome: OutcomeFields): void {
  for (const [field, key] of STATED_KEYS) set(span, key, outcome[field]);
  // A user who presses Stop has not made the call fail.
  if (outcome.error_kind === undefined || outcome.error_kind === "cancelled") return;
  span.setStatus({ code: SpanStatusCode.ERROR });
  set(span, "error.type", outcome.error_class ?? outcome.provider_code ?? outcome.error_kind);
  set(span, "http.response.status_code", outcome.http_status);
}
