import type { Timeline } from "@/lib/charts/timeline";
import type { CauseKey } from "@/lib/outcome/names";
import type { Spend, Spending } from "@/lib/prices/cost";
import type { Proportion } from "@/lib/stats/proportion";
import type { Counted } from "@/lib/stats/weights";

export const ISSUE_STATES = ["open", "resolved", "ignored"] as const;
export type IssueState = (typeof ISSUE_STATES)[number];

export const REOPEN_REASONS = ["regressed", "escalated"] as const;

/** What a channel can be told about issues. `new` is a new issue that has reached a user. */
export const ISSUE_EVENTS = ["new", ...REOPEN_REASONS] as const;
export type IssueEvent = (typeof ISSUE_EVENTS)[number];

/** What the spans of one issue share. An absent value is NO_VALUE, as in filters. */
export interface IssueGroup {
  cause: CauseKey;
  service: string;
  environment: string;
  operation: string;
  /** The values of the filter `operation` that find it, where its name alone would not: see `renames.ts`. */
  countedAs?: string[];
}

// Triage is stored as JSON, so its times are milliseconds since the epoch.

/** Why a span without the issue's cause may be no sign of health: it doesn't say how it ended, or went wrong otherwise. */
export const DOUBTS = ["unreported", "other_trouble"] as const;
export type Doubt = (typeof DOUBTS)[number];

/** One release's spans in one stretch of time, in the issue's place. The bad ones had its cause. */
export interface Period extends Proportion {
  start: number;
  release: string;
  /** Holds for all of them. */
  doubt?: Doubt;
}

interface Watched {
  /** When it was handled, by our clock. Only spans that start from here on say how it has gone. */
  since: number;
  /** The spans that had arrived by then with a later date, from a clock that runs ahead. They are no news. */
  ahead?: Period[];
}

export interface Open {
  state: "open";
  /** Set when a rise opened it again: `sample` is what was seen from `from` on. */
  rise?: { reason: (typeof REOPEN_REASONS)[number]; from: number; sample: Proportion; baseline: number };
}

/** Which releases have the fix. */
export type FixedIn = { kind: "now" } | { kind: "next_release" } | { kind: "release"; release: string };

export interface Resolved extends Watched {
  state: "resolved";
  fix: FixedIn;
  oldReleases: string[];
  /** Those that were running, and that the fix may replace. */
  outgoing?: string[];
  /** The share of the traffic that each doubt had before. */
  usualDoubts?: Record<Doubt, number>;
  /** While it was at its worst. */
  before: Proportion;
  /** The rest of the time, if it was ever significantly better. */
  calm: Proportion | null;
}

export interface Ignored extends Watched {
  state: "ignored";
  /** Null is until it escalates. */
  until: number | null;
  /** The rate that was put up with. */
  baseline: number;
}

export type Triage = Open | Resolved | Ignored;

/** What people have written on an issue. */
export interface IssueDetails {
  owner: string | null;
  ticketUrl: string | null;
  note: string | null;
}

export interface Issue extends IssueGroup, IssueDetails {
  id: string;
  firstSeen: Date;
  lastSeen: Date;
  /** Some of its spans are tools, embeddings or guardrails rather than calls. */
  hasSteps: boolean;
  triage: Triage;
  /** Rises with each change to the triage. */
  version: number;
  /** When operations were renamed, if it is from before that or took over from issues that are. */
  renamedAt: Date | null;
  formerIds: string[];
  formerOperations: string[];
}

export interface Activity {
  id: number;
  time: Date;
  /** Null when Lastword made the change. */
  actor: string | null;
  undo: boolean;
  previous: Triage;
  triage: Triage;
}

/** An issue's spans and runs in a time range. */
export interface IssueCounts {
  calls: number;
  steps: number;
  /** The calls that were not retried, and those that a retry or fallback made good. */
  final: number;
  repaired: number;
  /** The finished runs that have its mark, or whose ending has its cause. */
  runs: number;
  /** Those of them that ended badly over it, and what they spent. */
  reached: number;
  spent: Spending[];
  /** The tallies behind `calls`, or behind `runs` for an issue that is rated by runs. */
  rated: Counted[];
  /** What `calls` and `steps` together, `runs` and `reached` stand for before sampling. They order the issues. */
  weights: Record<"spans" | "runs" | "reached", number>;
}

export interface UserCount {
  users: number;
  /** There were too many runs to read them all. */
  atLeast: boolean;
}

export interface IssueRow extends Issue, IssueCounts, UserCount {
  /** Every call in its service, environment and operation: the rate's denominator. */
  totalCalls: number;
  /** The same for an issue that is rated by runs. */
  totalRuns: number;
  /** `rated` of its denominator. */
  share: Proportion;
  spend: Spend;
  /** Its calls and steps over the range, oldest first. */
  trend: number[];
}

export const AFFECTED_KEYS = ["user", "session"] as const;
export type AffectedKey = (typeof AFFECTED_KEYS)[number];

/** A user or a session, with its runs that ended badly over an issue. */
export interface Affected {
  id: string;
  runs: number;
  /** US dollars. Null when no run has a price. */
  cost: number | null;
  unpricedTokens: number;
  firstSeen: Date;
  lastSeen: Date;
}

export const ISSUE_SORTS = ["reached", "count", "last_seen", "first_seen"] as const;
export type IssueSort = (typeof ISSUE_SORTS)[number];

export interface IssuePage {
  issues: IssueRow[];
  /** How many issues match the filter, in each state. */
  states: Record<IssueState, number>;
  /** How many match the state too. */
  total: number;
  /** The values among all of the project's issues. */
  choices: Record<"cause" | "service" | "environment", string[]>;
}

/** Each list has a number for every bucket. */
export interface IssueHistory {
  timeline: Timeline;
  calls: number[];
  steps: number[];
  totalCalls: number[];
  /** Null unless the issue is counted in runs. */
  runs: { own: number[]; total: number[] } | null;
  /** Of `totalCalls`, those that might be the issue's if their ending were known. */
  unknownCalls: number[];
  /** The same over the whole range. */
  unknown: Proportion;
  /** The lists above before sampling, where some were sampled. */
  weighted: Partial<Record<"calls" | "totalCalls" | "unknownCalls" | "runs" | "totalRuns", number[]>>;
}
