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

const YEAR_2000_US = Date.UTC(2000, 0) * 1000;
const YEAR_2015_US = Date.UTC(2015, 0) * 1000;

/** How many times too small a time is in each unit. */
const WRONG_UNITS = [
  ["time_in_seconds", 1e9],
  ["time_in_milliseconds", 1e6],
  ["time_in_microseconds", 1e3],
] as const;

/** A time in the wrong unit is rejected even where everything is kept: it would be filed under January 1970. */
function checkStart(startUs: number, { oldestUs, newestUs }: TimeLimits): void {
  if (startUs === 0) throw new Rejection("no_time");
  if (startUs < YEAR_2000_US) {
    const unit = WRONG_UNITS.find(([, factor]) => startUs * factor >= YEAR_2015_US && startUs * factor <= newestUs);
    if (unit) throw new Rejection(unit[0]);
  }
  if (startUs < oldestUs) throw new Rejection(startUs < YEAR_2000_US ? "time_before_2000" : "too_old");
  if (startUs > newestUs) throw new Rejection("too_far_ahead");
}

/** Takes a span as it was sent, with "" for an id and 0 for a time that it lacks, and mends or rejects it. */
export function checkedSpan(span: OtlpSpan, limits: TimeLimits): OtlpSpan {
  if (!span.traceId || !span.spanId) throw new Rejection("invalid_id");
  if (span.parentSpanId === span.spanId) span.parentSpanId = null;
  span.startUs ||= span.endUs;
  checkStart(span.startUs, limits);
  if (span.endUs < span.startUs || span.endUs > limits.newestUs) [span.endUs, span.endNanos] = [span.startUs, 0];
  for (const event of span.events) event.timeUs ||= span.startUs;
  return span;
}

export function checkedLog(log: OtlpLog): OtlpLog | null {
  if (!log.traceId || !log.spanId) return null;
  const olderName = log.attributes["event.name"];
  if (typeof olderName === "string") log.eventName ||= olderName;
  return log;
}
