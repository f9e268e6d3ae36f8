import type { ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "@/lib/spans/types";
import { findModel, type ModelName } from "./models";

/** Dollars for a million tokens. A long prompt raises the rate of all the call's tokens. */
function rateOf(price: ModelPrice[string], input: number): number | undefined {
  if (typeof price !== "object") return price;
  let [rate, reached] = [price.base, -1];
  for (const tier of price.tiers)
    if (input > tier.start && tier.start > reached) [rate, reached] = [tier.price, tier.start];
  return rate;
}

/** In millionths of a dollar. A kind of token with no rate of its own costs what the wider kind does. */
function inputPrice(prices: ModelPrice, usage: Usage, input: number): number {
  const { cacheRead = 0, cacheWrite = 0 } = usage;
  const writtenForHour = Math.min(usage.cacheWriteHour ?? 0, cacheWrite);
  const audio = Math.min(usage.audioInput ?? 0, input - cacheWrite);
  const fresh = input - cacheRead - cacheWrite;
  // Audio that does not fit in the fresh input must have come from the cache.
  const cachedAudio = Math.max(Math.min(usage.audioCacheRead ?? 0, audio, cacheRead), audio - fresh);

  const textRate = rateOf(prices.input_mtok, input) ?? 0;
  const readRate = rateOf(prices.cache_read_mtok, input);
  const writeRate = rateOf(prices.cache_write_mtok, input) ?? textRate;
  const audioRate = rateOf(prices.input_audio_mtok, input) ?? textRate;
  return (
    (fresh - audio + cachedAudio) * textRate +
    (audio - cachedAudio) * audioRate +
    (cacheRead - cachedAudio) * (readRate ?? textRate) +
    cachedAudio * (rateOf(prices.cache_audio_read_mtok, input) ?? readRate ?? audioRate) +
    (cacheWrite - writtenForHour) * writeRate +
    writtenForHour * (rateOf(prices.cache_write_1h_mtok, input) ?? writeRate)
  );
}

function outputPrice(prices: ModelPrice, usage: Usage, input: number): number {
  const { output = 0 } = usage;
  const audio = Math.min(usage.audioOutput ?? 0, output);
  const image = Math.min(usage.imageOutput ?? 0, output - audio);
  const reasoning = Math.min(usage.reasoning ?? 0, output - audio - image);
  const textRate = rateOf(prices.output_mtok, input) ?? 0;
  return (
    (output - audio - image - reasoning) * textRate +
    audio * (rateOf(prices.output_audio_mtok, input) ?? textRate) +
    image * (rateOf(prices.output_image_mtok, input) ?? textRate) +
    reasoning * (rateOf(prices.output_reasoning_mtok, input) ?? textRate)
  );
}

/**
 * One call's list price at its own time, in whole billionths of a dollar, so that sums are exact in any order.
 * Null without tokens or a known price. The library's own arithmetic checks the price list anew on every call.
 */
export function priceCall(name: ModelName, usage: Usage, timeMs: number): number | null {
  const prices = usage.input || usage.output ? findModel(name)?.pricesAt(timeMs) : undefined;
  if (!prices) return null;
  // A free model lists nothing. One that is billed by the second or the page cannot be priced from tokens.
  if ((prices.input_mtok ?? prices.output_mtok) === undefined && Object.keys(prices).length > 0) return null;
  const input = Math.max(usage.input ?? 0, (usage.cacheRead ?? 0) + (usage.cacheWrite ?? 0));
  const request = 1000 * (rateOf(prices.requests_kcount, input) ?? 0);
  return Math.round(1000 * (inputPrice(prices, usage, input) + outputPrice(prices, usage, input) + request));
}

/** Each is priced alone, since the rate goes by the length of its own prompt. */
export function priceWithCompaction(
  call: ModelName & { usage: Usage; compaction?: Usage },
  timeMs: number,
): number | null {
  const own = priceCall(call, call.usage, timeMs);
  const compaction = call.compaction && priceCall(call, call.compaction, timeMs);
  return compaction ? compaction + (own ?? 0) : own;
}
