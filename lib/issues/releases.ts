import { groupBy } from "@/lib/base/group-by";
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { NO_VALUE } from "@/lib/model/filter";
import { sumProportions, weightsOf } from "@/lib/stats/proportion";
import type { FixedIn, Period, Resolved } from "./types";

/** A release that has been silent this long is retired, and one that was replaced has this long to drain. */
const DRAIN_MS = HOUR_MS;
/** Releases take turns during a rollout, so the fix is taken as rolled back only after this long. */
const ROLLED_BACK_AFTER_MS = 15 * MINUTE_MS;
/** It takes this many spans to say which release carries the traffic. */
const LEAST_SHIFT = 20;

const VERSION = /^v?\d+(\.\d+)*$/i;
const versionOrder = new Intl.Collator("en", { numeric: true });

/** Negative when `one` is the earlier. Null unless both are plain version numbers. */
function compareVersions(one: string, other: string): number | null {
  if (!VERSION.test(one) || !VERSION.test(other)) return null;
  const bare = (version: string): string => version.replace(/^v/i, "").replace(/(\.0+)+$/, "");
  return versionOrder.compare(bare(one), bare(other));
}

interface Shift {
  start: number;
  periods: Period[];
  /** The releases with at least half of its spans. */
  leaders: string[];
}

const trafficOf = (periods: readonly Period[]): number => weightsOf(sumProportions(periods)).total;

/** Cuts the traffic into the shortest stretches that show which release carries it, oldest first. */
function shiftsOf(periods: readonly Period[]): Shift[] {
  const shifts: Period[][] = [];
  let open: Period[] = [];
  for (const [, stretch] of [...groupBy(periods, ({ start }) => start)].sort(([a], [b]) => a - b)) {
    open.push(...stretch);
    if (sumProportions(open).total < LEAST_SHIFT) continue;
    shifts.push(open);
    open = [];
  }
  if (open.length > 0) shifts.push([...(shifts.pop() ?? []), ...open]);
  return shifts.map((own) => {
    const half = trafficOf(own) / 2;
    const leading = [...groupBy(own, ({ release }) => release)].filter(([, of]) => trafficOf(of) >= half);
    return { start: own[0]?.start ?? 0, periods: own, leaders: leading.map(([release]) => release) };
  });
}

/** Sorts the releases that are known when an issue is resolved. */
export function releasesAtFix(
  fix: FixedIn,
  known: readonly string[],
  history: readonly Period[],
): Pick<Resolved, "oldReleases" | "outgoing"> {
  const byRelease = groupBy(history, ({ release }) => release);
  const startsOf = (release: string): number[] => byRelease.get(release)?.map(({ start }) => start) ?? [];
  if (fix.kind === "release") {
    const fixedFrom = Math.min(...startsOf(fix.release));
    const firstStartOf = (release: string): number => startsOf(release).sort((a, b) => a - b)[0] ?? 0;
    return { oldReleases: known.filter((release) => release !== fix.release && firstStartOf(release) <= fixedFrom) };
  }
  const latest = history.reduce((last, { start }) => Math.max(last, start), 0);
  const running = known.filter((release) => latest - Math.max(0, ...startsOf(release)) <= DRAIN_MS);
  const shifts = shiftsOf(history);
  if (fix.kind === "next_release") {
    // One that has stopped, however lately, can only come back by being deployed.
    const current = new Set(shifts.at(-1)?.periods.map(({ release }) => release) ?? known);
    return { oldReleases: [...known], outgoing: known.filter((release) => current.has(release)) };
  }
  // A canary never carried the traffic, so its few calls are no stragglers.
  const led = new Set(shifts.flatMap(({ leaders }) => leaders));
  return {
    oldReleases: known.filter((release) => !running.includes(release)),
    outgoing: running.filter((release) => led.has(release)),
  };
}

/** Whether a period says something about the fix, however small its share of the traffic. */
function hasFix({ fix, oldReleases, outgoing, since }: Resolved, { release, start }: Period): boolean {
  if (release === NO_VALUE) return fix.kind === "now";
  if (fix.kind === "now" && outgoing?.includes(release)) return start - since >= DRAIN_MS;
  const order = fix.kind === "release" ? compareVersions(release, fix.release) : null;
  return order === null ? !oldReleases.includes(release) : order >= 0;
}

/** Whether it is known to have the fault until the fix is deployed. Spans with no release can't be told from the fix. */
function awaitsFix({ fix, oldReleases, outgoing = oldReleases }: Resolved, release: string): boolean {
  if (fix.kind === "now" || release === NO_VALUE) return false;
  return fix.kind === "release" || outgoing.includes(release);
}

/**
 * The periods by which a fix is judged: those of releases that have it, and those of any other while it carries the
 * traffic, as after a rollback. That leaves out stragglers, and a release that has yet to be replaced.
 */
export function judgedPeriods(resolved: Resolved, periods: readonly Period[]): Period[] {
  let fixLastLed = Number.POSITIVE_INFINITY;
  return shiftsOf(periods).flatMap(({ start, periods: own, leaders }) => {
    const leads = ({ release }: Period): boolean => leaders.includes(release);
    const isDeployed = (period: Period): boolean =>
      hasFix(resolved, period) || (leads(period) && !awaitsFix(resolved, period.release));
    if (own.some((period) => leads(period) && isDeployed(period))) fixLastLed = own.at(-1)?.start ?? start;
    const isRolledBack = start - fixLastLed >= ROLLED_BACK_AFTER_MS;
    return own.filter((period) => isDeployed(period) || (isRolledBack && leads(period)));
  });
}
