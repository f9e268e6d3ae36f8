import { MAX_ATTRIBUTES, MAX_VALUE_DEPTH } from "./limits";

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

/** Why one span or log record is turned away while its neighbours are kept. */
export const REJECTIONS = {
  invalid_id: "an id is invalid (a trace id is 16 bytes and a span id 8, not all zero, and hex in JSON)",
  no_time: "neither the start time nor the end time is usable",
  too_old: "it is older than the retention",
  too_far_ahead: "it starts more than 24 hours ahead of this server's clock",
  too_deep: `a value is nested more than ${MAX_VALUE_DEPTH} levels deep`,
  too_many_attributes: `it has more than ${MAX_ATTRIBUTES} attributes or events`,
  trace_too_long: "its trace already holds as many spans as a trace may",
  malformed: "a field has the wrong type",
} as const;

export type RejectionReason = keyof typeof REJECTIONS;
export type RejectionCounts = Partial<Record<RejectionReason, number>>;

/** Thrown to leave one record. Not an Error, since a stack trace for each bad span would be the main cost of a bad batch. */
export class Rejection {
  constructor(readonly reason: RejectionReason) {}
}

export function describeRejections(counts: RejectionCounts): string {
  return Object.entries(counts)
    .map(([reason, count]) => `${count} rejected: ${REJECTIONS[reason as RejectionReason]}.`)
    .join(" ");
}
