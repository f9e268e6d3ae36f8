import { asCount, asObject, firstOf, type Json } from "@/lib/base/values";
import type { SentUsage } from "@/lib/outcome/usage";
import { usageDetailsOf } from "@/lib/outcome/usage-details";

const INPUT = ["prompt_tokens", "input_tokens", "inputTokens", "promptTokenCount", "prompt_token_count"];
const OUTPUT = ["completion_tokens", "output_tokens", "outputTokens", "candidatesTokenCount", "candidates_token_count"];
const TOTAL = ["total_tokens", "totalTokens", "totalTokenCount", "total_token_count"];
const THOUGHTS = ["thoughtsTokenCount", "thoughts_token_count", "thoughtsTokens"];
const CACHED_INSIDE = ["cachedContentTokenCount", "cached_content_token_count", "cachedContentTokens"];
const CACHED_APART = ["cache_read_input_tokens", "cacheReadInputTokens"];
const CACHE_WRITE = ["cache_creation_input_tokens", "cacheWriteInputTokens"];

/** The counts in any provider's whole response, for senders that record them nowhere else. */
export function usageOfBody(body: Json): SentUsage {
  const usage = asObject(body.usage ?? body.usageMetadata ?? body.usage_metadata);
  const count = (keys: string[]): number | undefined => firstOf(usage, keys, asCount);
  const input = asObject(usage.prompt_tokens_details ?? usage.input_tokens_details ?? usage.input_token_details);
  const output = asObject(usage.completion_tokens_details ?? usage.output_tokens_details ?? usage.output_token_details);
  const total = count(TOTAL);
  const details = usageDetailsOf(usage);
  return {
    ...details,
    input: count(INPUT),
    output: count(OUTPUT),
    total,
    cacheRead: asCount(input.cached_tokens ?? input.cache_read) ?? count(CACHED_INSIDE) ?? count(CACHED_APART),
    cacheWrite: count(CACHE_WRITE) ?? asCount(input.cache_creation) ?? details.cacheWrite,
    reasoning: asCount(output.reasoning_tokens ?? output.reasoning) ?? count(THOUGHTS),
    // Anthropic gives no total, and leaves the cache out of its input. Where there is a total, it tells.
    cacheExcluded: total === undefined && usage.input_tokens !== undefined,
  };
}

/** The output limit among a request's settings, by any provider's name for it. */
export function limitOf(settings: Json): number | undefined {
  return firstOf(settings, LIMITS, asCount);
}

const LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens", "maxOutputTokens", "maxTokens"];
