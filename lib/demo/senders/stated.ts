import type { OutcomeFields } from "@/lib/outcome/names";
import { isTransient } from "../failures";
import type { ScriptedEnding } from "../models";
import { type CallRequest, hasText, type ProviderReply } from "../provider";
import { Random } from "../random";
import type { SpanDraft } from "../recorder";
import { finishWord, genAiSpan } from "./gen-ai";

const FIELDS: Record<ScriptedEnding, OutcomeFields> = {
  stop: { finish_normalized: "stop" },
  tool: { finish_normalized: "tool_calls" },
  length: { finish_normalized: "length", truncated: true },
  empty: { finish_normalized: "stop", empty_response: true },
  refusal: { finish_normalized: "refusal", refusal: true },
  output_blocked: { finish_normalized: "content_filter", blocked: true, block_source: "provider_output" },
  prompt_blocked: { finish_normalized: "content_filter", blocked: true, block_source: "provider_prompt" },
  paused: { finish_normalized: "other", incomplete: true },
  malformed: { finish_normalized: "error", finish_error: true },
  stream_cut: { finish_normalized: "unknown", finish_missing: true },
};

function fieldsOf(request: CallRequest, reply: ProviderReply): OutcomeFields {
  if (reply.ending === "failed") {
    const { failure } = reply;
    return {
      finish_normalized: "error",
      error_kind: failure.kind,
      error_class: failure.errorClass,
      provider_code: failure.code,
      http_status: failure.status,
      retryable: isTransient(failure) || undefined,
      retry_after_ms: reply.retryAfterMs,
    };
  }
  const spentOnReasoning = reply.ending === "length" && !reply.toolCall && !hasText(reply);
  return {
    empty_response: spentOnReasoning || undefined,
    finish_raw: finishWord(request, reply),
    ...FIELDS[reply.ending],
  };
}

/** A sender beside the call, which sees the whole ending and states it as `lastword.*` attributes. */
export function stated(request: CallRequest, reply: ProviderReply): SpanDraft {
  const fields = Object.entries({ ...fieldsOf(request, reply), attempt: request.attempt ?? 1 });
  const answered = reply.ending !== "failed";
  const toolCall = answered ? reply.toolCall : undefined;
  return genAiSpan("lastword-sdk", request, reply, {
    "gen_ai.request.stream": request.stream,
    "gen_ai.response.time_to_first_chunk":
      answered && request.stream ? Math.round(reply.firstTokenMs) / 1000 : undefined,
    "lastword.request_hash": new Random(request.prompt).hex(16),
    "lastword.tool_call.names": toolCall && [toolCall.name],
    "lastword.tool_call.ids": toolCall && [toolCall.id],
    ...Object.fromEntries(fields.map(([field, value]) => [`lastword.${field}`, value])),
  });
}
