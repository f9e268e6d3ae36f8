import { formatCount, formatNumber, formatPercent } from "@/lib/base/format";
import { NO_VALUE } from "@/lib/model/filter";
import { causeLabel } from "@/lib/model/filter-terms";
import { formatProportion } from "@/lib/stats/proportion";
import type { FixedIn, IssueCounts, IssueGroup, IssueState, Open, UserCount } from "./types";

export function valueOrNull(value: string): string | null {
  return value === NO_VALUE ? null : value;
}

/** "Truncated in summarize". */
export function issueTitle({ cause, operation }: IssueGroup): string {
  return operation === NO_VALUE ? causeLabel(cause) : `${causeLabel(cause)} in ${operation}`;
}

/** "checkout · production". */
export function placeLabel({ service, environment, operation }: IssueGroup): string {
  const parts = [
    valueOrNull(service) ?? "No service",
    valueOrNull(environment),
    operation === NO_VALUE && "no operation",
  ];
  return parts.filter(Boolean).join(" · ");
}

/** "219 calls", "12 steps", "3 calls, 12 steps". */
export function spansLabel({ calls, steps }: IssueCounts): string {
  const parts = [(calls > 0 || steps === 0) && formatCount(calls, "call"), steps > 0 && formatCount(steps, "step")];
  return parts.filter(Boolean).join(", ");
}

/** Null when no bad run named a user, which is not the same as no user being affected. */
export function usersLabel({ users, atLeast }: UserCount): string | null {
  return users === 0 ? null : `${formatNumber(users)}${atLeast ? "+" : ""}`;
}

export function resolvedLabel(fix: FixedIn): string {
  if (fix.kind === "now") return "Resolved";
  return fix.kind === "release" ? `Resolved in ${fix.release}` : "Resolved in the next release";
}

/** "rose to 22% (22 of 100), against a baseline of 0.8%". */
export function riseLabel({ sample, baseline }: NonNullable<Open["rise"]>): string {
  return `rose to ${formatProportion(sample)}, against a baseline of ${formatPercent(baseline)}`;
}

export const STATE_LABELS: Record<IssueState, string> = { open: "Open", resolved: "Resolved", ignored: "Ignored" };
