// Deriving a trace takes time in proportion to its length, so doing it for each new span would take quadratic time.

/** Up to this many spans, a trace is derived again whenever one comes. */
export const SHORT_TRACE_SPANS = 48;
/** So is a longer one, when what came makes up for it. */
const SPANS_DERIVED_PER_RECORD = 4;
/** A root comes once and usually ends the trace, so it is worth deriving for, up to this many spans in a batch. */
const SPANS_DERIVED_FOR_ROOTS = 10_000;

/** Traces of these lengths, and how long they wait after they first grow. */
export interface Pace {
  name: string;
  fromSpans: number;
  belowSpans: number;
  waitMs: number;
  /** The pause of the job that looks for them. */
  everyMs: number;
}

/** With the job's own pause and work, they show within 5 and 30 seconds. */
export const PACES: Pace[] = [
  { name: "long", fromSpans: 0, belowSpans: 1000, waitMs: 4000, everyMs: 500 },
  { name: "very long", fromSpans: 1000, belowSpans: 2 ** 31 - 1, waitMs: 20_000, everyMs: 3000 },
];

export interface Arrival {
  /** Stored before it. */
  spanCount: number;
  records: number;
  bringsRoot: boolean;
}

/** Gives a test, for one batch, of whether a trace is derived before the batch is answered. */
export function derivesAtOnce(): (arrival: Arrival) => boolean {
  let leftForRoots = SPANS_DERIVED_FOR_ROOTS;
  return ({ spanCount, records, bringsRoot }) => {
    if (spanCount <= Math.max(SHORT_TRACE_SPANS, records * SPANS_DERIVED_PER_RECORD)) return true;
    if (!bringsRoot || spanCount > leftForRoots) return false;
    leftForRoots -= spanCount;
    return true;
  };
}
