import type { SpanFacts } from "@/lib/spans/facts";
import type { SpanDimensions, StoredAttributes, StoredEvent, StoredSpan } from "@/lib/spans/types";
import type { Columns } from "../core/bulk";
import { contentId } from "../core/content-id";
import { ATTRIBUTE_KEYS, FACT_KEYS, USAGE_KEYS } from "./packed-keys";
import { ATTRIBUTE_PAIRS, FACT_PAIRS } from "./packed-pairs";
import { packerFor } from "./packing";

export interface Resource {
  id: number;
  attributes: string;
  dimensions: string | null;
}

/** A span as it stands in its table. */
export interface SpanRow {
  traceId: string;
  spanId: string;
  parentSpanId: string | null;
  name: string;
  startUs: number;
  durationUs: number;
  endNanos: number;
  /** No part of what tells two copies apart, so that a span that is sent again stays where it was. */
  aheadMs: number | null;
  errored: boolean;
  resourceId: number;
  facts: string;
  details: string;
  content: string | null;
}

export interface IncomingSpan {
  /** To derive its trace from: no attributes, events or content. */
  span: StoredSpan;
  row: SpanRow;
  resource: Resource;
}

export function spanColumns(projectId: number): Columns<SpanRow> {
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (row) => row.traceId],
    span_id: ["hex", (row) => row.spanId],
    parent_span_id: ["hex", (row) => row.parentSpanId],
    name: ["text", (row) => row.name],
    start_time: ["epoch_us", (row) => row.startUs],
    duration_us: ["bigint", (row) => row.durationUs],
    end_nanos: ["smallint", (row) => row.endNanos],
    ahead_ms: ["int", (row) => row.aheadMs],
    errored: ["boolean", (row) => row.errored],
    resource_id: ["bigint", (row) => row.resourceId],
    facts: ["text", (row) => row.facts],
    details: ["text", (row) => row.details],
    content: ["text", (row) => row.content],
  };
}

const FACTS = packerFor(FACT_KEYS, {
  pairs: FACT_PAIRS,
  nested: { usage: packerFor(USAGE_KEYS) },
  // The resource's row holds the facts that come from it.
  leaveOut: "resource",
});
const ATTRIBUTES = packerFor(ATTRIBUTE_KEYS, { pairs: ATTRIBUTE_PAIRS });
const NO_ATTRIBUTES: StoredAttributes = {};
const NO_EVENTS: StoredEvent[] = [];

export function toResource(projectId: number, kept: StoredAttributes, given: SpanDimensions | undefined): Resource {
  const [attributes, dimensions] = [JSON.stringify(kept), given ? JSON.stringify(given) : null];
  return { id: contentId(`${projectId} ${attributes} ${dimensions}`), attributes, dimensions };
}

export function toIncomingSpan(traceId: string, span: StoredSpan, endNanos: number, resource: Resource): IncomingSpan {
  const attributes = ATTRIBUTES.pack(span.attributes, span.facts);
  const row: SpanRow = {
    traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    startUs: span.startUs,
    durationUs: span.endUs - span.startUs,
    endNanos,
    aheadMs: span.aheadMs ?? null,
    errored: span.errored,
    resourceId: resource.id,
    facts: JSON.stringify(FACTS.pack(span.facts)),
    details: JSON.stringify(span.events.length > 0 ? [attributes, span.events] : [attributes]),
    content: span.content ? JSON.stringify(span.content) : null,
  };
  return { span: { ...span, attributes: NO_ATTRIBUTES, events: NO_EVENTS, content: undefined }, row, resource };
}

/** A row read only to derive its trace has no details and no content. */
export function toStoredSpan(row: SpanRow, resource: SpanDimensions | undefined): StoredSpan {
  const facts: SpanFacts = FACTS.unpack(JSON.parse(row.facts));
  if (resource) facts.resource = resource;
  const [attributes, events = NO_EVENTS]: [unknown[]?, StoredEvent[]?] = row.details ? JSON.parse(row.details) : [];
  return {
    spanId: row.spanId,
    parentSpanId: row.parentSpanId,
    name: row.name,
    startUs: row.startUs,
    endUs: row.startUs + row.durationUs,
    aheadMs: row.aheadMs ?? undefined,
    errored: row.errored,
    facts,
    attributes: attributes ? (ATTRIBUTES.unpack(attributes, facts) as StoredAttributes) : NO_ATTRIBUTES,
    events,
    content: row.content ? JSON.parse(row.content) : undefined,
  };
}

function hashOf(row: SpanRow): number {
  return contentId(
    JSON.stringify([
      row.parentSpanId,
      row.name,
      row.startUs,
      row.errored,
      row.resourceId,
      row.facts,
      row.details,
      row.content,
    ]),
  );
}

/** Of two copies of a span, the one that ends later wins, then the one with the greater hash. */
export function replaces(copy: SpanRow, other: SpanRow): boolean {
  const later = copy.startUs + copy.durationUs - (other.startUs + other.durationUs) || copy.endNanos - other.endNanos;
  return (later || hashOf(copy) - hashOf(other)) > 0;
}
