import { fromKeys } from "../base/tables";
import { type BlockSource, CAUSE_MARKS, type CauseKey, type ErrorKind, OUTCOME_INFO } from "./names";

export const ERROR_KIND_LABELS: Record<ErrorKind, string> = {
  rate_limit: "Rate limit",
  quota: "Quota",
  timeout: "Timeout",
  network: "Network",
  auth: "Auth",
  invalid_request: "Invalid request",
  context_length: "Context length",
  content_filter: "Content filter",
  model_not_found: "Model not found",
  not_found: "Not found",
  overloaded: "Overloaded",
  server_error: "Server error",
  cancelled: "Cancelled",
  guardrail_blocked: "Guardrail",
  tool_error: "Tool error",
  unknown: "Failed",
};

export const CAUSE_LABELS: Record<CauseKey, string> = {
  ...fromKeys(CAUSE_MARKS, (mark) => OUTCOME_INFO[mark].label),
  auth: "Credentials rejected",
  cancelled: "Cancelled by the caller",
  content_filter: "Rejected by a content filter",
  context_length: "Input too long",
  empty_response: "Empty response",
  finish_error: "Finished with an error",
  guardrail_blocked: "Blocked by your guardrail",
  invalid_request: "Invalid request",
  model_not_found: "Model not found",
  network: "Connection failed",
  not_found: "Resource not found",
  output_truncated: "Output cut off",
  overloaded: "Provider overloaded",
  provider_refusal: "Declined or blocked",
  quota: "Out of quota or credit",
  rate_limit: "Rate limited",
  server_error: "Provider error",
  stream_incomplete: "Stream cut",
  timeout: "Timed out",
  tool_error: "Tool failed",
  turn_incomplete: "Turn paused or unfinished",
  unknown: "Unclassified failure",
};

export const BLOCK_SOURCE_LABELS: Record<BlockSource, string> = {
  provider_output: "Provider, on the answer",
  provider_prompt: "Provider, on the prompt",
  zespan_guardrail: "Your guardrail",
};
