/** Some calls out of all those that a rate is taken over. */
export interface Share {
  count: number;
  calls: number;
}

/** Standard errors. A page compares eight rates at once, and chance should seldom colour any. */
const CLEAR_CHANGE = 3;
/** With millions of calls, even a change that nobody cares about is far beyond chance. */
const LEAST_FACTOR = 1.1;
const FEWEST_EVENTS = 5;

export type Trend = "up" | "down" | "level";

/** `level` unless chance is a poor explanation. Null when either period has no calls. */
export function trendOf(before: Share, after: Share): Trend | null {
  if (before.calls === 0 || after.calls === 0) return null;
  const [was, is] = [before.count / before.calls, after.count / after.calls];
  const pooled = (before.count + after.count) / (before.calls + after.calls);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / before.calls + 1 / after.calls));
  if (Math.abs(is - was) <= CLEAR_CHANGE * error) return "level";
  if (is > was * LEAST_FACTOR && after.count >= FEWEST_EVENTS) return "up";
  return was > is * LEAST_FACTOR && before.count >= FEWEST_EVENTS ? "down" : "level";
}
