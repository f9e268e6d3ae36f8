import {
  MAX_ATTRIBUTES,
  MAX_BODY_BYTES,
  MAX_RECORD_BYTES,
  MAX_VALUE_DEPTH,
  MAX_VALUES_PER_RECORD,
  MIB,
} from "./limits";
import type { Encoding, Signal } from "./types";

/** A request that no retry can mend. The message goes to the sender and may quote the body, so it is never logged. */
export class OtlpError extends Error {
  override name = "OtlpError";

  constructor(
    readonly kind: "undecodable" | "too_large",
    message: string,
  ) {
    super(message);
  }
}

export function undecodable(encoding: Encoding, fault: string): OtlpError {
  const format = encoding === "json" ? "OTLP/JSON" : "OTLP protobuf";
  return new OtlpError("undecodable", `The body is not valid ${format}: ${fault}`);
}

const BATCH_SETTINGS: Record<Signal, string> = {
  traces: "OTEL_BSP_MAX_EXPORT_BATCH_SIZE",
  logs: "OTEL_BLRP_MAX_EXPORT_BATCH_SIZE",
};

export function tooLarge(signal: Signal, excess: string): OtlpError {
  return new OtlpError(
    "too_large",
    `The request holds more than ${excess}. Send smaller batches: lower ${BATCH_SETTINGS[signal]}, or set send_batch_max_size in a Collector's batch processor.`,
  );
}

export function checkBodySize(signal: Signal, bytes: number): void {
  if (bytes > MAX_BODY_BYTES) throw tooLarge(signal, `${MAX_BODY_BYTES / MIB} MiB`);
}

/** Why one span or log record is turned away while its neighbours are kept. */
export const REJECTIONS = {
  invalid_id: "an id is invalid (a trace id is 16 bytes and a span id 8, not all zero, and hex in JSON)",
  no_time: "neither the start time nor the end time is usable",
  time_in_seconds: "its time is in seconds, and OTLP's times are in nanoseconds (multiply by 1,000,000,000)",
  time_in_milliseconds: "its time is in milliseconds, and OTLP's times are in nanoseconds (multiply by 1,000,000)",
  time_in_microseconds: "its time is in microseconds, and OTLP's times are in nanoseconds (multiply by 1,000)",
  time_before_2000: "it is dated before 2000 (OTLP's times count from 1970, not from the start of a process)",
  too_old: "it is older than the retention",
  too_far_ahead: "it starts more than 24 hours ahead of this server's clock",
  too_deep: `a value is nested more than ${MAX_VALUE_DEPTH} levels deep`,
  too_many_attributes: `it has more than ${MAX_ATTRIBUTES} attributes or events`,
  too_large: `it is past ${MAX_RECORD_BYTES / MIB} MiB or ${MAX_VALUES_PER_RECORD.toLocaleString("en-US")} values, or its resource is past 1 MiB (set OTEL_ATTRIBUTE_VALUE_LENGTH_LIMIT on the sender)`,
  trace_too_long: "its trace already holds as many spans as a trace may",
  malformed: "a field has the wrong type",
} as const;

export type RejectionReason = keyof typeof REJECTIONS;
export type RejectionCounts = Partial<Record<RejectionReason, number>>;

/** Thrown to leave one record. Not an Error, since a stack trace for each bad span would be the main cost of a bad batch. */
export class Rejection {
  constructor(readonly reason: RejectionReason) {}
}

export function attempt<Result>(decode: () => Result): Result | Rejection {
  try {
    return decode();
  } catch (thrown) {
    if (thrown instanceof Rejection) return thrown;
    throw thrown;
  }
}

export function countRejection(counts: RejectionCounts, reason: RejectionReason, count = 1): void {
  counts[reason] = (counts[reason] ?? 0) + count;
}

export function addRejections(total: RejectionCounts, more: RejectionCounts): void {
  for (const [reason, count] of Object.entries(more)) countRejection(total, reason as RejectionReason, count);
}

export function describeRejections(counts: RejectionCounts): string {
  return Object.entries(counts)
    .map(([reason, count]) => `${count} rejected: ${REJECTIONS[reason as RejectionReason]}.`)
    .join(" ");
}
