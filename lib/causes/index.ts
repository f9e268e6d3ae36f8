import type { CauseKey } from "@/lib/outcome/names";
import { AUTH } from "./guides/auth";
import { BAD_TOOL_CALL } from "./guides/bad-tool-call";
import { CANCELLED } from "./guides/cancelled";
import { CONTENT_FILTER } from "./guides/content-filter";
import { CONTEXT_LENGTH } from "./guides/context-length";
import { DECLINED_RETRIED } from "./guides/declined-retried";
import { EMPTY_RESPONSE } from "./guides/empty-response";
import { FINISH_ERROR } from "./guides/finish-error";
import { GUARDRAIL_BLOCKED } from "./guides/guardrail-blocked";
import { INVALID_OUTPUT } from "./guides/invalid-output";
import { INVALID_REQUEST } from "./guides/invalid-request";
import { MODEL_NOT_FOUND } from "./guides/model-not-found";
import { NETWORK } from "./guides/network";
import { NOT_FOUND } from "./guides/not-found";
import { OUTPUT_TRUNCATED } from "./guides/output-truncated";
import { OVERLOADED } from "./guides/overloaded";
import { PAUSE_ABANDONED } from "./guides/pause-abandoned";
import { PROVIDER_REFUSAL } from "./guides/provider-refusal";
import { QUOTA } from "./guides/quota";
import { RATE_LIMIT } from "./guides/rate-limit";
import { REPETITION } from "./guides/repetition";
import { SERVER_ERROR } from "./guides/server-error";
import { STEP_LIMIT } from "./guides/step-limit";
import { STREAM_INCOMPLETE } from "./guides/stream-incomplete";
import { TIMEOUT } from "./guides/timeout";
import { TOOL_AFTER_CUTOFF } from "./guides/tool-after-cutoff";
import { TOOL_CALL_DROPPED } from "./guides/tool-call-dropped";
import { TOOL_ERROR } from "./guides/tool-error";
import { TOOL_LOOP } from "./guides/tool-loop";
import { TURN_INCOMPLETE } from "./guides/turn-incomplete";
import { UNKNOWN } from "./guides/unknown";
import type { CauseGuide } from "./types";

/** Large: keep it out of client components. */
export const CAUSE_GUIDES: Record<CauseKey, CauseGuide> = {
  auth: AUTH,
  bad_tool_call: BAD_TOOL_CALL,
  cancelled: CANCELLED,
  content_filter: CONTENT_FILTER,
  context_length: CONTEXT_LENGTH,
  declined_retried: DECLINED_RETRIED,
  empty_response: EMPTY_RESPONSE,
  finish_error: FINISH_ERROR,
  guardrail_blocked: GUARDRAIL_BLOCKED,
  invalid_output: INVALID_OUTPUT,
  invalid_request: INVALID_REQUEST,
  model_not_found: MODEL_NOT_FOUND,
  network: NETWORK,
  not_found: NOT_FOUND,
  output_truncated: OUTPUT_TRUNCATED,
  overloaded: OVERLOADED,
  pause_abandoned: PAUSE_ABANDONED,
  provider_refusal: PROVIDER_REFUSAL,
  quota: QUOTA,
  rate_limit: RATE_LIMIT,
  repetition: REPETITION,
  server_error: SERVER_ERROR,
  step_limit: STEP_LIMIT,
  stream_incomplete: STREAM_INCOMPLETE,
  timeout: TIMEOUT,
  tool_after_cutoff: TOOL_AFTER_CUTOFF,
  tool_call_dropped: TOOL_CALL_DROPPED,
  tool_error: TOOL_ERROR,
  tool_loop: TOOL_LOOP,
  turn_incomplete: TURN_INCOMPLETE,
  unknown: UNKNOWN,
};

/** The first thing to try, as one line of plain text. */
export function firstStep(cause: CauseKey): string {
  const [{ unfitted, title }] = CAUSE_GUIDES[cause].fixes;
  return unfitted ?? title;
}
