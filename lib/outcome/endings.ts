import { fromKeys, keysWith } from "../base/tables";
import { OUTCOME_INFO, type Outcome } from "./names";

interface EndingRecord {
  /** Only where no outcome is the same event. Otherwise it has the name of the one that it is drawn as. */
  label?: string;
  hint: string;
  /** The caller was left without a usable answer, and nobody meant it to end so. */
  bad?: true;
  /** The chip or mark whose colour and icon it shares. */
  drawnAs: Outcome;
}

/** How a run can end. Every list of endings is made from this, in this order. Links and scripts rely on the keys. */
const TABLE = {
  answered: { label: "Answered", hint: "The last call stopped normally", drawnAs: "ok" },
  truncated: { hint: "The last answer hit the output limit", bad: true, drawnAs: "truncated" },
  blocked: { hint: "The provider stopped the last call", bad: true, drawnAs: "blocked" },
  refusal: { hint: "The model declined, and that was its last word", bad: true, drawnAs: "refusal" },
  empty_response: {
    hint: "The last call brought neither text nor a tool call",
    bad: true,
    drawnAs: "empty_response",
  },
  stream_cut: { hint: "The last stream ended with no finish signal", bad: true, drawnAs: "stream_cut" },
  step_limit: { hint: "It ran out of steps, tokens or money", bad: true, drawnAs: "step_limit" },
  invalid_output: {
    hint: "Its final output failed its parser or schema",
    bad: true,
    drawnAs: "invalid_output",
  },
  failed: { hint: "The last call or the agent ended in an error", bad: true, drawnAs: "failed" },
  waiting: { label: "Waiting", hint: "It stopped for a person or an approval", drawnAs: "incomplete" },
  cancelled: { hint: "The caller aborted it", drawnAs: "cancelled" },
  guardrail: { hint: "The application's own guardrail stopped it", drawnAs: "guardrail" },
  ended_on_tool: {
    label: "Ended on a tool",
    hint: "The last call asked for a tool, and no call followed",
    drawnAs: "tool_call_dropped",
  },
  unknown: { label: "Unknown", hint: "The spans do not say how it ended", drawnAs: "not_reported" },
} as const satisfies Record<string, EndingRecord>;

export type RunEnding = keyof typeof TABLE;
export const RUN_ENDINGS = Object.keys(TABLE) as readonly RunEnding[];
export const ENDING_INFO: Record<RunEnding, EndingRecord & { label: string }> = fromKeys(RUN_ENDINGS, (ending) => ({
  label: OUTCOME_INFO[TABLE[ending].drawnAs].label,
  ...TABLE[ending],
}));
export const BAD_ENDINGS: readonly RunEnding[] = keysWith(TABLE, "bad");

export function isBadEnding(ending: RunEnding | null): boolean {
  return ending !== null && ENDING_INFO[ending].bad === true;
}
