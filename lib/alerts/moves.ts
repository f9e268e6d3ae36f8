// An alert that fired under a provisional operation goes where its calls go when their runs end.
import { groupBy } from "@/lib/base/group-by";
import { sumOf } from "@/lib/stats/lists";
import type { TrackedGroup } from "./groups";
import { QUIET } from "./machine";

export interface Move {
  from: string;
  to: string;
  /** Both groups have a firing alert. */
  isMerge: boolean;
}

/** Where a followed call is counted now. */
export interface FoundCall {
  group: string;
  provisional: boolean;
  /** How many of the alert's calls its run had. */
  calls: number;
}

/**
 * An alert stays while its group breaches the rule, which may be for other runs. Then it goes to a group that some of its
 * calls have reached and that would fire, else to the one that has most.
 */
export function destinationOf(from: string, found: FoundCall[], breaching: Set<string>, firing: string[]): string {
  if (breaching.has(from)) return from;
  const ranked = [...groupBy(found, ({ group }) => group)]
    .map(([group, own]) => ({ group, calls: sumOf(own, ({ calls }) => calls) }))
    .sort((a, b) => b.calls - a.calls)
    .map(({ group }) => group);
  return ranked.find((group) => breaching.has(group) && !firing.includes(group)) ?? ranked[0] ?? from;
}

/** The groups of a rule after a move. An alert that has ended hands on only the time at which it was resolved by hand. */
export function withMove(groups: TrackedGroup[], { from, to }: Move, mayMoveAgain: boolean): TrackedGroup[] {
  const [before, there] = [from, to].map((name) => groups.find(({ group }) => group === name));
  if (!before) return groups;
  const follows = mayMoveAgain ? before.follows : undefined;
  const others = groups.filter((one) => one !== before && one !== there);
  if (from === to) return [...others, { ...before, follows }];
  const isTaken = there?.phase.name === "firing";
  if (before.phase.name === "firing") return [...others, isTaken ? there : { ...before, group: to, follows }];
  const countsFrom = before.countsFrom ?? there?.countsFrom;
  return [
    ...others,
    { ...before, follows: undefined },
    isTaken ? there : { phase: QUIET, ...there, group: to, countsFrom, follows },
  ];
}
