import { isRunning } from "@/lib/model/runs";
import { summarizeTrace } from "@/lib/model/summarize";
import { outcomeBits } from "@/lib/outcome/bits";
import type { Cause } from "@/lib/outcome/names";
import type { DerivedSpan } from "@/lib/spans/types";
import type { CallRecord } from "./types";

/** A bad call, as one of the attempts at a request. */
export interface Attempt extends CallRecord {
  /** The request's last attempt, which may be this call. */
  last: CallRecord;
  /** The request had another attempt, before or after this one. */
  isOneOfSeveral: boolean;
  /** The last attempt went to another model or provider. */
  fellBack: boolean;
  lastCause: Cause | null;
  /** Its run is not finished, so another attempt may yet come. */
  isRunning: boolean;
  /** From its end to the next attempt on the same model. Null if none followed. */
  nextCallAfterMs: number | null;
}

interface Tried {
  own: DerivedSpan;
  next?: Tried;
  last: DerivedSpan;
  isRetry: boolean;
}

/** `spans` are in order of start, so a retry is met before the call that led to it. */
function triedIn(spans: DerivedSpan[]): Map<string, Tried> {
  const tried = new Map<string, Tried>();
  for (const own of spans.toReversed()) {
    const next = own.retriedBy ? tried.get(own.retriedBy) : undefined;
    if (next) next.isRetry = true;
    tried.set(own.span.spanId, { own, next, last: next?.last ?? own, isRetry: false });
  }
  return tried;
}

function wentElsewhere(one: DerivedSpan, other: DerivedSpan): boolean {
  return one.model !== other.model || one.provider !== other.provider;
}

function attemptOf(call: CallRecord, { own, next, last, isRetry }: Tried, running: boolean): Attempt {
  let again = next;
  while (again && wentElsewhere(own, again.own)) again = again.next;
  return {
    ...call,
    last: {
      ...call,
      spanId: last.span.spanId,
      outcomes: outcomeBits([...last.chips, ...last.marks]),
      impact: last.impact ?? null,
    },
    isOneOfSeveral: isRetry || next !== undefined || (call.attempt ?? 0) > 1,
    fellBack: wentElsewhere(own, last),
    lastCause: last.cause,
    isRunning: running,
    nextCallAfterMs: again ? Math.max(0, again.own.span.startUs - own.span.endUs) / 1000 : null,
  };
}

/** Those of the calls whose traces are given. */
export function attemptsAmong(calls: CallRecord[], traces: Map<string, DerivedSpan[]>, now: Date): Attempt[] {
  const byTrace = new Map(
    Array.from(traces, ([traceId, spans]) => [
      traceId,
      { tried: triedIn(spans), running: isRunning(summarizeTrace(traceId, spans), now) },
    ]),
  );
  return calls.flatMap((call) => {
    const trace = byTrace.get(call.traceId);
    const tried = trace?.tried.get(call.spanId);
    return trace && tried ? [attemptOf(call, tried, trace.running)] : [];
  });
}

/** The first of each request's attempts, so that a request counts once however often it was tried. */
export function requestsOf(attempts: Attempt[]): Attempt[] {
  const firsts = new Map(attempts.toReversed().map((one) => [one.traceId + one.last.spanId, one]));
  return [...firsts.values()].reverse();
}
