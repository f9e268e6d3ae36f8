// A span is exported after it ends, so one that ends after its arrival was dated by a fast clock. It is stored as sent,
// and all that is derived from it goes by our clock: nothing downstream has to allow for the future.
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import type { DerivedSpan } from "./types";

/** Clocks differ a little everywhere, and up to this much is left alone. */
const CLOCK_TOLERANCE_MS = MINUTE_MS;

export function aheadOf(endUs: number, arrival: Date): number | undefined {
  const aheadMs = Math.ceil(endUs / 1000 - arrival.getTime());
  return aheadMs > CLOCK_TOLERANCE_MS ? aheadMs : undefined;
}

/** "10 min", "23 h". Coarse, since each value is a series of its own. */
export function aheadLabel(aheadMs: number): string {
  const minutes = Math.round(aheadMs / MINUTE_MS);
  return minutes < 120 ? `${minutes} min` : `${Math.round(aheadMs / HOUR_MS)} h`;
}

/** A service's spans move back together, by the most that any was ahead, so they keep their order and their gaps. */
export function onOurClock(spans: DerivedSpan[]): DerivedSpan[] {
  const leads = new Map<string | undefined, number>();
  for (const { span, dimensions } of spans) {
    if (span.aheadMs) leads.set(dimensions.service, Math.max(span.aheadMs, leads.get(dimensions.service) ?? 0));
  }
  if (leads.size === 0) return spans;
  return spans
    .map((derived) => {
      const aheadMs = leads.get(derived.dimensions.service);
      if (!aheadMs) return derived;
      const { span } = derived;
      const [startUs, endUs] = [span.startUs - aheadMs * 1000, span.endUs - aheadMs * 1000];
      return { ...derived, span: { ...span, startUs, endUs, aheadMs } };
    })
    .sort((a, b) => a.span.startUs - b.span.startUs);
}
