import type { StoredSpan } from "../types";

/** Less than this may be only a difference between two services' clocks. */
const OUTLASTS_US = 1e6;

/** A queued task whose call failed has asked to be run again, and has not been yet. */
function awaitsRetry(all: readonly { span: StoredSpan }[]): boolean {
  const task = all.findLast(({ span }) => span.facts.retriesLater)?.span;
  // A task that is a root gets a new trace for each try.
  if (!task?.parentSpanId) return false;
  const since = all.map(({ span }) => span).filter((span) => span !== task && span.startUs >= task.startUs);
  const hasFailedCall = since.some(({ facts, errored }) => facts.kind === "call" && errored);
  return hasFailedCall && !since.some(({ facts, startUs }) => facts.receives && startUs >= task.endUs);
}

/**
 * Whether no more spans are to be expected. A request may be answered at once while its work goes on, and then what
 * ends after the root lacks its parent until that work is done.
 */
export function isClosed(root: StoredSpan | undefined, all: readonly { span: StoredSpan }[]): boolean {
  if (root?.parentSpanId !== null) return false;
  if (awaitsRetry(all)) return false;
  const outlasts = ({ span }: { span: StoredSpan }): boolean =>
    span.endUs > root.endUs + OUTLASTS_US || span.startUs > root.endUs;
  if (!all.some(outlasts)) return true;
  const arrived = new Set(all.map(({ span }) => span.spanId));
  return all.filter(outlasts).every(({ span }) => span.parentSpanId === null || arrived.has(span.parentSpanId));
}
