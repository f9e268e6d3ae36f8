import { type IncomingSpan, type Resource, toIncomingSpan, toResource } from "@/db/ingest/span-rows";
import type { IncomingLog } from "@/db/ingest/store-logs";
import type { Attributes, OtlpLog, OtlpSpan } from "@/lib/otlp/types";
import { aheadOf } from "@/lib/spans/clock";
import { readLog } from "@/lib/spans/read-log";
import { readSpan } from "@/lib/spans/read-span";
import { keptResourceAttributes, resourceDimensions } from "@/lib/spans/resource";
import type { ContentPolicy, StoredSpan } from "@/lib/spans/types";

const STATUS_ERROR = 2;

/**
 * A big request is committed in parts, so that it holds neither many locks nor the event loop for long. Taking a part
 * out of the list lets it be collected while the database works.
 */
const RECORDS_PER_TRANSACTION = 2048;

export function takeBatch<Item>(records: Item[]): Item[] {
  return records.splice(0, RECORDS_PER_TRANSACTION);
}

/** Past this step, nothing holds content that the policy does not allow. */
export function readIncomingSpans(
  spans: OtlpSpan[],
  projectId: number,
  policy: ContentPolicy,
  arrival: Date,
): IncomingSpan[] {
  const resources = new Map<Attributes, Resource>();
  return spans.map((sent) => {
    const resource =
      resources.get(sent.resource) ??
      toResource(projectId, keptResourceAttributes(sent.resource, policy), resourceDimensions(sent.resource, policy));
    resources.set(sent.resource, resource);
    const { name, facts, attributes, events, content } = readSpan(sent, policy);
    const span: StoredSpan = {
      spanId: sent.spanId,
      parentSpanId: sent.parentSpanId,
      name,
      startUs: sent.startUs,
      endUs: sent.endUs,
      aheadMs: aheadOf(sent.endUs, arrival),
      errored: sent.statusCode === STATUS_ERROR,
      facts,
      attributes,
      events,
      content,
    };
    return toIncomingSpan(sent.traceId, span, sent.endNanos, resource);
  });
}

/** Leaves out the records that say nothing about a call. */
export function readIncomingLogs(logs: OtlpLog[], policy: ContentPolicy): IncomingLog[] {
  return logs.flatMap((log) => {
    const reading = readLog(log, policy);
    return reading ? [{ ...reading, traceId: log.traceId, spanId: log.spanId, timeUs: log.timeUs }] : [];
  });
}
