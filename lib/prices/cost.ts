import { calcPrice, type PriceCalculationResult, type Provider, type Usage } from "@pydantic/genai-prices";
import { LRUCache } from "lru-cache";

// The prices are those bundled with the library. Nothing calls its updater, so no request is ever made.
// The bundle is large: keep this file out of client components.

interface ModelName {
  model: string | null;
  provider: string | null;
}

/** Some calls to one model, and their tokens added up. A row of `tallyCalls` by model and provider is one. */
export interface ModelUsage extends ModelName {
  count: number;
  /** Cache tokens included. */
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
}

export interface Spend {
  /** US dollars at list prices, of the calls that have a price. Null when tokens were spent and none has. */
  usd: number | null;
  tokens: number;
  /** The part of `tokens` that `usd` leaves out. */
  unpricedTokens: number;
}

const MATCHED = "matched";
/** For each name, its provider with that one model, which answers to MATCHED. Finding a model tries every pattern of every provider. */
const matches = new LRUCache<string, Provider | false>({ max: 10_000 });

function lookUp({ model, provider }: ModelName, usage: Usage, at?: Date): PriceCalculationResult {
  if (!model) return null;
  const [name, key] = [model.replace(/^models\//, ""), JSON.stringify([provider, model])];
  if (!matches.has(key)) {
    const found = calcPrice({}, name, { providerId: provider === "azure-ai" ? "azure" : (provider ?? undefined) });
    matches.set(key, found ? { ...found.provider, models: [{ ...found.model, match: { equals: MATCHED } }] } : false);
  }
  const only = matches.get(key);
  return only ? calcPrice(usage, MATCHED, { provider: only, timestamp: at }) : null;
}

/** US dollars at the list prices in force at a time. Null for a model with no known price. */
export function costOf(usage: ModelUsage, at: Date): number | null {
  const { count, input_tokens, output_tokens, cache_read_tokens, cache_write_tokens } = usage;
  if (count <= 0) return 0;
  // Long prompts cost more per token, so the sum must not be priced as if it were one prompt.
  const average = {
    input_tokens: Math.max(input_tokens, cache_read_tokens + cache_write_tokens) / count,
    output_tokens: output_tokens / count,
    cache_read_tokens: cache_read_tokens / count,
    cache_write_tokens: cache_write_tokens / count,
  };
  const price = lookUp(usage, average, at);
  return price && price.total_price * count;
}

export function spendOf(usages: readonly ModelUsage[], at: Date): Spend {
  let [usd, tokens, unpricedTokens] = [0, 0, 0];
  for (const usage of usages) {
    const spent = usage.input_tokens + usage.output_tokens;
    const cost = spent > 0 ? costOf(usage, at) : 0;
    tokens += spent;
    if (cost === null) unpricedTokens += spent;
    else usd += cost;
  }
  return { usd: tokens > 0 && unpricedTokens === tokens ? null : usd, tokens, unpricedTokens };
}

/** How many tokens of input and output together the model takes, where that is known. */
export function contextWindowOf(name: ModelName): number | null {
  return lookUp(name, {})?.model.context_window ?? null;
}
