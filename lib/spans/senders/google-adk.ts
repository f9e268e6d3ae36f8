import type { OtlpSpan } from "@/lib/otlp/types";
import { promptOf } from "../messages/events";
import type { Reply } from "../messages/reply";
import { readTurns } from "../messages/turns";
import { asCount, asObject, asText } from "../values";
import { observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const PREFIX = "gcp.vertex.agent.";
const RESPONSE = `${PREFIX}llm_response`;

/** With capture off the response is `{}`. An error code with no finish reason is the reason a prompt was blocked. */
function responseReply(value: unknown): Reply {
  const response = asObject(value);
  const finish = response.finish_reason ?? response.finishReason;
  const code = asText(response.error_code ?? response.errorCode);
  const promptBlocked =
    !finish && /^(?:SAFETY|OTHER|BLOCKLIST|PROHIBITED_CONTENT|IMAGE_SAFETY|MODEL_ARMOR|JAILBREAK)$/.test(code ?? "");
  return {
    from: RESPONSE,
    turns: response.content ? readTurns(response.content, "assistant") : undefined,
    finish: finish || promptBlocked || code === "MAX_TOKENS" ? [finish ?? code] : undefined,
    promptBlocked: promptBlocked || undefined,
  };
}

function observe(span: OtlpSpan): Observation {
  const { attributes, name } = span;
  // Parallel tool calls get one more span that repeats them all.
  if (name === "execute_tool (merged)") return { kind: "wrapper" };
  const seen = observeGenAi(span, name === "call_llm" ? "call" : undefined);
  if (seen.kind === "tool") {
    seen.toolInput ??= attributes[`${PREFIX}tool_call_args`];
    seen.toolOutput ??= attributes[`${PREFIX}tool_response`];
  } else if (seen.kind === "call") {
    const request = attributes[`${PREFIX}llm_request`];
    seen.replies?.push(responseReply(attributes[RESPONSE]));
    if (request !== "{}") seen.prompt ??= promptOf(request);
    seen.maxTokens ??= asCount(/"max_output_tokens": ?(\d+)/.exec(asText(request) ?? "")?.[1]);
  }
  return seen;
}

export const googleAdk: Sender = {
  key: "google-adk",
  matches: ({ scope }) => scope.name === "gcp.vertex.agent",
  observe,
};
