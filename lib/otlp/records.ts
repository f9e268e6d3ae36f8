// What a span and a log record need in either encoding.
import { Rejection } from "./errors";
import type { Attributes, OtlpLog, OtlpSpan, Scope, TimeLimits } from "./types";

/** Microseconds since 1970, and the nanoseconds left over. */
export type Time = readonly [micros: number, nanos: number];

/** Reads the parts of a request in one encoding. Each method throws a `Rejection` for a part that cannot be used. */
export interface RecordReader<Wire> {
  resource(wire: Wire): Attributes;
  scope(wire: Wire): Scope;
  span(wire: Wire, scope: Scope, resource: Attributes, limits: TimeLimits): OtlpSpan;
  /** Null for a record that names no span: it can say nothing about a call. */
  log(wire: Wire, scope: Scope): OtlpLog | null;
}

/** The keys of a request's three levels of lists. */
export const ENVELOPE_KEYS = {
  traces: ["resourceSpans", "scopeSpans", "spans"],
  logs: ["resourceLogs", "scopeLogs", "logRecords"],
} as const;

export function newAttributes(): Attributes {
  return Object.create(null);
}

/** Takes a span as it was sent, with "" for an id and 0 for a time that it lacks, and mends or rejects it. */
export function checkedSpan(span: OtlpSpan, { oldestUs, newestUs }: TimeLimits): OtlpSpan {
  if (!span.traceId || !span.spanId) throw new Rejection("invalid_id");
  if (span.parentSpanId === span.spanId) span.parentSpanId = null;
  span.startUs ||= span.endUs;
  if (span.startUs === 0) throw new Rejection("no_time");
  if (span.startUs < oldestUs) throw new Rejection("too_old");
  if (span.startUs > newestUs) throw new Rejection("too_far_ahead");
  if (span.endUs < span.startUs || span.endUs > newestUs) [span.endUs, span.endNanos] = [span.startUs, 0];
  for (const event of span.events) event.timeUs ||= span.startUs;
  return span;
}

export function checkedLog(log: OtlpLog): OtlpLog | null {
  if (!log.traceId || !log.spanId) return null;
  const olderName = log.attributes["event.name"];
  if (typeof olderName === "string") log.eventName ||= olderName;
  return log;
}
