import { formatEstimate, formatMoney } from "@/lib/base/format";

/** Some calls' tokens and prices, added up. A row of `tallyEntries` is one. */
export interface Spending {
  input_tokens: number;
  output_tokens: number;
  /** Billionths of a US dollar: see `priceCall`. */
  cost_nanos: number;
  /** The input and output tokens of the calls that have a price. */
  priced_tokens: number;
  /** Set where some were sampled, and the sums are weighted. */
  weighted?: number;
}

export interface Spend {
  /** US dollars at list prices, of the calls that have a price. Null when tokens were spent and none has. */
  usd: number | null;
  tokens: number;
  /** The part of `tokens` that `usd` leaves out. */
  unpricedTokens: number;
  /** Weighted up from sampled spans. */
  estimated?: boolean;
}

export function spendOf(rows: readonly Spending[]): Spend {
  let [nanos, tokens, priced] = [0, 0, 0];
  for (const row of rows) {
    nanos += row.cost_nanos;
    tokens += row.input_tokens + row.output_tokens;
    priced += row.priced_tokens;
  }
  return {
    usd: tokens > 0 && priced === 0 ? null : nanos / 1e9,
    tokens: Math.round(tokens),
    unpricedTokens: Math.max(0, Math.round(tokens - priced)),
    ...(rows.some(({ weighted }) => weighted !== undefined) && { estimated: true }),
  };
}

/** "$0.42", or "≈$4.20" where it is an estimate. */
export function formatSpend(spend: Pick<Spend, "usd" | "estimated"> | null): string {
  return formatEstimate(formatMoney(spend?.usd), spend?.estimated);
}
