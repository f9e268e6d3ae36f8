import { evidenceAbove } from "@/lib/stats/compare";
import { doubled, estimate, remainder, sumProportions } from "@/lib/stats/proportion";
import { baselineOf, toleratedRate, worstEpisode } from "./baseline";
import { byTime, STRONG_EVIDENCE } from "./periods";
import { hasFix, oldReleases } from "./releases";
import {
  type Activity,
  type FixedIn,
  type Ignored,
  ISSUE_STATES,
  type Open,
  type Period,
  type Resolved,
  type Triage,
} from "./types";

export const MIN_SPANS_TO_REOPEN = 5;
/** One request that is retried five times is still one event. */
export const MIN_TRACES_TO_REOPEN = 3;

export const OPEN: Open = { state: "open" };

/** What is known of an issue when someone acts on it. */
export interface Past {
  history: Period[];
  releases: string[];
  lastSeen: Date;
}

/** A sender's clock may run ahead, and a span that has been seen already is no news. */
function startOfWatch({ lastSeen }: Past, now: Date): number {
  return Math.max(+now, +lastSeen + 1);
}

export function resolve(fix: FixedIn, past: Past, now: Date): Resolved {
  const { before, calm } = worstEpisode(past.history);
  const old = oldReleases(fix, past.releases, past.history);
  return { state: "resolved", since: startOfWatch(past, now), fix, oldReleases: old, before, calm };
}

export function ignore(until: Date | null, past: Past, now: Date): Ignored {
  return {
    state: "ignored",
    since: startOfWatch(past, now),
    until: until && +until,
    baseline: toleratedRate(past.history),
  };
}

/** Of issues that become one, the least handled, so that nothing which somebody watches is hidden. */
export function mergedTriage(all: Triage[]): Triage {
  return all.toSorted((a, b) => ISSUE_STATES.indexOf(a.state) - ISSUE_STATES.indexOf(b.state))[0] ?? OPEN;
}

/** Only a person's change can be taken back, and only while it is the last. */
export function canUndo(last: Activity | undefined): last is Activity {
  return last !== undefined && last.actor !== null && !last.undo;
}

/** The periods that say how a handled issue has gone since: neither late spans nor old releases. */
export function periodsSince(triage: Resolved | Ignored, periods: readonly Period[]): Period[] {
  return periods.filter(
    ({ start, release }) => start >= triage.since && (triage.state === "ignored" || hasFix(triage, release)),
  );
}

/** The latest stretch of time, if any, whose rate is more than double the baseline or the rate that came before it. */
function findRise(periods: readonly Period[], expected: number): Omit<NonNullable<Open["rise"]>, "reason"> | null {
  const stretches = byTime(periods);
  const whole = sumProportions(stretches);
  let [rise, mostEvidence]: [ReturnType<typeof findRise>, number] = [null, STRONG_EVIDENCE];
  let sample = sumProportions([]);
  for (const stretch of stretches.toReversed()) {
    sample = sumProportions([sample, stretch]);
    const earlier = remainder(whole, sample);
    // Two spans more than were seen, so that a lucky start does not set the bar.
    const baseline = Math.min(expected, earlier.total > 0 ? estimate({ ...earlier, bad: earlier.bad + 2 }) : 1);
    const evidence = sample.bad < MIN_SPANS_TO_REOPEN ? 0 : evidenceAbove(sample, doubled(baseline));
    if (evidence > mostEvidence) [rise, mostEvidence] = [{ from: stretch.start, sample, baseline }, evidence];
  }
  return rise;
}

export interface RecentTraffic {
  periods: readonly Period[];
  /** How many traces the bad spans among `periodsSince` are in. It need not count past MIN_TRACES_TO_REOPEN. */
  traces: number;
}

/** What time and traffic make of an issue. Returns `triage` itself when nothing changes. */
export function nextTriage(triage: Triage, { periods, traces }: RecentTraffic, now: Date): Triage {
  if (triage.state === "open") return triage;
  if (triage.state === "ignored" && triage.until !== null) return +now >= triage.until ? OPEN : triage;
  if (traces < MIN_TRACES_TO_REOPEN) return triage;
  const resolved = triage.state === "resolved";
  const rise = findRise(periodsSince(triage, periods), resolved ? baselineOf(triage) : triage.baseline);
  return rise ? { state: "open", rise: { reason: resolved ? "regressed" : "escalated", ...rise } } : triage;
}
