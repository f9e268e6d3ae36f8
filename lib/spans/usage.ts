import type { Usage } from "./types";
import { asCount, compact } from "./values";

export interface SentUsage extends Usage {
  total?: number;
  /** The sender is known to pass on an input count that leaves cache tokens out. */
  cacheExcluded?: boolean;
  /** The same for reasoning tokens and the output count. */
  reasoningExcluded?: boolean;
}

/** Brings counts to one rule: cache inside input, reasoning inside output. Senders differ, but their sums tell. */
export function normalizeUsage(sent: SentUsage): Usage | undefined {
  let { input, output } = sent;
  const cache = (sent.cacheRead ?? 0) + (sent.cacheWrite ?? 0);
  const reasoning = sent.reasoning ?? 0;
  const surplus = (sent.total ?? 0) - (input ?? 0) - (output ?? 0);
  const outside = (part: number, whole = 0): boolean =>
    part > 0 && (part > whole || surplus === part || surplus === cache + reasoning);

  if (outside(cache, input) || (cache > 0 && sent.cacheExcluded)) input = asCount((input ?? 0) + cache);
  if (outside(reasoning, output) || (reasoning > 0 && sent.reasoningExcluded))
    output = asCount((output ?? 0) + reasoning);
  return compact({
    input,
    output,
    cacheRead: sent.cacheRead || undefined,
    cacheWrite: sent.cacheWrite || undefined,
    reasoning: sent.reasoning || undefined,
  });
}

/** Two spans' counts for one request. A total comes from the span that knows its parts, since the other may leave them out. */
export function mergeUsage(inner: Usage | undefined, outer: Usage | undefined): Usage | undefined {
  if (!inner || !outer) return inner ?? outer;
  const merged = { ...outer, ...inner };
  const knowsCache = ({ cacheRead, cacheWrite }: Usage): boolean => Boolean(cacheRead || cacheWrite);
  if (knowsCache(outer) && !knowsCache(inner)) merged.input = outer.input;
  if (outer.reasoning && !inner.reasoning) merged.output = outer.output;
  return merged;
}
