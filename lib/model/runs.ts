import { fromKeys } from "@/lib/base/tables";
import { MINUTE_MS } from "@/lib/base/time";
import { BAD_ENDINGS, RUN_ENDINGS, type RunEnding } from "@/lib/outcome/endings";
import type { TraceSummary } from "./types";

/** Some frameworks never end their root span when they throw. */
export const WAIT_FOR_ROOT_MS = 5 * MINUTE_MS;

type Timed = Pick<TraceSummary, "ending" | "hasRoot" | "startTime" | "durationMs">;

/** How long after its start a run is finished. */
export function finishedAfterMs({ hasRoot, durationMs }: Timed): number {
  return hasRoot ? durationMs : durationMs + WAIT_FOR_ROOT_MS;
}

/** Until it is finished, a run's ending may still move, and it is in no count of runs. */
export function isRunning(trace: Timed, now: Date): boolean {
  return trace.ending !== null && !trace.hasRoot && +now < +trace.startTime + finishedAfterMs(trace);
}

export interface RunCounts {
  /** Finished runs. */
  runs: number;
  bad: number;
  endings: Record<RunEnding, number>;
}

export function countEndings(tallies: readonly { ending: RunEnding | null; count: number }[]): RunCounts {
  const endings = fromKeys(RUN_ENDINGS, () => 0);
  for (const { ending, count } of tallies) if (ending) endings[ending] += count;
  const sum = (some: readonly RunEnding[]): number => some.reduce((total, ending) => total + endings[ending], 0);
  return { runs: sum(RUN_ENDINGS), bad: sum(BAD_ENDINGS), endings };
}

/** Null without runs: no traffic is not a healthy rate. */
export function badRunRate({ runs, bad }: RunCounts): number | null {
  return runs > 0 ? bad / runs : null;
}
