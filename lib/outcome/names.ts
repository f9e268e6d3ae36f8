import { type KeysWhere, keysWhere } from "../base/tables";
import { OUTCOME_TABLE, type OutcomeRecord } from "./table";

// Links, scripts and senders rely on these names.

export const FINISHES = [
  "stop",
  "length",
  "tool_calls",
  "content_filter",
  "refusal",
  "error",
  "other",
  "unknown",
] as const;
export type Finish = (typeof FINISHES)[number];

export const BLOCK_SOURCES = ["provider_output", "provider_prompt", "zespan_guardrail"] as const;
export type BlockSource = (typeof BLOCK_SOURCES)[number];

export const ERROR_KINDS = [
  "rate_limit",
  "quota",
  "timeout",
  "network",
  "auth",
  "invalid_request",
  "context_length",
  "content_filter",
  "model_not_found",
  "not_found",
  "overloaded",
  "server_error",
  "cancelled",
  "guardrail_blocked",
  "tool_error",
  "unknown",
] as const;
export type ErrorKind = (typeof ERROR_KINDS)[number];

/** What the Outcome filter offers. `ok` is a trace with calls and no chip, mark or errored span. */
export type Outcome = keyof typeof OUTCOME_TABLE;
export const OUTCOMES = Object.keys(OUTCOME_TABLE) as readonly Outcome[];
export const OUTCOME_INFO: Record<Outcome, OutcomeRecord & { cause?: CauseKey }> = OUTCOME_TABLE;

export type Chip = KeysWhere<typeof OUTCOME_TABLE, { kind: "chip" }>;
export const CHIPS: readonly Chip[] = keysWhere(OUTCOME_TABLE, { kind: "chip" });

/** The application mishandled an ending. */
export type MishandlingMark = KeysWhere<typeof OUTCOME_TABLE, { kind: "mishandling" }>;
export const MISHANDLING_MARKS: readonly MishandlingMark[] = keysWhere(OUTCOME_TABLE, { kind: "mishandling" });

/** Trouble in an agent. None moves a call's rates. */
export type TroubleMark = KeysWhere<typeof OUTCOME_TABLE, { kind: "trouble" }>;
export const TROUBLE_MARKS: readonly TroubleMark[] = keysWhere(OUTCOME_TABLE, { kind: "trouble" });

/** The marks that are also causes, each with a page of fix steps and issues. A span has them beside its own cause. */
export const CAUSE_MARKS: readonly (MishandlingMark | TroubleMark)[] = [...MISHANDLING_MARKS, ...TROUBLE_MARKS];

export type Mark = Exclude<Outcome, Chip | "ok">;
export const MARKS: readonly Mark[] = [...keysWhere(OUTCOME_TABLE, { kind: "mark" }), ...CAUSE_MARKS];

export const CAUSES = [
  "output_truncated",
  "provider_refusal",
  "empty_response",
  "stream_incomplete",
  "finish_error",
  "turn_incomplete",
  ...ERROR_KINDS,
] as const;
/** Trouble in an agent is a span's own cause where it explains how the span ended. */
export type Cause = (typeof CAUSES)[number] | TroubleMark;

/** Everything with a page under /causes, and so everything the `cause` filter takes. */
export const CAUSE_KEYS = [...CAUSES, ...CAUSE_MARKS] as const;
export type CauseKey = (typeof CAUSE_KEYS)[number];

/** Enums, flags, numbers and short codes, never text, so that they work with content capture off. */
export interface OutcomeFields {
  finish_normalized?: Finish;
  finish_raw?: string;
  truncated?: true;
  blocked?: true;
  block_source?: BlockSource;
  refusal?: true;
  empty_response?: true;
  finish_missing?: true;
  incomplete?: true;
  finish_error?: true;
  error_kind?: ErrorKind;
  error_class?: string;
  provider_code?: string;
  http_status?: number;
  retryable?: true;
  retry_after_ms?: number;
  attempt?: number;
}
