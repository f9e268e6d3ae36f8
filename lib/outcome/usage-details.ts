import { asCount, asList, asObject, isObject, type Json } from "../base/values";
import type { Usage } from "./evidence";

/** The tokens that cost more than others of their direction. */
export type UsageDetails = Pick<
  Usage,
  "cacheWrite" | "cacheWriteHour" | "audioInput" | "audioCacheRead" | "audioOutput" | "imageOutput"
>;

/** OpenAI names a count for each modality, and Gemini lists them. */
function tokensOf(modality: string, details: unknown): number | undefined {
  if (isObject(details)) return asCount(details[`${modality}_tokens`]);
  const own = asList(details).find(
    (item): item is Json =>
      isObject(item) && typeof item.modality === "string" && item.modality.toLowerCase() === modality,
  );
  return own && asCount(own.tokenCount ?? own.token_count ?? own.tokens);
}

/** OpenAI's count is part of the input. A token that is listed as read too is only read. */
function writtenToCache(usage: Json, { cache_write_tokens, cached_tokens }: Json): number | undefined {
  const written = asCount(cache_write_tokens);
  if (!written) return undefined;
  const input = asCount(usage.prompt_tokens ?? usage.input_tokens) ?? Number.POSITIVE_INFINITY;
  return asCount(Math.min(written, input - (asCount(cached_tokens) ?? 0)));
}

/** From any provider's own usage object. */
export function usageDetailsOf(usage: Json): UsageDetails {
  const input =
    usage.prompt_tokens_details ??
    usage.input_tokens_details ??
    usage.input_token_details ??
    usage.promptTokensDetails ??
    usage.input_tokens_by_modality;
  const output =
    usage.completion_tokens_details ??
    usage.output_tokens_details ??
    usage.output_token_details ??
    usage.candidatesTokensDetails ??
    usage.candidates_tokens_details ??
    usage.output_tokens_by_modality;
  const cached =
    asObject(input).cached_tokens_details ??
    usage.cacheTokensDetails ??
    usage.cache_tokens_details ??
    usage.cached_tokens_by_modality;
  const written = usage.cache_creation ?? asObject(input).cache_creation_token_details;
  const onBedrock = asList(usage.cacheDetails).find((item) => asObject(item).ttl === "1h");
  return {
    cacheWrite: writtenToCache(usage, asObject(input)),
    cacheWriteHour: asCount(asObject(written).ephemeral_1h_input_tokens ?? asObject(onBedrock).inputTokens),
    audioInput: tokensOf("audio", input),
    audioCacheRead: tokensOf("audio", cached),
    audioOutput: tokensOf("audio", output),
    imageOutput: tokensOf("image", output),
  };
}
