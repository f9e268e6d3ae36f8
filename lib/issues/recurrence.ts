import { HOUR_MS } from "@/lib/base/time";
import { evidenceAbove } from "@/lib/stats/compare";
import { doubled, estimate, type Proportion, remainder, shareOf, sumProportions } from "@/lib/stats/proportion";
import { STRONG_EVIDENCE } from "./periods";
import { MIN_SPANS_TO_REOPEN } from "./transitions";
import type { Activity, FixedIn } from "./types";

/** Raised stretches that are at most this far apart are one burst. */
const LULL_MS = 2 * HOUR_MS;

export interface Stretch extends Proportion {
  from: number;
  to: number;
}

/** A fix after which the issue regressed. */
export interface FailedFix {
  fix: FixedIn;
  actor: string | null;
  resolvedAt: Date;
  regressedAt: Date;
}

/** That an issue has happened before. Both lists are newest first. */
export interface Recurrence {
  bursts: Stretch[];
  fixes: FailedFix[];
}

/** The times at which the rate was clearly above double its usual odds. Both are oldest first. */
function findBursts(stretches: readonly Stretch[]): Stretch[] {
  const whole = sumProportions(stretches);
  const high = stretches.filter((one) => one.bad >= MIN_SPANS_TO_REOPEN && shareOf(one) > shareOf(whole));
  const usual = estimate(remainder(whole, sumProportions(high)));
  const spans: Pick<Stretch, "from" | "to">[] = [];
  for (const { from, to } of high.filter((one) => evidenceAbove(one, doubled(usual)) > STRONG_EVIDENCE)) {
    const last = spans.at(-1);
    if (last && from - last.to <= LULL_MS) last.to = to;
    else spans.push({ from, to });
  }
  // Lulls are counted too, so that the figures are those of the time as a whole.
  return spans.map(({ from, to }) => ({
    ...{ from, to },
    ...sumProportions(stretches.filter((one) => one.from >= from && one.to <= to)),
  }));
}

/** The bursts before the latest one in the window, or before the window if it has none. */
export function earlierBursts(stretches: readonly Stretch[], window: { from: Date; to: Date }): Stretch[] {
  const bursts = findBursts(stretches);
  const shown = bursts.findLast(({ from, to }) => from < +window.to && to > +window.from);
  return bursts.filter(({ to }) => to <= (shown?.from ?? +window.from)).reverse();
}

/** Takes the activity newest first. A fix that was undone and brought back is credited to whoever made it. */
export function failedFixes(activity: readonly Activity[]): FailedFix[] {
  return activity.flatMap(({ actor, previous, triage }) => {
    if (actor !== null || previous.state !== "resolved" || triage.state !== "open" || !triage.rise) return [];
    const made = activity.findLast((one) => one.triage.state === "resolved" && one.triage.since === previous.since);
    const [resolvedAt, regressedAt] = [new Date(previous.since), new Date(triage.rise.from)];
    return [{ fix: previous.fix, actor: made?.actor ?? null, resolvedAt, regressedAt }];
  });
}
