import type { RunEnding } from "@/lib/outcome/endings";
import type { Reason, Usage } from "@/lib/outcome/evidence";
import type { Cause, Chip, Mark, MishandlingMark, OutcomeFields } from "@/lib/outcome/names";
import type { SpanDimension } from "./dimension-keys";
import type { LogFacts, SpanFacts, SpanPlace } from "./facts";
import type { Framework } from "./run/frameworks";

export type { LogFacts, Reason, SpanFacts, Usage };

/** What a project allows to be stored. */
export interface ContentPolicy {
  captureContent: boolean;
  /** Attribute keys that the project keeps and filters by, beyond the allowlist. */
  keptAttributes: readonly string[];
  /** Keys the hash that tells whether two prompts are the same. */
  hashKey: string;
}

export type StoredValue = string | number | boolean | (string | number | boolean)[];
export type StoredAttributes = Record<string, StoredValue>;

export interface StoredEvent {
  name: string;
  /** Since the span's start. */
  offsetMs: number;
}

export interface MessagePart {
  type: "text" | "reasoning" | "refusal" | "tool_call" | "tool_result" | "other";
  text: string;
  /** The tool's name. */
  name?: string;
}

export interface Message {
  role: string;
  parts: MessagePart[];
}

/** Present only with content capture on. */
export interface SpanContent {
  input: Message[];
  output: Message[];
  errorMessage?: string;
  /** Text was left out to stay under the size cap. */
  capped?: true;
}

export interface SpanReading {
  name: string;
  facts: SpanFacts;
  attributes: StoredAttributes;
  events: StoredEvent[];
  content?: SpanContent;
}

export interface LogReading {
  facts: LogFacts;
  content?: SpanContent;
}

export interface StoredSpan extends SpanReading {
  spanId: string;
  parentSpanId: string | null;
  startUs: number;
  endUs: number;
  /** How far its sender's clock was ahead of ours when it first came: see `clock.ts`. */
  aheadMs?: number;
  /** The span's own status was an error. */
  errored: boolean;
}

export interface StoredLog extends LogReading {
  spanId: string;
  timeUs: number;
}

/** From the span's own attributes, else its nearest ancestor's, else the resource's. */
export interface SpanDimensions extends Partial<Record<SpanDimension, string>> {
  /** Values of the project's kept attribute keys, as text. */
  kept?: Record<string, string>;
  /** How many spans it stands for, where a sampler said so. */
  weight?: number;
}

export type SpanRole = "call" | "wrapper" | "embedding" | "tool" | "agent" | "guardrail" | "other";

/** `repaired`: a retry or fallback ended well afterwards. `final`: none is known to have. */
export type Impact = "repaired" | "final";

export interface Mishandling {
  mark: MishandlingMark;
  /** The other span involved: the tool that ran, the repeated call, or the parent that moved on. */
  otherSpanId: string;
}

/** What a run's caller was left with, by the spans received so far. */
export interface Run {
  ending: RunEnding;
  /** One sentence, free of content. */
  why: string;
  /** The span that the run takes its model and other dimensions from: its last call, else its agent. */
  lastWordId: string;
}

/** A span as understood among the other spans of its trace. */
export interface DerivedSpan {
  span: StoredSpan;
  /** Exactly one of the spans that describe a request is its `call`; the others are `wrapper`s. */
  role: SpanRole;
  /** On a wrapper or nested duplicate: the span that carries the call. */
  callSpanId?: string;
  /** The same, where that span is in another trace. */
  countedIn?: SpanPlace;
  /** The key of the instrumentation library that recorded the call. */
  sender?: string;
  /** The agent framework that the span ran in. */
  framework?: Framework;
  /** It works for a tool or a guardrail, or is a gateway's earlier try, and so takes none of the steps of the agent above. */
  isAside?: true;
  provider?: string;
  model?: string;
  /** Empty on wrappers, so that adding up a trace counts nothing twice. */
  usage: Usage;
  /** A request of its own on the way to this one. It is priced with the call, and is not in its counts. */
  compaction?: Usage;
  maxTokens?: number;
  /** The end of the provider's id for the response: see `idTail`. */
  responseId?: string;
  streaming?: boolean;
  timeToFirstTokenMs?: number;
  /** The tools that a call asked for, or the tool that a tool span ran. */
  tools: string[];
  dimensions: SpanDimensions;
  /** Its operation by the rules of 0.1.0, where that is another. */
  formerOperation?: string;
  /** A span that has yet to arrive would give it another operation. */
  provisional?: true;
  outcome: OutcomeFields;
  chips: Chip[];
  marks: Mark[];
  cause: Cause | null;
  reasons: Reason[];
  /** A well-formed finish word that is not in the vocabulary. */
  unknownFinishWord?: string;
  /** Names of the stated fields whose value broke its rule. */
  droppedFields?: string[];
  /** Set on calls that have a cause. */
  impact?: Impact;
  /** On such a call: the span of the next attempt at the same request, however that ended. */
  retriedBy?: string;
  mishandlings: Mishandling[];
  /** With the mark `tool_loop`, where the tool's own spans show the loop. */
  loop?: { times: number; failing: boolean };
  /** In a trace that is a run, on the one span that decided its ending. */
  decides?: Run;
  /** The span's content joined with that of its log records. */
  content?: SpanContent;
}
