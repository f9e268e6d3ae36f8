import type { StoredSpan } from "../types";

/** Less than this may be only a difference between two services' clocks. */
const OUTLASTS_US = 1e6;

/**
 * Whether no more spans are to be expected. A request may be answered at once while its work goes on, and then what
 * ends after the root lacks its parent until that work is done.
 */
export function isClosed(root: StoredSpan | undefined, all: readonly { span: StoredSpan }[]): boolean {
  if (root?.parentSpanId !== null) return false;
  const retry = all.findLast(({ span }) => span.facts.retriesLater)?.span;
  if (retry && !all.some(({ span }) => span.facts.receives && span.startUs > retry.startUs)) return false;
  const outlasts = ({ span }: { span: StoredSpan }): boolean =>
    span.endUs > root.endUs + OUTLASTS_US || span.startUs > root.endUs;
  if (!all.some(outlasts)) return true;
  const arrived = new Set(all.map(({ span }) => span.spanId));
  return all.filter(outlasts).every(({ span }) => span.parentSpanId === null || arrived.has(span.parentSpanId));
}
