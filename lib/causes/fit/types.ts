import type { TraceFilter } from "@/lib/model/filter";
import type { Outcome } from "@/lib/outcome/names";
import type { Impact } from "@/lib/spans/types";

/** What a cause page reads of one call. Lists of them are oldest first. */
export interface CallRecord {
  traceId: string;
  spanId: string;
  start: Date;
  /** A bit set: see `outcomesOf`. */
  outcomes: number;
  impact: Impact | null;
  /** How many calls it stands for: more than 1 where it was sampled. */
  weight?: number;
  service: string | null;
  operation: string | null;
  model: string | null;
  provider: string | null;
  release: string | null;
  promptVersion: string | null;
  user: string | null;
  limit: number | null;
  input: number | null;
  /** Reasoning included. */
  output: number | null;
  reasoning: number | null;
  askedForTool: boolean;
  finishRaw: string | null;
  blockSource: string | null;
  retryAfterMs: number | null;
  attempt: number | null;
}

/** What the evidence says, in plain text. */
export interface Diagnosis<Kind extends string = string> {
  kind: Kind;
  /** The id of the guide's fix that answers it. */
  fix: string;
  /** The ids of fixes that cannot work here. */
  rulesOut?: string[];
  title: string;
  detail: string;
  /** Where to see it: a list within the operation that was explained, or one span. */
  link?: { label: string } & ({ filter: Partial<TraceFilter> } | { traceId: string; spanId?: string });
  /** Where some need this fix and the rest another: their share, and what sets them apart. */
  part?: { share: number; that: string };
}

/** Calls, or requests, told apart by one fact. */
export interface CallGroup {
  label: string;
  calls: number;
  /** How many they stand for: more where they were sampled. */
  weight: number;
  /** Gives it its colour. */
  outcome: Outcome;
}

/** An exact figure, and the filter that lists what it is of, within the operation that was explained. */
export interface Figure {
  label: string;
  value: string;
  filter: Partial<TraceFilter>;
}

export interface Fit<Kind extends string = string> {
  /** The best explanation first. */
  diagnoses: [Diagnosis<Kind>, ...Diagnosis<Kind>[]];
  parts?: CallGroup[];
  facts?: [label: string, value: string][];
  figures?: Figure[];
}
