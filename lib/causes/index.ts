import type { CauseKey } from "@/lib/outcome/names";

const guide = (title: string, summary: string): { title: string; summary: string } => ({ title, summary });

export const CAUSE_GUIDES: Record<CauseKey, { title: string; summary: string }> = {
  output_truncated: guide("Output cut off", "The model was still writing when it reached the output limit."),
  provider_refusal: guide("Declined or blocked", "The model declined, or the provider's filter withheld the answer."),
  empty_response: guide("Empty response", "The call succeeded with neither text nor a tool call in it."),
  stream_incomplete: guide("Stream cut", "The stream ended before the provider said that the answer was finished."),
  finish_error: guide("Finished with an error", "The request was accepted, but generation went wrong."),
  turn_incomplete: guide("Turn paused or unfinished", "The provider handed the turn back before it was done."),
  rate_limit: guide("Rate limited", "You sent more requests or tokens in a minute than your account allows."),
  quota: guide("Out of quota or credit", "The account has spent its credit or reached a daily or monthly cap."),
  timeout: guide("Timed out", "A deadline passed before the answer arrived."),
  network: guide("Connection failed", "The connection to the provider could not be made, or broke."),
  auth: guide("Credentials rejected", "The provider does not accept this key, or not for this request."),
  invalid_request: guide("Invalid request", "The provider rejected the request as it was written."),
  context_length: guide("Input too long", "The prompt does not fit the model's context window."),
  content_filter: guide("Rejected by a content filter", "The provider's policy filter ended the call with an error."),
  model_not_found: guide("Model not found", "The provider has no model by this name that your account can use."),
  not_found: guide("Resource not found", "Something that the request points at does not exist."),
  overloaded: guide("Provider overloaded", "The provider had no capacity for this model at that moment."),
  server_error: guide("Provider error", "The provider, or a gateway in front of it, failed on its side."),
  cancelled: guide("Cancelled by the caller", "Your side stopped the request before it finished."),
  guardrail_blocked: guide("Blocked by your guardrail", "A check in your own application stopped the request."),
  tool_error: guide("Tool failed", "A tool that the model asked for ended in an error."),
  unknown: guide("Unclassified failure", "The call failed, and the span does not say why."),
  tool_after_cutoff: guide("Tool ran after a cut-off", "A tool call was cut off half-written, and it was run anyway."),
  tool_call_dropped: guide("Tool call dropped", "The model asked for a tool, and the agent ended the turn instead."),
  pause_abandoned: guide("Paused turn abandoned", "The provider paused a turn, and nothing resumed it."),
  declined_retried: guide(
    "Declined request retried",
    "A declined request was sent again unchanged, to the same model.",
  ),
};
