import { MINUTE_MS } from "@/lib/base/time";
import type { RuleState } from "./names";
import type { Rule } from "./schemas/rule";
import type { RuleVerdict } from "./verdict";

/** Where one group of one rule stands. Times are milliseconds since the epoch. */
export type Phase =
  { name: "quiet" } | { name: "pending"; since: number } | { name: "firing"; since: number; goodSince: number | null };

export const QUIET: Phase = { name: "quiet" };

export interface Step {
  phase: Phase;
  event?: "fired" | "resolved" | "lapsed";
}

export type Holds = Pick<Rule, "for_minutes" | "resolve_after_seconds">;

/** One evaluation. A hold needs its verdict at every evaluation, and only `good` ever resolves a firing. */
export function nextPhase(phase: Phase, verdict: RuleVerdict, holds: Holds, now: number): Step {
  if (phase.name === "firing") {
    if (verdict === "lapsed") return { phase: QUIET, event: "lapsed" };
    if (verdict !== "good") return { phase: { ...phase, goodSince: null } };
    const goodSince = phase.goodSince ?? now;
    const recovered = now - goodSince >= holds.resolve_after_seconds * 1000;
    return recovered ? { phase: QUIET, event: "resolved" } : { phase: { ...phase, goodSince } };
  }
  // A failed query says nothing against the breach, and a flaky database must not keep a rule from ever firing.
  if (verdict === "error") return { phase };
  if (verdict !== "bad") return { phase: QUIET };
  const since = phase.name === "pending" ? phase.since : now;
  if (now - since < holds.for_minutes * MINUTE_MS) return { phase: { name: "pending", since } };
  return { phase: { name: "firing", since, goodSince: null }, event: "fired" };
}

/** A rule takes the most urgent state of its groups. */
export function ruleStateOf(groups: { phase: Phase; verdict: RuleVerdict }[]): RuleState {
  if (groups.some(({ phase }) => phase.name === "firing")) return "firing";
  if (groups.some(({ verdict }) => verdict === "error")) return "error";
  if (groups.some(({ phase }) => phase.name === "pending")) return "pending";
  // A quiet group is no news, but a busy one that cannot be judged may be the one in trouble.
  if (groups.some(({ verdict }) => verdict === "blind" || verdict === "downtime")) return "no_data";
  return groups.some(({ verdict }) => verdict === "good") ? "ok" : "no_data";
}
