import { fromKeys } from "@/lib/base/tables";
import { MINUTE_MS } from "@/lib/base/time";
import { BAD_ENDINGS, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import { type Proportion, proportionOf, shareOf } from "@/lib/stats/proportion";
import { type Counted, isSampled, sumCounted } from "@/lib/stats/weights";
import type { TraceSummary } from "./types";

/** Some frameworks never end their root span when they throw. */
export const WAIT_FOR_ROOT_MS = 5 * MINUTE_MS;

type Timed = Pick<TraceSummary, "ending" | "isClosed" | "startTime" | "durationMs">;

/** How long after its start a run is finished. */
export function finishedAfterMs({ isClosed, durationMs }: Timed): number {
  return isClosed ? durationMs : durationMs + WAIT_FOR_ROOT_MS;
}

/** Until it is finished, a run's ending may still move, and it is in no count of runs. */
export function isRunning(trace: Timed, now: Date): boolean {
  return trace.ending !== null && !trace.isClosed && now.getTime() < trace.startTime.getTime() + finishedAfterMs(trace);
}

export interface RunCounts {
  /** Finished runs. */
  runs: number;
  bad: number;
  endings: Record<RunEnding, number>;
  /** The same with their weights, where some were sampled. The others count what arrived. */
  sampled?: Record<RunEnding, Counted>;
}

export function countEndings(tallies: readonly (Counted & { ending: RunEnding | null })[]): RunCounts {
  const endings = fromKeys(RUN_ENDINGS, () => 0);
  for (const { ending, count } of tallies) if (ending) endings[ending] += count;
  const sum = (some: readonly RunEnding[]): number => some.reduce((total, ending) => total + endings[ending], 0);
  const counts: RunCounts = { runs: sum(RUN_ENDINGS), bad: sum(BAD_ENDINGS), endings };
  if (isSampled(tallies))
    counts.sampled = fromKeys(RUN_ENDINGS, (ending) => sumCounted(tallies.filter((one) => one.ending === ending)));
  return counts;
}

export function runsEnding({ endings, sampled }: RunCounts, some: readonly RunEnding[]): Counted[] {
  return some.map((ending) => sampled?.[ending] ?? { count: endings[ending] });
}

/** The runs with one of these endings, of all finished runs: those that arrived, and their weights. */
export function shareOfRuns(counts: RunCounts, some: readonly RunEnding[]): Proportion {
  return proportionOf(runsEnding(counts, some), runsEnding(counts, RUN_ENDINGS));
}

/** Null without runs: no traffic is not a healthy rate. */
export function badRunRate(counts: RunCounts): number | null {
  return counts.runs > 0 ? shareOf(shareOfRuns(counts, BAD_ENDINGS)) : null;
}
