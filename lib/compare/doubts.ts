// What holds back a pass that the two sides' totals would give. Neither can make a fail, so neither adds false alarms.
import { groupBy } from "@/lib/base/group-by";
import { NO_VALUE } from "@/lib/model/filter";
import { totalOf } from "@/lib/model/rates";
import { evidenceOfHigher } from "@/lib/stats/compare";
import { type Proportion, proportionOf, shareOf } from "@/lib/stats/proportion";
import { DOUBT_EVIDENCE, judge, LEAST_RUNS } from "./judge";
import { badShare, cellsOf, onRoutesOf, type RunTally, usualValue } from "./sides";

export interface Doubt {
  reason: "one_service_worse" | "baseline_replaced";
  /** The service, or the value that replaced the baseline. */
  name: string;
  candidate: Proportion;
  other: Proportion;
}

/** A baseline with no more of the traffic than this has only stragglers left. */
const STRAGGLERS = 0.1;

/** The bad runs of the candidate, and of the one other value that `compared` has. */
export function ratesOf(compared: readonly RunTally[], candidate: string): Pick<Doubt, "candidate" | "other"> {
  return {
    candidate: badShare(compared.filter(({ value }) => value === candidate)),
    other: badShare(compared.filter(({ value }) => value !== candidate)),
  };
}

/** Services may share a version and no code, and then a busy one hides a small one that broke. */
export function worseService(compared: readonly RunTally[], candidate: string, margin: number): Doubt | undefined {
  const services = groupBy(compared, ({ service }) => service ?? NO_VALUE);
  if (services.size < 2) return undefined;
  for (const [name, tallies] of services) {
    const { verdict, difference } = judge(cellsOf(tallies, candidate), margin);
    if (verdict === "fail" && difference && difference.estimate > margin)
      return { reason: "one_service_worse", name, ...ratesOf(tallies, candidate) };
  }
  return undefined;
}

/**
 * A bad release that was replaced can still have most runs, and nearly anything passes against it. Gives the better
 * value that had taken its place. `all` are the range's runs, and `before` those until the candidate began, in order.
 */
export function betterSuccessor(
  all: readonly RunTally[],
  before: readonly RunTally[],
  candidate: string,
  baseline: string,
): string | undefined {
  const own = all.filter(({ value }) => value === candidate);
  const minutes = [...groupBy(onRoutesOf(own, before), ({ bucket }) => +bucket).values()];
  const latest: RunTally[] = [];
  while (minutes.length > 0 && totalOf(latest) < LEAST_RUNS) latest.push(...(minutes.pop() ?? []));
  const successor = usualValue([...own, ...latest], candidate);
  const left = latest.filter(({ value }) => value === baseline);
  if (successor === null || shareOf(proportionOf(left, latest)) > STRAGGLERS) return undefined;
  const [was, now] = [baseline, successor].map((one) =>
    badShare(onRoutesOf(own, all).filter(({ value }) => value === one)),
  );
  return was && now && evidenceOfHigher(was, now) >= DOUBT_EVIDENCE ? successor : undefined;
}
