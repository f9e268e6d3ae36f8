import { groupBy } from "@/lib/base/group-by";
import { floorTo, type TimeWindow } from "@/lib/base/time";
import type { RunEnding } from "@/lib/outcome/endings";
import { sumOf } from "@/lib/stats/lists";
import { type Counted, weightOf } from "@/lib/stats/weights";
import { FilterError } from "./filter-error";
import { countOutcomes, estimateOutcomes, type OutcomeCounts, type RateName, ratesOf, totalOf } from "./rates";
import { badRunRate, countEndings } from "./runs";
import { bucketMsFor, durationMs, writeDuration } from "./time-range";

const DEFAULT_POINTS = 100;
/** Enough for a day by the minute. */
export const MAX_POINTS = 1500;
export const MAX_GROUPS = 50;
/** Over all groups. A point is nearly 1 kB of JSON. */
export const MAX_REPLY_POINTS = 15_000;
export const REST_GROUP = "(rest)";

/** Points are aligned to UTC, so the first and last may cover only a part of their step. */
export interface Steps {
  stepMs: number;
  firstMs: number;
  count: number;
}

export function stepsOf(window: TimeWindow, step?: string): Steps {
  const stepMs = step ? durationMs("step", step) : bucketMsFor(window, DEFAULT_POINTS);
  const firstMs = +floorTo(window.from, stepMs);
  const count = Math.ceil((+window.to - firstMs) / stepMs);
  if (count <= MAX_POINTS) return { stepMs, firstMs, count };
  const fitting = writeDuration(bucketMsFor(window, MAX_POINTS - 1));
  throw new FilterError(
    "step",
    `A step of ${step} gives ${count} points, and the most is ${MAX_POINTS}. Use ${fitting} or a shorter range.`,
  );
}

export interface GroupTally extends Counted {
  group: string | null;
  bucket: Date;
  outcomes: number;
  /** Null for calls. */
  ending: RunEnding | null;
}

interface Point {
  time: string;
  calls: number;
  counts: OutcomeCounts;
  runs: number;
  endings: Record<RunEnding, number>;
  rates: Record<RateName | "bad_run_rate", number | null>;
}

export interface RateSeries {
  group: string | null;
  /** On the remainder: how many values it stands for. */
  values?: number;
  points: Point[];
}

function pointOf(startMs: number, tallies: GroupTally[]): Point {
  const calls = tallies.filter(({ ending }) => ending === null);
  const [weighted, runs] = [estimateOutcomes(calls), countEndings(tallies.filter(({ ending }) => ending !== null))];
  return {
    time: new Date(startMs).toISOString(),
    calls: totalOf(calls),
    counts: countOutcomes(calls),
    runs: runs.runs,
    endings: runs.endings,
    rates: { ...ratesOf(weighted.counts, weighted.calls), bad_run_rate: badRunRate(runs) },
  };
}

export function pointsOf(tallies: GroupTally[], { stepMs, firstMs, count }: Steps): Point[] {
  // An expired hour may begin before the first point, and a fast clock's span after the last.
  const byPoint = groupBy(tallies, ({ bucket }) =>
    Math.max(0, Math.min(count - 1, Math.floor((+bucket - firstMs) / stepMs))),
  );
  return Array.from({ length: count }, (_, at) => pointOf(firstMs + at * stepMs, byPoint.get(at) ?? []));
}

/** Busiest first. The groups that do not fit in a reply are added up in a last one. */
export function groupedSeries(tallies: GroupTally[], steps: Steps): RateSeries[] {
  const groups = Array.from(
    groupBy(tallies, ({ group }) => group),
    ([group, own]) => ({ group, own, size: sumOf(own, weightOf) }),
  ).sort((a, b) => b.size - a.size || String(a.group).localeCompare(String(b.group), "en"));
  const most = Math.min(MAX_GROUPS, Math.floor(MAX_REPLY_POINTS / steps.count));
  const rest = groups.length > most ? groups.splice(most - 1) : [];
  const series = groups.map(({ group, own }) => ({ group, points: pointsOf(own, steps) }));
  if (rest.length === 0) return series;
  const others = rest.flatMap(({ own }) => own);
  return [...series, { group: REST_GROUP, values: rest.length, points: pointsOf(others, steps) }];
}
