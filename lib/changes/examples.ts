import { hasNoChipOrMark, outcomesOf } from "@/lib/outcome/bits";
import { bestOf } from "@/lib/stats/lists";
import type { SampledCall } from "./sample";
import type { Stratum } from "./strata";
import type { Change, ExampleCall } from "./types";

function exampleOf({ cell, outcomes, ending, stored: { seriesId: _seriesId, ...call } }: SampledCall): ExampleCall {
  const values = {
    ...cell.dimensions,
    user: call.user,
    max_tokens: call.maxTokens?.toString() ?? null,
    input_tokens: call.inputTokens?.toString() ?? null,
  };
  return { ...call, values, ending, outcomes: outcomesOf(outcomes) };
}

/** A bad call of middling size, and the good call that differs least from it, so that what does differ stands out. */
export function examplesOf(bad: SampledCall[], unaffected: SampledCall[], sites: Stratum[]): Change["examples"] {
  const typical = bad.toSorted((one, other) => (one.inputTokens ?? 0) - (other.inputTokens ?? 0))[bad.length >> 1];
  if (!typical) return null;
  const site = new Set(sites.find(({ calls }) => calls.includes(typical))?.calls);
  const logGap = (one: number | null, other: number | null): number =>
    one && other ? Math.abs(Math.log(one / other)) : 0;
  const likeness = (call: SampledCall): number =>
    100 * Number(call.cell.route === typical.cell.route) +
    50 * Number(site.has(call)) +
    4 * Number(call.cell.dimensions.model === typical.cell.dimensions.model) +
    // An answer at least as long shows what the bad call could not do.
    2 * Number((call.stored.outputTokens ?? 0) >= (typical.stored.outputTokens ?? 0)) -
    logGap(call.inputTokens, typical.inputTokens) -
    Math.log1p(Math.abs(call.startMs - typical.startMs)) / 2;
  const good = bestOf(
    unaffected.filter((call) => !call.bad && hasNoChipOrMark(call) && (call.ending ?? "answered") === "answered"),
    likeness,
  );
  return good ? { good: exampleOf(good), bad: exampleOf(typical) } : null;
}
