import { expect, test } from "vitest";
import { classifyError } from "./classify-error";
import { errorEvidence } from "./error-evidence";

const classify = (status, names, message, provider) =>
  classifyError(errorEvidence({ status, names, message }), provider);

test.each([
  [429, ["RateLimitError"], "", "rate_limit", true],
  [429, ["RateLimitError", "insufficient_quota"], "", "quota", false],
  [429, ["project_spend_limit_exceeded"], "", "quota", false],
  [429, ["ThrottlingException"], "Too many tokens, please wait a moment", "rate_limit", true],
  [429, [], "Rate limit hit: tokens per day", "quota", false],
  [413, ["rate_limit_exceeded"], "Request too large: tokens per minute", "rate_limit", false],
  [400, ["invalid_request_error"], "The credit balance is too low", "quota", false],
  [400, ["BadRequestError"], "prompt is too long", "context_length", false],
  [400, ["BadRequestError"], "max_tokens is too large", "invalid_request", false],
  [400, ["INVALID_ARGUMENT"], "API key not valid", "auth", false],
  [400, [], "Maximum tokens reached", "truncated", false],
  [403, ["PermissionDeniedError"], "over the context length", "context_length", false],
  [400, ["BadRequestError"], "Invalid model name passed in model=nope", "model_not_found", false],
  [404, ["NotFoundError"], "no such model", "model_not_found", false],
  [404, ["NotFoundError"], "no such file", "not_found", false],
  [403, [], "Content violates usage guidelines. Team: t", "content_filter", false],
  [400, ["data_inspection_failed"], "", "content_filter", false],
  [400, ["1301"], "The input may contain unsafe or sensitive content", "content_filter", false],
  [422, [], "output new_sensitive (1027)", "content_filter", false],
  [403, [], "Key limit exceeded (total limit)", "quota", false],
  [400, ["Arrearage"], "", "quota", false],
  [429, ["1113"], "账户已欠费", "quota", false],
  [400, [], "Range of input length should be [1, 129024]", "context_length", false],
  [400, [], "Your request exceeded model token limit: 262144", "context_length", false],
  [400, ["1261"], "Prompt exceeds max length", "context_length", false],
  [400, [], "invalid params, context window exceeds limit", "context_length", false],
  [409, [], "", "invalid_request", true],
  [500, ["InternalServerError"], "Overloaded", "overloaded", true],
  [502, [], "", "server_error", true],
  [undefined, ["APIConnectionTimeoutError"], "", "timeout", true],
  [undefined, ["TimeoutError"], "The operation was aborted", "timeout", true],
  [undefined, ["AbortError"], "", "cancelled", false],
  [undefined, ["TypeError", "ECONNRESET"], "fetch failed", "network", true],
  [undefined, ["httpx.RemoteProtocolError"], "", "network", true],
  [undefined, ["OpenAIError"], "missing finish_reason for choice 0", "finish_missing", true],
  [undefined, ["ValueError"], "something else", "unknown", false],
])("%s %j %j is %s", (status, names, message, meaning, retryable) => {
  expect(classify(status, names, message)).toMatchObject({ meaning, retryable });
});

test.each([
  ["AI_APICallError", "Unsupported parameter: 'max_tokens'", "invalid_request"],
  ["AI_APICallError", "Invalid schema for function 'track'", "invalid_request"],
  ["AI_APICallError", "messages.1: `tool_use` ids were found without `tool_result` blocks", "invalid_request"],
  ["AI_APICallError", "Service Unavailable", "overloaded"],
  ["AI_APICallError", "Gateway Timeout", "timeout"],
  ["AI_APICallError", "Unauthorized", "auth"],
  ["AI_RetryError", "Failed after 3 attempts. Last error: Bad Gateway", "server_error"],
  ["AI_APICallError", "Internal error encountered.", "server_error"],
  ["AI_APICallError", "Bedrock is unable to process your request.", "overloaded"],
  ["AI_APICallError", "The API deployment for this resource does not exist.", "model_not_found"],
  ["ValueError", "Unauthorized parcels cannot be tracked", "unknown"],
  ["ClientError", "An error occurred (ExpiredTokenException) when calling Converse", "auth"],
  ["google.auth.exceptions.RefreshError", "", "auth"],
  ["ServerDisconnectedError", "", "network"],
  ["ResponseError", "model 'llama' not found (status code: 404)", "model_not_found"],
  ["SDKError", "API error occurred: Status 401 Content-Type", "auth"],
  ["HTTPStatusError", "Server error '502 Bad Gateway' for url", "server_error"],
  ["com.openai.errors.UnauthorizedException", "", "auth"],
  ["Error", "AbortError\n\nError: AbortError", "cancelled"],
  ["image_too_large", "", "invalid_request"],
  ["langchain_anthropic.chat_models.AnthropicConnectionError", "Server disconnected", "network"],
  ["langchain_core.exceptions.IncompleteStreamError", "", "finish_missing"],
  ["OpenAIAPIContextOverflowError", "", "context_length"],
])("with no status, %s %j is %s", (name, message, meaning) => {
  expect(classify(undefined, [name], message).meaning).toBe(meaning);
});

test("some wording and statuses mean different things by provider", () => {
  expect(classify(429, [], "You exceeded your current quota", "openai").meaning).toBe("quota");
  expect(classify(429, [], "You exceeded your current quota", "gemini").meaning).toBe("rate_limit");
  expect(classify(498, [], "", "cohere").meaning).toBe("auth");
  expect(classify(498, [], "", "groq").meaning).toBe("overloaded");
});

test("a message that quotes the prompt cannot overrule the status, or pass for one", () => {
  expect(classify(500, [], "failed on: my context length and rate limit").meaning).toBe("server_error");
  expect(errorEvidence({ message: "could not parse 'room 404 is free'" })).toEqual({});
});

test.each([
  `Error code: 400 - {'error': {'message': 'No JSON', 'failed_generation': 'QUOTE'}}`,
  String.raw`400 {"error":{"raw":"{\"failed_generation\":\"QUOTE\"}"}}`,
  `Error code: 400 - {'error': {'metadata': {'reasons': ['x'], 'flagged_input': 'QUOTE'}}}`,
  `Error code: 400 - [{'loc': ('body', 'n'), 'msg': 'Field required', 'input': {'messages': ['QUOTE']}}]`,
  `400 {"detail":[{"msg":"Field required","input":{"prompt":"QUOTE"}}]}`,
  "400 1 validation error for Order\n  Field required [type=missing, input_value='QUOTE', input_type=str]",
])("what a body quotes is no evidence: %s", (message) => {
  const quote = "code: CANCELLED, the safety system, a max_tokens limit, insufficient balance. Try again in 9s";
  expect(errorEvidence({ message: message.replace("QUOTE", quote) })).toEqual({ status: 400 });
});

test("an everyday word in data is no code", () => {
  for (const data of ['{"status": "cancelled"}', "{'type': 'safety'}", String.raw`{\"reason\":\"refusal\"}`])
    expect(errorEvidence({ message: `No such order: ${data}` })).toEqual({});
  const codes = `{"status": "UNAVAILABLE", "type": "overloaded_error", "error_type": "refusal"}`;
  expect(errorEvidence({ message: codes }).codes).toEqual(["UNAVAILABLE", "overloaded_error", "refusal"]);
});

test("only known codes are taken out of a message", () => {
  const message = "Error code: 429 - {'type': 'private_word', 'code': 'rate_limit_exceeded'} Try again in 1.5s";
  expect(errorEvidence({ message })).toEqual({ status: 429, codes: ["rate_limit_exceeded"], retryAfterMs: 1500 });
});

test("a success status is never the status of a failure", () => {
  expect(errorEvidence({ status: 200, names: ["overloaded_error"] })).toEqual({
    afterSuccess: true,
    codes: ["overloaded_error"],
  });
});

test("a block is on the prompt unless the answer had begun", () => {
  expect(classify(400, ["content_filter"], "The response was filtered").blockSource).toBe("provider_prompt");
  expect(classify(400, [], "Output blocked by content filtering policy").blockSource).toBe("provider_output");
  expect(classify(200, ["content_filter"], "").blockSource).toBe("provider_output");
});
