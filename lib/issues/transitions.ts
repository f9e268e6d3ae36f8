import { evidenceAbove } from "@/lib/stats/compare";
import { doubled, effective, estimate, remainder, sumProportions } from "@/lib/stats/proportion";
import { baselineOf, toleratedRate, worstEpisode } from "./baseline";
import { byTime, doubtShares, STRONG_EVIDENCE, withoutSeen } from "./periods";
import { judgedPeriods, releasesAtFix } from "./releases";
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
  /** What has arrived already, and is dated later than now. */
  ahead: Period[];
  releases: string[];
}

/** A sender's clock may run ahead, and nothing that has arrived happened later than now. */
function historyUpTo({ history }: Past, now: Date): Period[] {
  return history.map((period) => ({ ...period, start: Math.min(period.start, +now) }));
}

export function resolve(fix: FixedIn, past: Past, now: Date): Resolved {
  const history = historyUpTo(past, now);
  const { before, calm } = worstEpisode(history);
  return {
    ...{ state: "resolved", since: +now, ahead: past.ahead, fix, before, calm },
    ...releasesAtFix(fix, past.releases, history),
    usualDoubts: doubtShares(history),
  };
}

export function ignore(until: Date | null, past: Past, now: Date): Ignored {
  const baseline = toleratedRate(historyUpTo(past, now));
  return { state: "ignored", since: +now, ahead: past.ahead, until: until && +until, baseline };
}

/** Of issues that become one, the least handled, so that nothing which somebody watches is hidden. */
export function mergedTriage(all: Triage[]): Triage {
  return all.toSorted((a, b) => ISSUE_STATES.indexOf(a.state) - ISSUE_STATES.indexOf(b.state))[0] ?? OPEN;
}

/** Only a person's change can be taken back, and only while it is the last. */
export function canUndo(last: Activity | undefined): last is Activity {
  return last !== undefined && last.actor !== null && !last.undo;
}

/** What both started and arrived after the issue was handled. */
export function newsSince({ since, ahead = [] }: Resolved | Ignored, periods: readonly Period[]): Period[] {
  return withoutSeen(
    periods.filter(({ start }) => start >= since),
    ahead,
  );
}

/** The periods that say how a handled issue has gone since: neither late spans nor stragglers. */
export function periodsSince(triage: Resolved | Ignored, periods: readonly Period[]): Period[] {
  const news = newsSince(triage, periods);
  return triage.state === "ignored" ? news : judgedPeriods(triage, news);
}

/** The latest stretch of time, if any, whose rate is more than double the baseline or the rate that came before it. */
function findRise(periods: readonly Period[], expected: number): Omit<NonNullable<Open["rise"]>, "reason"> | null {
  const stretches = byTime(periods);
  const whole = sumProportions(stretches);
  let [rise, mostEvidence]: [ReturnType<typeof findRise>, number] = [null, STRONG_EVIDENCE];
  let sample = sumProportions([]);
  for (const stretch of stretches.toReversed()) {
    sample = sumProportions([sample, stretch]);
    const earlier = effective(remainder(whole, sample), sample);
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
  if (!rise) return triage;
  const reason = resolved ? "regressed" : "escalated";
  return { state: "open", rise: { ...rise, reason, from: Math.min(rise.from, +now) } };
}
