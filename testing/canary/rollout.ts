// Plays out a release, and asks the product's own statistics for a verdict after every 50 of the candidate's runs.
import { MINUTE_MS } from "@/lib/base/time";
import { judge } from "@/lib/compare/judge";
import { DEFAULT_MARGIN } from "@/lib/compare/request";
import { cellsOf, type RunTally } from "@/lib/compare/sides";
import type { Cell } from "@/lib/compare/strata";
import type { Verdict } from "@/lib/compare/types";
import { Random, type Weighted } from "@/lib/demo/random";
import type { RunEnding } from "@/lib/outcome/endings";
import { countedAt } from "@/lib/stats/weights";

const RUNS_PER_LOOK = 50;
const MINUTES_BEFORE = 120;

export interface Run {
  isCandidate: boolean;
  route: number;
  /** Since the candidate went out, with a fraction. */
  minute: number;
}

export interface World {
  /** Of both sides together. */
  runsPerMinute: number;
  /** Each has a share of the traffic that falls with its number, as 1, 1/2, 1/3. */
  routes: number;
  /** The candidate's share of the traffic. */
  share(run: Omit<Run, "isCandidate">): number;
  bad(run: Run): number;
  /** The chance that a run's ending is hidden, whatever it was. */
  unknown?(run: Run): number;
  /** A sampler keeps one in this many. */
  weight?(run: Run, isBad: boolean): number;
}

/** How many runs the candidate had when each verdict was first given. */
export type FirstGiven = Partial<Record<Verdict, number>>;

function routeShares(routes: number): Weighted<number> {
  const sizes = Array.from({ length: routes }, (_, route) => 1 / (route + 1));
  const total = sizes.reduce((sum, size) => sum + size);
  return sizes.map((size, route) => [route, size / total]);
}

/** The runs that arrive, in order and without end. */
function* arrivals(world: World, random: Random): Generator<RunTally> {
  const shares = routeShares(world.routes);
  // A release goes out at any point of the hour.
  const start = 1440 + random.fraction() * 60;
  for (let minute = -MINUTES_BEFORE; ; minute -= Math.log(random.fraction()) / world.runsPerMinute) {
    const route = random.maybe(shares) ?? 0;
    const run = { route, minute, isCandidate: minute >= 0 && random.chance(world.share({ route, minute })) };
    const isBad = random.chance(world.bad(run));
    const weight = world.weight?.(run, isBad) ?? 1;
    if (!random.chance(1 / weight)) continue;
    const known: RunEnding = isBad ? "failed" : "answered";
    yield {
      value: run.isCandidate ? "candidate" : "baseline",
      service: "app",
      operation: `route ${route}`,
      ending: random.chance(world.unknown?.(run) ?? 0) ? "unknown" : known,
      bucket: new Date(Math.floor(start + minute) * MINUTE_MS),
      ...countedAt(weight, 1),
    };
  }
}

/** Looks until the candidate has `runs`, or until the verdict is `until`. A gate would stop at the other one too. */
export function rollOut(world: World, seed: string, runs: number, until: Verdict): FirstGiven {
  const first: FirstGiven = {};
  const past: Cell[] = [];
  let thisMinute: RunTally[] = [];
  let seen = 0;
  for (const run of arrivals(world, new Random(seed))) {
    if (thisMinute[0] && run.bucket > thisMinute[0].bucket) {
      past.push(...cellsOf(thisMinute, "candidate"));
      thisMinute = [];
    }
    thisMinute.push(run);
    if (run.value !== "candidate" || ++seen % RUNS_PER_LOOK !== 0) continue;
    const { verdict } = judge([...past, ...cellsOf(thisMinute, "candidate")], DEFAULT_MARGIN);
    first[verdict] ??= seen;
    if (verdict === until || seen >= runs) break;
  }
  return first;
}
