import type { Json } from "@/lib/base/values";
import type { OtlpSpan } from "@/lib/otlp/types";
import type { RawError } from "@/lib/outcome/error-evidence";
import type { CallEvidence, Usage } from "@/lib/outcome/evidence";
import type { SentUsage } from "@/lib/outcome/usage";
import type { SenderProfile } from "../coverage/profile";
import type { SpanFacts, SpanKind, ToolRef, ToolRejection } from "../facts";
import type { PromptSource } from "../messages/events";
import type { Reply } from "../messages/reply";

/** What a reader finds in a span. It may hold text, and lives only until the facts are drawn from it. */
export interface Observation {
  kind?: SpanKind;
  variant?: string;
  library?: string;
  provider?: unknown;
  model?: unknown;
  servedModel?: unknown;
  compaction?: Usage;
  responseId?: unknown;
  responsesApi?: boolean;
  /** In place of a name that the sender is known to make of content. */
  name?: string;
  /** Places that may hold the finish or the output, the most trusted first. */
  replies?: (Reply | undefined)[];
  prompt?: PromptSource;
  usage?: SentUsage;
  /** A cache of the application gave the answer, with the counts of the call that filled it. */
  fromCache?: boolean;
  maxTokens?: number;
  streaming?: boolean;
  firstChunkMs?: number;
  elapsedMs?: number;
  givenUp?: boolean;
  toolChoice?: unknown;
  /** A model's answer, with LangChain's counts for it, in the output of a step that is no call. */
  relayed?: { reply: Reply; usage: Json };
  /** The tool that a tool span ran. */
  tool?: ToolRef;
  toolInput?: unknown;
  toolOutput?: unknown;
  /** For a sender that says in an attribute that it turned the tool call down. */
  toolRejected?: ToolRejection;
  /** For a sender that records a failure somewhere other than the span's status. With `names`, it replaces the exception. */
  error?: RawError & { from: string };
  guardrailVerdict?: SpanFacts["guardrailVerdict"];
  /** From a sender that has drawn the evidence itself, in place of sending text. */
  evidence?: Pick<
    SpanFacts,
    "exchange" | "output" | "outputFrom" | "promptBlocked" | "statusIncomplete" | "error" | "errorFrom"
  >;
}

/** An ending, with what a merge needs to know about the sender's word for it. */
export interface SenderEnding extends CallEvidence {
  /** `native`: the provider's own word. `default`: the sender writes a normal stop also when it has no word. */
  trust?: "native" | "default";
}

/**
 * - `name`: what the application calls a tool, an agent or a route. It is kept without any data in it.
 * - `label`: an id, a model or a version. It is kept unless it reads as text.
 * - `code`: kept only if it is a short code, or a list of them.
 * - `message`: part of the conversation, which is stored as content and never as an attribute.
 * - `content`: the user's data even when it is a number.
 * - `input`: a parameter, an argument or a fact about a person, which is content too.
 * - `unlisted`: kept if it is a number or a boolean.
 */
export type KeyRule = "name" | "label" | "code" | "message" | "content" | "input" | "unlisted";

/** A convention says where a value is; what the value means is for lib/outcome. */
export interface Sender {
  /** The value of a call's `sender`. */
  key: string;
  /** It reads every span of an instrumentation scope with such a name. */
  ownsScope?(name: string): boolean;
  /** It reads this span, whatever its scope. */
  matches?(span: OtlpSpan): boolean;
  observe(span: OtlpSpan): Observation;
  /** Corrects a call's ending for the sender's habits. It runs on stored facts, so a fix here improves history. */
  correct?(ending: SenderEnding, facts: SpanFacts): void;
  /** How its own attributes are stored while capture is off. A string that is listed nowhere is dropped. */
  attributes?: Partial<Record<KeyRule, string[]>>;
  profile: SenderProfile;
}
