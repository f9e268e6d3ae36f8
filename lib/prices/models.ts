import { calcPrice, type ModelPrice, type PriceCalculation } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";
import { providerOfModel } from "@/lib/spans/providers";

// The prices are those bundled with the library. Nothing calls its updater, so no request is ever made.
// The bundle is large: keep this file out of client components.

export interface ModelName {
  model?: string | null;
  provider?: string | null;
}

interface KnownModel {
  contextWindow: number | null;
  pricesAt(timeMs: number): ModelPrice;
}

/** Prices change on a date or, at night rates, on the half hour. */
const PRICE_PERIOD_MS = 15 * 60_000;
const OWN_HARDWARE = /ollama|vllm|lm[-_ ]?studio|llama[._-]?cpp/;
/** As in `deepseek-r1:8b`. Bedrock's ids end in a bare number. */
const OLLAMA_TAG = /:(?!\d+$)/;

/** A client names its own maker as the provider whatever address it is pointed at, so the model's name has a say too. */
function search(model: string, provider: string | undefined): PriceCalculation | null {
  const name = model.replace(/^models\//, "");
  const among = (providerId?: string): PriceCalculation | null => calcPrice({}, name, { providerId });
  const stated = provider ? among(provider === "azure-ai" ? "azure" : provider) : null;
  if (stated || OWN_HARDWARE.test(provider ?? "") || OLLAMA_TAG.test(name)) return stated;
  // Under `litellm`, the library reads a gateway's `maker/model` and otherwise goes by the name alone.
  return among(providerOfModel(name)) ?? among("litellm");
}

function toKnown({ provider, model, model_price }: PriceCalculation): KnownModel {
  const contextWindow = model.context_window ?? null;
  if (!Array.isArray(model.prices)) return { contextWindow, pricesAt: () => model_price };
  const only = { ...provider, models: [{ ...model, match: { equals: "only" } }] };
  const byPeriod = new LRUCache<number, ModelPrice>({
    max: 100,
    memoMethod: (period) =>
      calcPrice({}, "only", { provider: only, timestamp: new Date(period * PRICE_PERIOD_MS) })?.model_price ?? {},
  });
  return { contextWindow, pricesAt: (timeMs) => byPeriod.memo(Math.floor(timeMs / PRICE_PERIOD_MS)) };
}

/** A search tries every pattern of every provider, which is far too slow for each call. */
const searched = new LRUCache<string, KnownModel | false>({ max: 10_000 });

export function findModel({ model, provider }: ModelName): KnownModel | null {
  if (!model) return null;
  const key = `${provider ?? ""}\0${model}`;
  let known = searched.get(key);
  if (known === undefined) {
    const found = search(model, provider ?? undefined);
    known = found ? toKnown(found) : false;
    searched.set(key, known);
  }
  return known || null;
}

/** How many tokens of input and output together the model takes, where that is known. */
export function contextWindowOf(name: ModelName): number | null {
  return findModel(name)?.contextWindow ?? null;
}
