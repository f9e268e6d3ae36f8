import { HOUR_MS } from "@/lib/base/time";
import { NO_VALUE } from "@/lib/model/filter";
import type { FixedIn, Period, Resolved } from "./types";

const VERSION = /^v?\d+(\.\d+)*$/i;
const versionOrder = new Intl.Collator("en", { numeric: true });

/** Negative when `one` is the earlier. Null unless both are plain version numbers. */
function compareVersions(one: string, other: string): number | null {
  if (!VERSION.test(one) || !VERSION.test(other)) return null;
  const bare = (version: string): string => version.replace(/^v/i, "").replace(/(\.0+)+$/, "");
  return versionOrder.compare(bare(one), bare(other));
}

/** Of the releases known when an issue is resolved, those that cannot have the fix. */
export function oldReleases(fix: FixedIn, known: readonly string[], history: readonly Period[]): string[] {
  const startsOf = (release: string): number[] =>
    history.flatMap((period) => (period.release === release ? [period.start] : []));
  if (fix.kind === "next_release") return [...known];
  if (fix.kind === "now") {
    // The fix may be a setting or a rollback, so whatever is still running counts.
    const latest = Math.max(0, ...history.map(({ start }) => start));
    return latest === 0 ? [] : known.filter((release) => latest - Math.max(0, ...startsOf(release)) > HOUR_MS);
  }
  const fixedFrom = Math.min(...startsOf(fix.release));
  const firstStartOf = (release: string): number => startsOf(release).sort((a, b) => a - b)[0] ?? 0;
  return known.filter((release) => release !== fix.release && firstStartOf(release) <= fixedFrom);
}

/** Whether a release's spans say anything about the fix. */
export function hasFix({ fix, oldReleases: old }: Resolved, release: string): boolean {
  if (release === NO_VALUE) return fix.kind === "now";
  if (fix.kind === "release") {
    const order = compareVersions(release, fix.release);
    if (order !== null) return order >= 0;
  }
  return !old.includes(release);
}
