import { asLabel, compact } from "@/lib/base/values";
import type { Attributes } from "@/lib/otlp/types";
import { DIMENSION_KEYS, type SpanDimension } from "./dimension-keys";
import { keptId, keptName } from "./names";
import { unquoted } from "./quoted";
import type { ContentPolicy, SpanDimensions } from "./types";
import { sampleRateWeight, thresholdWeight } from "./weight";

const KEYS = Object.entries(DIMENSION_KEYS).flatMap(([name, keys]) =>
  keys.map((key) => ({ name: name as SpanDimension, key })),
);

/** Logfire writes this over every `session.id`, which would make one session of them all. */
const SCRUBBED = "[Scrubbed due to ";

/** Spaces around a user's id are no part of it. */
export function asUserId(sent: unknown): string | undefined {
  return asLabel(typeof sent === "string" ? sent.trim() : sent);
}

function keptValue(name: SpanDimension, value: string, policy: ContentPolicy): string {
  return name === "operation" ? keptName(value, policy) : keptId(value, policy);
}

/** Stored values as this policy would have stored them. */
export function keptDimensions(
  { kept = {}, weight, ...stored }: SpanDimensions,
  policy: ContentPolicy,
): SpanDimensions | undefined {
  const dimensions: SpanDimensions = {};
  for (const [name, value] of Object.entries(stored) as [SpanDimension, string][]) {
    dimensions[name] = keptValue(name, value, policy);
  }
  const stillKept = Object.entries(kept).filter(([key]) => policy.keptAttributes.includes(key));
  if (stillKept.length > 0) dimensions.kept = Object.fromEntries(stillKept);
  if (weight) dimensions.weight = weight;
  return compact(dimensions);
}

/** The values that these attributes give for each filter and the weight, or undefined if they give none. */
export function readDimensions(
  attributes: Attributes,
  policy: ContentPolicy,
  traceState?: string,
): SpanDimensions | undefined {
  let found: SpanDimensions | undefined;
  for (const { name, key } of KEYS) {
    if (attributes[key] === undefined) continue;
    const sent = unquoted(attributes, key);
    const value = name === "user" ? asUserId(sent) : asLabel(sent);
    // OpenLIT writes this on every span when nothing was set, which would hide the resource's value.
    if (value === undefined || (value === "default" && attributes["gen_ai.sdk.version"] !== undefined)) continue;
    if (value.startsWith(SCRUBBED)) continue;
    found ??= {};
    found[name] ??= keptValue(name, value, policy);
  }
  for (const key of policy.keptAttributes) {
    const value = asLabel(unquoted(attributes, key));
    if (value !== undefined) found = { ...found, kept: { ...found?.kept, [key]: value } };
  }
  // A sampler that writes the attribute has multiplied the threshold's weight into it.
  const weight = sampleRateWeight(attributes) ?? (traceState && thresholdWeight(traceState));
  return weight ? Object.assign(found ?? {}, { weight }) : found;
}

/** `near` wins over `far`. Gives one of them unchanged where it can, so that a trace's spans share objects. */
export function overlayDimensions(
  far: SpanDimensions | undefined,
  near: SpanDimensions | undefined,
): SpanDimensions | undefined {
  if (!far || !near) return near ?? far;
  // Several times as fast as spreading two objects.
  const merged: SpanDimensions = Object.assign({}, far, near);
  if (far.kept && near.kept) merged.kept = { ...far.kept, ...near.kept };
  return merged;
}
