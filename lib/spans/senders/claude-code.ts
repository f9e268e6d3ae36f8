import { asBoolean, asCount, asLabel, asNumber, asText, compact } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import { no, partly } from "../coverage/profile";
import { finishReply, observeGenAi } from "./gen-ai";
import type { Observation, Sender } from "./sender";

const UPGRADE = "Upgrade Claude Code.";
const NEEDS_REASON = partly("Earlier releases record no stop reason.", UPGRADE);
const NOT_RECORDED = no(
  "The spans hold neither the answer nor how its stream ended.",
  "Trace a gateway in front of the API.",
);

function failureOf({ attributes }: OtlpSpan): Observation["error"] {
  if (asBoolean(attributes.success) !== false) return undefined;
  return { from: "success", status: attributes.status_code, message: asText(attributes.error) };
}

function observeCall(span: OtlpSpan): Observation {
  const { attributes } = span;
  const seen = observeGenAi(span, "call");
  const own = compact({
    input: asCount(attributes.input_tokens),
    output: asCount(attributes.output_tokens),
    cacheRead: asCount(attributes.cache_read_tokens),
    cacheWrite: asCount(attributes.cache_creation_tokens),
  });
  if (own) seen.usage = { ...own, cacheExcluded: true };
  seen.replies?.push(finishReply(attributes, "stop_reason"));
  seen.model ??= attributes.model;
  seen.firstChunkMs ??= asNumber(attributes.ttft_ms);
  seen.error = failureOf(span);
  return seen;
}

function observe(span: OtlpSpan): Observation {
  if (span.name === "claude_code.llm_request") return observeCall(span);
  if (span.name === "claude_code.tool") return { kind: "tool", tool: { name: asLabel(span.attributes.tool_name) } };
  return span.name === "claude_code.interaction" ? { kind: "agent" } : {};
}

/** The spans of the command-line program, which the Claude Agent SDK runs too. */
export const claudeCode: Sender = {
  key: "claude-code",
  ownsScope: (name) => name.startsWith("com.anthropic.claude_code"),
  observe,
  attributes: { code: ["stop_reason"] },
  profile: {
    position: 55,
    name: "Claude Code",
    basis: "described",
    chips: {
      truncated: NEEDS_REASON,
      blocked: partly("A block shows only by the wording of the request's error.", UPGRADE),
      refusal: NEEDS_REASON,
      empty_response: NOT_RECORDED,
      stream_cut: NOT_RECORDED,
    },
    unreported: `Earlier releases record no stop reason. ${UPGRADE}`,
    setup: [
      "Set `CLAUDE_CODE_ENABLE_TELEMETRY=1`, `CLAUDE_CODE_ENHANCED_TELEMETRY_BETA=1`, `OTEL_TRACES_EXPORTER=otlp` and `OTEL_EXPORTER_OTLP_ENDPOINT`.",
    ],
  },
};
