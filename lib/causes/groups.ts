import {
  type CauseKey,
  MISHANDLING_MARKS,
  OUTCOME_INFO,
  OUTCOMES,
  type Outcome,
  TROUBLE_MARKS,
} from "@/lib/outcome/names";

interface CauseGroup {
  title: string;
  description: string;
  causes: readonly CauseKey[];
}

/** Every cause once, by where to start looking. */
export const CAUSE_GROUPS: CauseGroup[] = [
  {
    title: "Looked like success",
    description: "HTTP 200, but not an answer.",
    causes: [
      "output_truncated",
      "provider_refusal",
      "empty_response",
      "stream_incomplete",
      "finish_error",
      "turn_incomplete",
    ],
  },
  {
    title: "Mishandled by the application",
    description: "The provider said how the call ended, and the code around it did the wrong thing.",
    causes: MISHANDLING_MARKS,
  },
  {
    title: "Trouble in an agent",
    description: "Each call may have ended well, and still the run went wrong.",
    causes: TROUBLE_MARKS,
  },
  {
    title: "May pass on a retry",
    description: "The request was sound. Capacity or the connection was not.",
    causes: ["rate_limit", "overloaded", "server_error", "timeout", "network"],
  },
  {
    title: "Will fail until something changes",
    description: "The request or the account needs fixing.",
    causes: ["context_length", "invalid_request", "content_filter", "quota", "auth", "model_not_found", "not_found"],
  },
  {
    title: "On your side, or unexplained",
    description: "Tools, guardrails, callers, and failures that left no clue.",
    causes: ["tool_error", "guardrail_blocked", "cancelled", "unknown"],
  },
];

/** The chip or mark whose icon and colour stand for a cause. Blocked shares Refusal's. */
export function outcomeOfCause(cause: CauseKey): Outcome {
  return OUTCOMES.find((outcome) => outcome !== "blocked" && OUTCOME_INFO[outcome].cause === cause) ?? "failed";
}
