import type { ErrorKind } from "@/lib/outcome/names";

export interface Failure {
  kind: ErrorKind;
  errorClass: string;
  message: string;
  status?: number;
  code?: string;
  /** How long the call takes to fail, where that is not at once. */
  afterMs?: number;
}

function http(kind: ErrorKind, status: number, errorClass: string, code: string, message: string): Failure {
  return { kind, status, errorClass, code, message: `${status} ${message}` };
}

export const TIMEOUT_FAILURE: Failure = {
  kind: "timeout",
  errorClass: "APIConnectionTimeoutError",
  message: "Request timed out.",
  afterMs: 30_000,
};
export const NETWORK_FAILURE: Failure = {
  kind: "network",
  errorClass: "APIConnectionError",
  message: "Connection error.",
};
export const ABORTED: Failure = {
  kind: "cancelled",
  errorClass: "APIUserAbortError",
  message: "Request was aborted.",
  afterMs: 1800,
};

export const OPENAI_FAILS = {
  rateLimit: http("rate_limit", 429, "RateLimitError", "rate_limit_exceeded", "Rate limit reached on tokens per min"),
  quota: http("quota", 429, "RateLimitError", "insufficient_quota", "You exceeded your current quota"),
  context: http("context_length", 400, "BadRequestError", "context_length_exceeded", "Over the maximum context length"),
  policy: http("content_filter", 400, "BadRequestError", "invalid_prompt", "Flagged as violating our usage policy"),
  server: http("server_error", 500, "InternalServerError", "server_error", "The server had an error"),
};

export const ANTHROPIC_FAILS = {
  rateLimit: http("rate_limit", 429, "RateLimitError", "rate_limit_error", "Over the rate limit for input tokens"),
  overloaded: http("overloaded", 529, "InternalServerError", "overloaded_error", "Overloaded"),
  context: http("context_length", 400, "BadRequestError", "invalid_request_error", "prompt is too long"),
  invalid: http("invalid_request", 400, "BadRequestError", "invalid_request_error", "tool_use without a tool_result"),
  auth: http("auth", 401, "AuthenticationError", "authentication_error", "invalid x-api-key"),
};

export const GEMINI_FAILS = {
  rateLimit: http("rate_limit", 429, "ApiError", "RESOURCE_EXHAUSTED", "Resource exhausted"),
  overloaded: http("overloaded", 503, "ApiError", "UNAVAILABLE", "The model is overloaded"),
  model: http("model_not_found", 404, "ApiError", "NOT_FOUND", "The model is not found for API version v1beta"),
};

export const BEDROCK_FAILS = {
  rateLimit: http("rate_limit", 429, "ThrottlingException", "ThrottlingException", "Too many tokens, please wait"),
};

export function isTransient({ kind }: Failure): boolean {
  return ["rate_limit", "overloaded", "server_error", "timeout", "network"].includes(kind);
}
