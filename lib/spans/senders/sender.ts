import type { OtlpSpan } from "@/lib/otlp/types";
import type { RawError } from "@/lib/outcome/error-evidence";
import type { CallEvidence } from "@/lib/outcome/evidence";
import type { SentUsage } from "@/lib/outcome/usage";
import type { SpanFacts, SpanKind, ToolRef } from "../facts";
import type { PromptSource } from "../messages/events";
import type { Reply } from "../messages/reply";

/** What a reader finds in a span. It may hold text, and lives only until the facts are drawn from it. */
export interface Observation {
  kind?: SpanKind;
  variant?: string;
  provider?: unknown;
  model?: unknown;
  responseId?: unknown;
  responsesApi?: boolean;
  /** Places that may hold the finish or the output, the most trusted first. */
  replies?: (Reply | undefined)[];
  prompt?: PromptSource;
  usage?: SentUsage;
  maxTokens?: number;
  streaming?: boolean;
  firstChunkMs?: number;
  toolChoice?: unknown;
  /** The tool that a tool span ran. */
  tool?: ToolRef;
  toolInput?: unknown;
  toolOutput?: unknown;
  /** For a sender that records a failure somewhere other than the span's status. */
  error?: RawError & { from: string };
  guardrailVerdict?: SpanFacts["guardrailVerdict"];
}

/** An ending, with what a merge needs to know about the sender's word for it. */
export interface SenderEnding extends CallEvidence {
  /** `native`: the provider's own word. `default`: the sender writes a normal stop also when it has no word. */
  trust?: "native" | "default";
}

/** A convention says where a value is; what the value means is for lib/outcome. */
export interface Sender {
  key: string;
  matches(span: OtlpSpan): boolean;
  observe(span: OtlpSpan): Observation;
  /** Corrects a call's ending for the sender's habits. It runs on stored facts, so a fix here improves history. */
  correct?(ending: SenderEnding, facts: SpanFacts): void;
}
