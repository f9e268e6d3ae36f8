import { asCount, compact } from "../base/values";
import type { Usage } from "./evidence";

export interface SentUsage extends Usage {
  total?: number;
  /** The sender is known to pass on an input count that leaves cache tokens out. */
  cacheExcluded?: boolean;
  /** The same for reasoning tokens and the output count. */
  reasoningExcluded?: boolean;
}

/** Their total holds the thinking that their output count leaves out, and many senders pass on nothing else of it. */
const THINKS_APART = /gemini|grok/i;

/** Brings counts to one rule: cache inside input, reasoning inside output. Senders differ, but their sums tell. */
export function normalizeUsage(sent: SentUsage, model = ""): Usage | undefined {
  let { input, output, reasoning = 0 } = sent;
  const cacheWrite = Math.max(sent.cacheWrite ?? 0, sent.cacheWriteHour ?? 0);
  const cache = (sent.cacheRead ?? 0) + cacheWrite;
  const surplus = (): number => (sent.total ?? 0) - (input ?? 0) - (output ?? 0);
  const atFirst = surplus();
  const outside = (part: number, whole = 0): boolean =>
    part > 0 && (part > whole || atFirst === part || atFirst === cache + reasoning);

  if (outside(cache, input) || (cache > 0 && sent.cacheExcluded)) input = asCount((input ?? 0) + cache);
  const reasoningApart = outside(reasoning, output) || (reasoning > 0 && sent.reasoningExcluded);
  if (reasoningApart) output = asCount((output ?? 0) + reasoning);
  if (input && surplus() > 0 && THINKS_APART.test(model)) {
    reasoning ||= surplus();
    if (!reasoningApart && reasoning <= surplus()) output = (output ?? 0) + reasoning;
    // What is left are the results of the provider's own tools, which the model read.
    input += surplus();
  }
  return compact({
    input,
    output,
    cacheRead: sent.cacheRead || undefined,
    cacheWrite: cacheWrite || undefined,
    reasoning: reasoning || undefined,
    cacheWriteHour: sent.cacheWriteHour || undefined,
    audioInput: sent.audioInput || undefined,
    audioCacheRead: sent.audioCacheRead || undefined,
    audioOutput: sent.audioOutput || undefined,
    imageOutput: sent.imageOutput || undefined,
  });
}

export function addUsage(usage: Usage, more: Usage | undefined): Usage {
  if (!more) return usage;
  const total = { ...usage };
  for (const [name, count] of Object.entries(more) as [keyof Usage, number | undefined][])
    if (count) total[name] = asCount(count + (total[name] ?? 0));
  return total;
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
