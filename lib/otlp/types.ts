export type Signal = "traces" | "logs";
export type Encoding = "json" | "protobuf";

/** The start times that can be stored. */
export interface TimeLimits {
  oldestUs: number;
  newestUs: number;
}

/** Integers past 2^53 arrive as decimal strings, bytes as base64, and non-finite doubles as NaN or ±Infinity. */
export type AttributeValue = string | number | boolean | null | AttributeValue[] | { [key: string]: AttributeValue };

/** Has no prototype, so any key is safe to read. Strings are as sent: they may hold NULs and lone surrogates. */
export type Attributes = Record<string, AttributeValue>;

export interface Scope {
  name: string;
  version: string;
}

export interface SpanEvent {
  name: string;
  timeUs: number;
  attributes: Attributes;
}

/** A span with valid ids (lower-case hex) and usable times (microseconds since 1970, end never before start). */
export interface OtlpSpan {
  traceId: string;
  spanId: string;
  parentSpanId: string | null;
  /** W3C's list as sent. Absent where it is empty. */
  traceState?: string;
  name: string;
  kind: number;
  startUs: number;
  endUs: number;
  /** The 0 to 999 nanoseconds that `endUs` leaves out. */
  endNanos: number;
  /** 0 unset, 1 ok, 2 error. */
  statusCode: number;
  statusMessage: string;
  attributes: Attributes;
  /** Counts those the sender dropped and those past our limit. */
  droppedAttributes: number;
  events: SpanEvent[];
  scope: Scope;
  /** One object is shared by all the spans of a resource. */
  resource: Attributes;
}

/** A log record that names the span it belongs to. */
export interface OtlpLog {
  traceId: string;
  spanId: string;
  /** 0 when the record has no time. */
  timeUs: number;
  /** From the record's own field or the older `event.name` attribute. */
  eventName: string;
  body: AttributeValue;
  attributes: Attributes;
  scope: Scope;
}
