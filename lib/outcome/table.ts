import type { OutcomeFields } from "./names";

export interface OutcomeRecord {
  /** A `mishandling` is a mark that is also a cause. Only `ok` is said of a whole `trace`. */
  kind: "chip" | "mark" | "mishandling" | "trace";
  /** Stored history is read by this number, so it never changes and is never used again. From 0 to 30. */
  bit: number;
  label: string;
  hint: string;
  /** The page of fix steps, where the outcome alone decides it. */
  cause?: string;
  /** Warm hues are degraded answers, violets declined ones, reds failures, blues the application's own mishandling. */
  color: readonly [light: string, dark: string];
  /** A Lucide icon, which tells outcomes apart without colour. */
  icon: string;
  /** Up to 1, nothing is known to be wrong. A chip has 3, since it says more than the failure that may come with it. */
  severity: 0 | 1 | 2 | 3;
  /** The call gave no usable answer, and nobody meant it to end so. */
  bad?: true;
  /** The name of its rate in the API and in alert rules. */
  rate?: string;
  /** The field whose evidence explains it. */
  field?: keyof OutcomeFields;
  /** Whether a span has this chip. Marks depend on each other, and on the rest of the trace. */
  when?: (fields: OutcomeFields) => boolean | undefined;
}

/** Every list of outcomes is made from this, in this order. Links, scripts and senders rely on the keys. */
export const OUTCOME_TABLE = {
  ok: {
    kind: "trace",
    bit: 0,
    label: "OK",
    hint: "Every call reported a normal ending",
    color: ["#d9dbe1", "#34363e"],
    icon: "Check",
    severity: 0,
  },
  truncated: {
    kind: "chip",
    bit: 1,
    label: "Truncated",
    hint: "The answer hit the output limit",
    cause: "output_truncated",
    color: ["#e58a00", "#f5a524"],
    icon: "Scissors",
    severity: 3,
    bad: true,
    rate: "truncated_rate",
    field: "truncated",
    when: (fields) => fields.truncated,
  },
  blocked: {
    kind: "chip",
    bit: 2,
    label: "Blocked",
    hint: "The provider stopped the prompt or the answer",
    cause: "provider_refusal",
    color: ["#7445e0", "#9775fa"],
    icon: "Shield",
    severity: 3,
    bad: true,
    rate: "blocked_rate",
    field: "blocked",
    when: (fields) => fields.blocked && fields.block_source !== "zespan_guardrail",
  },
  refusal: {
    kind: "chip",
    bit: 3,
    label: "Refusal",
    hint: "The model declined",
    cause: "provider_refusal",
    color: ["#c94fd1", "#e58ae8"],
    icon: "Hand",
    severity: 3,
    bad: true,
    rate: "refusal_rate",
    field: "refusal",
    when: (fields) => fields.refusal,
  },
  empty_response: {
    kind: "chip",
    bit: 4,
    label: "Empty response",
    hint: "Neither text nor a tool call came back",
    cause: "empty_response",
    color: ["#a39a12", "#dcd65a"],
    icon: "CircleDashed",
    severity: 3,
    bad: true,
    rate: "empty_response_rate",
    field: "empty_response",
    when: (fields) => fields.empty_response,
  },
  stream_cut: {
    kind: "chip",
    bit: 5,
    label: "Stream cut",
    hint: "The stream ended with no finish signal",
    cause: "stream_incomplete",
    color: ["#b4501a", "#d9743a"],
    icon: "Unplug",
    severity: 3,
    bad: true,
    rate: "stream_cut_rate",
    field: "finish_missing",
    when: (fields) => fields.finish_missing,
  },
  failed: {
    kind: "mark",
    bit: 6,
    label: "Failed",
    hint: "A call, embedding or tool ended in an error",
    color: ["#e5383f", "#f2555a"],
    icon: "X",
    severity: 2,
    bad: true,
    rate: "error_rate",
    field: "error_kind",
  },
  guardrail: {
    kind: "mark",
    bit: 7,
    label: "Your guardrail",
    hint: "The application's own guardrail blocked it",
    cause: "guardrail_blocked",
    color: ["#7f8cf0", "#a9b4ff"],
    icon: "OctagonMinus",
    severity: 2,
    field: "blocked",
  },
  finish_error: {
    kind: "mark",
    bit: 8,
    label: "Finish error",
    hint: "The provider reported an error as the finish",
    cause: "finish_error",
    color: ["#9f1d4a", "#ff9db5"],
    icon: "TriangleAlert",
    severity: 2,
    bad: true,
    field: "finish_error",
  },
  incomplete: {
    kind: "mark",
    bit: 9,
    label: "Incomplete",
    hint: "The turn was paused or ended early",
    cause: "turn_incomplete",
    color: ["#8a6d3b", "#e3c9a0"],
    icon: "CirclePause",
    severity: 2,
    field: "incomplete",
  },
  cancelled: {
    kind: "mark",
    bit: 10,
    label: "Cancelled",
    hint: "The caller stopped the request",
    cause: "cancelled",
    color: ["#5b6b82", "#94a3b8"],
    icon: "Ban",
    severity: 1,
    field: "error_kind",
  },
  likely_truncated: {
    kind: "mark",
    bit: 11,
    label: "Likely truncated",
    hint: "No cut-off was reported, yet the output reached the limit",
    cause: "output_truncated",
    color: ["#c9a06a", "#a8875a"],
    icon: "ScissorsLineDashed",
    severity: 2,
  },
  not_reported: {
    kind: "mark",
    bit: 12,
    label: "Not reported",
    hint: "The sender did not record how this call ended",
    color: ["#9c9ea8", "#666975"],
    icon: "CircleQuestionMark",
    severity: 1,
    rate: "not_reported_rate",
    field: "finish_normalized",
  },
  tool_after_cutoff: {
    kind: "mishandling",
    bit: 13,
    label: "Tool ran after cut-off",
    hint: "A half-written tool call was run anyway",
    cause: "tool_after_cutoff",
    color: ["#0b8f83", "#2cc9b7"],
    icon: "Wrench",
    severity: 2,
  },
  tool_call_dropped: {
    kind: "mishandling",
    bit: 14,
    label: "Tool call dropped",
    hint: "The model asked for a tool and nothing followed",
    cause: "tool_call_dropped",
    color: ["#1592c4", "#56c2ee"],
    icon: "Unlink",
    severity: 2,
  },
  pause_abandoned: {
    kind: "mishandling",
    bit: 15,
    label: "Pause abandoned",
    hint: "A paused turn was never resumed",
    cause: "pause_abandoned",
    color: ["#0f5f73", "#3f93a8"],
    icon: "TimerOff",
    severity: 2,
  },
  declined_retried: {
    kind: "mishandling",
    bit: 16,
    label: "Declined, then retried",
    hint: "A declined request was sent again unchanged",
    cause: "declined_retried",
    color: ["#2456a8", "#7fa6e6"],
    icon: "Repeat2",
    severity: 2,
  },
} as const satisfies Record<string, OutcomeRecord>;
