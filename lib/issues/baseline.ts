import { HOUR_MS } from "@/lib/base/time";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { doubled, estimate, type Proportion, remainder, sumProportions } from "@/lib/stats/proportion";
import { byTime, STRONG_EVIDENCE } from "./periods";
import type { Period, Resolved } from "./types";

/** An issue that was always this common has no healthy past to go back to, so its fix is held to this rate. */
const HIGHEST_ASSUMED_BASELINE = 0.05;

interface Episode extends Pick<Resolved, "before" | "calm"> {
  /** When its last period began. */
  end: number;
}

/** The run of periods whose rate stands out most from the rest, or all of them if none does. */
export function worstEpisode(history: readonly Period[]): Episode {
  const stretches = byTime(history);
  const whole = sumProportions(stretches);
  let [worst, mostEvidence]: [Episode, number] = [{ before: whole, calm: null, end: 0 }, STRONG_EVIDENCE];
  for (let first = 0; first < stretches.length; first++) {
    let before: Proportion = sumProportions([]);
    for (const stretch of stretches.slice(first)) {
      before = sumProportions([before, stretch]);
      const calm = remainder(whole, before);
      const evidence = evidenceOfHigher(before, calm);
      if (evidence > mostEvidence && estimate(before) >= doubled(estimate(calm))) {
        [worst, mostEvidence] = [{ before, calm, end: stretch.start }, evidence];
      }
    }
  }
  return worst;
}

/** The rate that a resolved issue is expected to keep to. */
export function baselineOf({ before, calm }: Pick<Resolved, "before" | "calm">): number {
  return calm ? estimate(calm) : Math.min(estimate(before), HIGHEST_ASSUMED_BASELINE);
}

/** The rate that someone who ignores the issue now is putting up with: an episode's, unless that is over. */
export function toleratedRate(history: readonly Period[]): number {
  const { before, calm, end } = worstEpisode(history);
  const latest = Math.max(0, ...history.map(({ start }) => start));
  return estimate(calm && latest - end > HOUR_MS ? calm : before);
}
