import type { Attributes } from "@/lib/otlp/types";

/** One span that claimed more would drown all the others, and is far likelier a mistake. */
const MOST_WEIGHT = 1_000_000;
const THRESHOLD = /(?:^|,)[ \t]*ot=(?:[^,;]*;)*th:([0-9a-f]{1,14})(?:;|[ \t]*(?:,|$))/;
/** The most that W3C's 32 entries can take. */
const LONGEST_TRACE_STATE = 16_500;
const ALL_TRACES = 1n << 56n;

/** Samplers cut thresholds short, so that a tenth arrives as 1 in 9.9994. */
function tidy(weight: number): number | undefined {
  if (!(weight >= 1 && weight <= MOST_WEIGHT)) return undefined;
  const whole = Math.round(weight);
  return Math.abs(weight - whole) < weight / 1000 ? whole : Number(weight.toPrecision(4));
}

/** How many spans one stands for, by the sampling threshold in its trace state. */
export function thresholdWeight(traceState: string): number | undefined {
  const digits = traceState.length <= LONGEST_TRACE_STATE && THRESHOLD.exec(traceState)?.[1];
  return digits ? tidy(Number(ALL_TRACES) / Number(ALL_TRACES - BigInt(`0x${digits.padEnd(14, "0")}`))) : undefined;
}

/** The same by Honeycomb's attribute, where N means 1 in N. */
export function sampleRateWeight(attributes: Attributes): number | undefined {
  const rate = attributes.sampleRate ?? attributes.SampleRate;
  return typeof rate === "number" || typeof rate === "string" ? tidy(Number(rate)) : undefined;
}
