import { type IncomingSpan, type Resource, toIncomingSpan, toResource } from "@/db/ingest/span-rows";
import type { IncomingLog } from "@/db/ingest/store-logs";
import type { Attributes, OtlpLog, OtlpSpan } from "@/lib/otlp/types";
import { aheadOf } from "@/lib/spans/clock";
import { readLog } from "@/lib/spans/read-log";
import { readSpan } from "@/lib/spans/read-span";
import { keptResourceAttributes, resourceDimensions } from "@/lib/spans/resource";
import type { ContentPolicy, StoredSpan } from "@/lib/spans/types";

const STATUS_ERROR = 2;

/** Past this step, nothing holds content that the policy does not allow. */
export function spanReader(projectId: number, policy: ContentPolicy, arrival: Date): (sent: OtlpSpan) => IncomingSpan {
  const resources = new Map<Attributes, Resource>();
  return (sent) => {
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
  };
}

/** Null for a record that says nothing about a call. */
export function readIncomingLog(log: OtlpLog, policy: ContentPolicy): IncomingLog | null {
  const reading = readLog(log, policy);
  return reading ? { ...reading, traceId: log.traceId, spanId: log.spanId, timeUs: log.timeUs } : null;
}
