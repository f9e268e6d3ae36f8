import { groupBy } from "@/lib/base/group-by";
import { isOneOf } from "@/lib/base/values";
import type { TraceFilter } from "@/lib/model/filter";
import { causeLabel, soleCause } from "@/lib/model/filter-terms";
import { endingsOf } from "@/lib/model/units";
import { type CauseKey, ERROR_KINDS } from "@/lib/outcome/names";
import { bestOf, sumOf } from "@/lib/stats/lists";
import { weightsOf } from "@/lib/stats/proportion";
import { weightOf } from "@/lib/stats/weights";
import { isNamed } from "./segments";
import type { CallSource, CauseCount } from "./source";
import type { Comparison, NamedCause } from "./types";

/** A cause is named from this share of the extra failures, and a provider from this share of a cause's. */
const [WORTH_NAMING, NEARLY_ALL] = [0.15, 0.9];
const MOST_CAUSES = 3;

const PROVIDER_NAMES = new Map([
  ["openai", "OpenAI"],
  ["azure-openai", "Azure OpenAI"],
  ["azure-ai", "Azure AI"],
  ["vertex", "Vertex AI"],
  ["xai", "xAI"],
  ["deepseek", "DeepSeek"],
  ["openrouter", "OpenRouter"],
]);

/** For the causes that lie between the application and a provider. */
const WITH_PROVIDER: Partial<Record<CauseKey, (provider: string) => string>> = {
  overloaded: (provider) => `${provider} overloaded`,
  rate_limit: (provider) => `Rate limited by ${provider}`,
  quota: (provider) => `Quota exceeded at ${provider}`,
  server_error: (provider) => `Server errors from ${provider}`,
  timeout: (provider) => `Timeouts at ${provider}`,
  network: (provider) => `Network errors to ${provider}`,
  auth: (provider) => `Auth errors at ${provider}`,
  model_not_found: (provider) => `Model not found at ${provider}`,
  invalid_request: (provider) => `Invalid requests at ${provider}`,
};

function total(counts: CauseCount[]): number {
  return sumOf(counts, weightOf);
}

function phraseOf(cause: CauseKey, counts: CauseCount[]): string {
  const top = bestOf(counts, weightOf);
  const provider = top && weightOf(top) >= NEARLY_ALL * total(counts) ? top.provider : null;
  if (!isNamed(provider)) return causeLabel(cause);
  const name = PROVIDER_NAMES.get(provider) ?? provider.charAt(0).toUpperCase() + provider.slice(1);
  return WITH_PROVIDER[cause]?.(name) ?? causeLabel(cause);
}

export function isAboutFailures(filter: TraceFilter): boolean {
  const cause = soleCause(filter);
  if (cause) return isOneOf(ERROR_KINDS, cause);
  const named = [...filter.outcome, ...endingsOf(filter)];
  return named.includes("failed") || filter.error_kind.length + filter.cause.length > 0;
}

/** The causes that a rise in failures is made of, most first. One that was always there at its rate is not among them. */
export async function causesBehind(source: CallSource, { before, during }: Comparison): Promise<NamedCause[]> {
  if (!isAboutFailures(during.filter)) return [];
  const [earlier, now] = await Promise.all([source.causes(before.filter), source.causes(during.filter)]);
  const grown = [...groupBy(now, ({ cause }) => cause)]
    .map(([cause, counts]) => {
      const usual = total(earlier.filter((one) => one.cause === cause)) / weightsOf(before).total;
      return { cause, counts, extra: Math.max(0, total(counts) - usual * weightsOf(during).total) };
    })
    .sort((one, other) => other.extra - one.extra || one.cause.localeCompare(other.cause));
  const least = Math.min(WORTH_NAMING * sumOf(grown, ({ extra }) => extra), grown[0]?.extra ?? 0);
  return grown
    .filter(({ extra }) => extra > 0 && extra >= least)
    .slice(0, MOST_CAUSES)
    .map(({ cause, counts }) => ({
      cause,
      phrase: phraseOf(cause, counts),
      count: sumOf(counts, ({ count }) => count),
      filter: { ...during.filter, cause: [cause] },
    }));
}
