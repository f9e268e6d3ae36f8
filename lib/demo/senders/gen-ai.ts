import { FINISH_WORDS } from "../models";
import type { CallRequest, Completion, ProviderReply } from "../provider";
import type { DemoAttributes, SpanDraft } from "../recorder";

/** Writes a call down as one instrumentation library would, blind spots included. */
export type DemoSender = (request: CallRequest, reply: ProviderReply) => SpanDraft;

export function finishWord({ model }: CallRequest, { ending }: Completion): string | undefined {
  return FINISH_WORDS[model.provider][ending];
}

export function errorOf(reply: ProviderReply): SpanDraft["error"] {
  return reply.ending === "failed" ? { type: reply.failure.errorClass, message: reply.failure.message } : undefined;
}

function replyAttributes(request: CallRequest, reply: ProviderReply): DemoAttributes {
  if (reply.ending === "failed") return { "error.type": reply.failure.errorClass };
  const word = finishWord(request, reply);
  const usage = {
    "gen_ai.usage.input_tokens": request.inputTokens,
    "gen_ai.usage.output_tokens": reply.outputTokens,
    "gen_ai.usage.cache_read.input_tokens": request.cachedTokens,
    "gen_ai.usage.reasoning.output_tokens": reply.reasoningTokens || undefined,
  };
  return {
    "gen_ai.response.id": reply.id,
    "gen_ai.response.model": request.model.name,
    "gen_ai.response.finish_reasons": word ? [word] : [],
    // Usage comes in a stream's last chunk.
    ...(reply.ending === "stream_cut" ? {} : usage),
  };
}

/** A span in the OpenTelemetry GenAI conventions. An attribute set to undefined in `extra` is left out. */
export function genAiSpan(
  scope: string,
  request: CallRequest,
  reply: ProviderReply,
  extra: DemoAttributes = {},
): SpanDraft {
  return {
    name: `chat ${request.model.name}`,
    scope,
    kind: "client",
    error: errorOf(reply),
    attributes: {
      "gen_ai.operation.name": "chat",
      "gen_ai.provider.name": request.model.provider,
      "gen_ai.request.model": request.model.name,
      "gen_ai.request.max_tokens": request.maxTokens,
      ...replyAttributes(request, reply),
      ...extra,
    },
  };
}

export function otelOpenAiSpans(request: CallRequest, reply: ProviderReply): SpanDraft {
  const olderProviderKey = { "gen_ai.provider.name": undefined, "gen_ai.system": "openai" };
  return genAiSpan("@opentelemetry/instrumentation-openai", request, reply, olderProviderKey);
}

export function otelBedrock(request: CallRequest, reply: ProviderReply): SpanDraft {
  return genAiSpan("opentelemetry.instrumentation.botocore.bedrock-runtime", request, reply, {
    "rpc.system": "aws-api",
    "rpc.method": "Converse",
  });
}

/** This library records no finish for an Anthropic stream, however it ended. */
export function openLlmetryAnthropicStream(request: CallRequest, reply: ProviderReply): SpanDraft {
  const noFinish = { "gen_ai.response.finish_reasons": undefined };
  return genAiSpan("@traceloop/instrumentation-anthropic", request, reply, noFinish);
}
