import type { TimeWindow } from "@/lib/base/time";
import { type Holds, nextPhase, type Phase, QUIET, type Step } from "./machine";
import type { Measurement, Rule } from "./schemas/rule";
import { judgedValue, type RuleVerdict, watchesAbsence } from "./verdict";

/** Senders choose the names that make groups, and one rule must not send a thousand messages. */
export const MAX_FIRING_GROUPS = 25;

/** One of an alert's calls, which stands for all that its run had. */
export interface FollowedCall {
  traceId: string;
  spanId: string;
  calls: number;
}

/** What is remembered of a group between evaluations. An ungrouped rule has the one group "". */
export interface TrackedGroup {
  group: string;
  phase: Phase;
  /** When it was resolved by hand. Calls before that have been dealt with, and must not fire it again. */
  countsFrom?: number;
  /** Calls that it last fired for, while their operation is provisional. Its alert goes where they go, also after its end. */
  follows?: FollowedCall[];
}

export interface Reading {
  group: string;
  verdict: RuleVerdict;
  /** Null after a failed query. */
  measurement: Measurement | null;
  /** It may be pending, but not fire. */
  isHeld?: boolean;
  follows?: FollowedCall[];
}

export type GroupStep = Reading & Step & Pick<TrackedGroup, "countsFrom">;

const URGENCY: Record<RuleVerdict, number> = {
  bad: 0,
  error: 1,
  blind: 2,
  downtime: 3,
  good: 4,
  unknown: 5,
  lapsed: 6,
};

/** Advances every group of a rule. The result has the worst first. */
export function advanceGroups(
  rule: Holds & Pick<Rule, "metric" | "direction" | "min_calls">,
  tracked: TrackedGroup[],
  readings: Reading[],
  now: number,
): GroupStep[] {
  const sign = watchesAbsence(rule) ? 1 : -1;
  const badness = ({ measurement }: Reading): number => sign * ((measurement && judgedValue(rule, measurement)) ?? 0);
  const before = new Map(tracked.map((one) => [one.group, one]));
  let room = MAX_FIRING_GROUPS - tracked.filter(({ phase }) => phase.name === "firing").length;
  return readings
    .toSorted((a, b) => URGENCY[a.verdict] - URGENCY[b.verdict] || badness(a) - badness(b))
    .map((reading) => {
      const { phase = QUIET, countsFrom, follows } = before.get(reading.group) ?? {};
      const step = nextPhase(phase, reading.verdict, rule, now);
      if (step.event !== "fired") return { ...reading, ...step, countsFrom, follows };
      if (!reading.isHeld && room-- > 0) return { ...reading, ...step, countsFrom };
      const pending: Phase = phase.name === "pending" ? phase : { name: "pending", since: now };
      return { ...reading, phase: pending, countsFrom, follows };
    });
}

/** What the next evaluation needs to know. */
export function groupsToTrack(steps: GroupStep[], window: TimeWindow): TrackedGroup[] {
  return steps
    .map(({ group, phase, countsFrom = 0, follows }) => ({
      ...{ group, phase },
      ...(countsFrom > +window.from && { countsFrom }),
      ...(follows && { follows }),
    }))
    .filter(({ phase, countsFrom, follows }) => phase.name !== "quiet" || countsFrom || follows);
}
