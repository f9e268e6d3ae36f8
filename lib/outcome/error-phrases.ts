import type { ErrorMeaning } from "./error-names";

interface PhraseFamily {
  pattern: RegExp;
  /** Absent on families that only qualify another. */
  meaning?: ErrorMeaning;
  /** A message can quote the prompt, so beside an HTTP status a family counts only if it fits that status. */
  fits?: (status: number | undefined) => boolean;
}

function noneOr(...statuses: number[]): (status: number | undefined) => boolean {
  return (status) => status === undefined || statuses.includes(status);
}

const noneOrServer = (status: number | undefined): boolean => status === undefined || status >= 500;

/** Matched against the message in lower case; the first that fits wins. The keys are stored, so never rename one. */
export const PHRASE_FAMILIES = {
  output_limit: {
    pattern:
      /maximum tokens reached|length limit was reached|model output limit was reached|max completion tokens reached|max_tokens (?:length )?limit|incompletedetails\(reason=\\?'max_output_tokens/,
    meaning: "truncated",
    fits: noneOr(400),
  },
  no_finish: {
    pattern: /missing finish_reason|stream ended (?:without|before a finish_reason)|did not receive done/,
    meaning: "finish_missing",
    fits: noneOr(),
  },
  credit_spent: {
    pattern:
      /credit balance is too low|reached your specified|credits are depleted|insufficient (?:balance|credits)|used all available credits|spending limit|(?:budget|key) limit exceeded|欠费|余额不足/,
    meaning: "quota",
    fits: noneOr(400, 402, 403, 422, 429),
  },
  long_period: { pattern: /per ?day|\/ month/, meaning: "quota", fits: noneOr(429) },
  current_quota: { pattern: /exceeded your current quota/, meaning: "quota", fits: noneOr(400, 402, 403, 422, 429) },
  no_capacity: { pattern: /high demand|tier capacity exceeded/, meaning: "overloaded", fits: noneOr(429, 503) },
  rate_limit: {
    pattern:
      /rate limit|resource (?:has been )?exhausted|tokens per min|too many tokens, please wait|too many requests/,
    meaning: "rate_limit",
    fits: noneOr(413, 429),
  },
  overloaded: {
    pattern: /overloaded|server busy|service is currently unavailable|bedrock is unable to process/,
    meaning: "overloaded",
    fits: (status) => noneOrServer(status) || status === 429,
  },
  bad_setting: {
    pattern:
      /max_tokens is too large|maximum allowed number of output tokens|streaming is required|unsupported (?:parameter|value)|invalid schema for (?:function|response_format)|ids were found without/,
    meaning: "invalid_request",
    fits: noneOr(400, 422),
  },
  context_length: {
    pattern:
      /context length|exceeds the context window|exceed context limit|(?:prompt|input) is too long|too many input tokens|maximum number of tokens allowed|maximum (?:prompt|model) length|available context size|reduce the length of the messages|too many tokens: total|tokens \+ `max_new_tokens`|`inputs` must have less than|range of input length should be|exceeded model token limit|prompt exceeds max length|context window exceeds limit/,
    meaning: "context_length",
    fits: noneOr(400, 403, 422),
  },
  output_blocked: {
    pattern:
      /output blocked by|rejected by the content filter|candidate was blocked due to|incompletedetails\(reason=\\?'content_filter|output data may contain inappropriate|output new_sensitive|moderation_stage\W{1,6}output/,
    meaning: "content_filter",
    fits: noneOr(400, 422),
  },
  content_policy: {
    pattern:
      /content (?:management|filtering) policy|safety system|violating our usage policy|content exists risk|input was flagged|response was blocked due to|content violates usage guidelines|input new_sensitive|unsafe or sensitive content|不安全或敏感内容/,
    meaning: "content_filter",
    fits: noneOr(400, 403, 422),
  },
  unknown_model: {
    pattern:
      /model identifier is invalid|not a valid model id|invalid model name passed|not found for api version|no endpoints found|model \S{1,120} does not exist|deployment for this resource does not exist|^model: /,
    meaning: "model_not_found",
    fits: noneOr(400, 404),
  },
  names_model: { pattern: /\bmodels?\b/, meaning: "model_not_found", fits: (status) => status === 404 },
  bad_key: {
    pattern: /api key not valid|incorrect api key|invalid x-api-key/,
    meaning: "auth",
    fits: noneOr(400, 401, 403),
  },
  timed_out: {
    pattern: /timed out|due to timeout|the configured (?:httpclient\.)?timeout/,
    meaning: "timeout",
    fits: noneOr(408, 504, 524),
  },
  aborted: {
    pattern:
      /was aborted|^aborterror\b|(?:task|operation) was cancell?ed|function span cancelled|^abandoned stream$|^java\.io\.ioexception: closed$/,
    meaning: "cancelled",
    fits: noneOr(499),
  },
  connection: {
    pattern:
      /fetch failed|\bterminated\b|cannot connect to api|connection (?:error|reset|refused|closed)|socket hang up|response ended prematurely|peer closed connection|error reading from the stream/,
    meaning: "network",
    fits: noneOr(),
  },
  server_fault: {
    pattern:
      /server had an error|internal server error|internal error (?:has occurred|encountered)|error occurred while processing your request|encountered while running the model|model runner has unexpectedly stopped/,
    meaning: "server_error",
    fits: noneOr(),
  },
  response_incomplete: { pattern: /terminal (?:state|event) \W{1,3}response\.incomplete/ },
  per_minute: { pattern: /perminute/ },
  oversized: { pattern: /request too large/ },
} satisfies Record<string, PhraseFamily>;

export type Phrase = keyof typeof PHRASE_FAMILIES;

export const FAMILIES = Object.entries(PHRASE_FAMILIES) as [Phrase, PhraseFamily][];

export function isPhrase(name: unknown): name is Phrase {
  return typeof name === "string" && Object.hasOwn(PHRASE_FAMILIES, name);
}

export function phrasesIn(message: string): Phrase[] {
  const lower = message.toLowerCase();
  return FAMILIES.filter(([, family]) => family.pattern.test(lower)).map(([phrase]) => phrase);
}

export function firstFittingPhrase(
  phrases: readonly Phrase[],
  status: number | undefined,
): { phrase: Phrase; meaning: ErrorMeaning } | undefined {
  for (const [phrase, { meaning, fits }] of FAMILIES) {
    if (meaning && phrases.includes(phrase) && fits?.(status)) return { phrase, meaning };
  }
  return undefined;
}
