import type { StoredAttributes, StoredEvent, StoredSpan, StoredValue } from "@/lib/spans/types";
import { type Columns, FROM_EPOCH_US, FROM_HEX } from "../bulk";
import { contentId } from "../content-id";
import { ATTRIBUTE_KEYS } from "./attribute-keys";

export interface Resource {
  id: number;
  attributes: string;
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
  errored: boolean;
  resourceId: number;
  facts: string;
  details: string;
  content: string | null;
}

export interface IncomingSpan {
  span: StoredSpan;
  row: SpanRow;
  resource: Resource;
}

export function spanColumns(projectId: number): Columns<SpanRow> {
  return {
    project_id: ["int", () => projectId],
    trace_id: ["uuid", (row) => row.traceId],
    span_id: ["text", (row) => row.spanId, FROM_HEX],
    parent_span_id: ["text", (row) => row.parentSpanId, FROM_HEX],
    name: ["text", (row) => row.name],
    start_time: ["bigint", (row) => row.startUs, FROM_EPOCH_US],
    duration_us: ["bigint", (row) => row.durationUs],
    end_nanos: ["smallint", (row) => row.endNanos],
    errored: ["boolean", (row) => row.errored],
    resource_id: ["bigint", (row) => row.resourceId],
    facts: ["text", (row) => row.facts],
    details: ["text", (row) => row.details],
    content: ["text", (row) => row.content],
  };
}

/** The columns of a `SpanRow` that deriving a trace needs, from `spans s`. */
export const SELECT_SPAN_FACTS = `
  replace(s.trace_id::text, '-', '') as "traceId", encode(s.span_id, 'hex') as "spanId",
  encode(s.parent_span_id, 'hex') as "parentSpanId", s.name, (extract(epoch from s.start_time) * 1000000)::float8 as "startUs",
  s.duration_us::float8 as "durationUs", s.errored, s.facts`;
export const SELECT_SPAN = `${SELECT_SPAN_FACTS}, s.end_nanos as "endNanos", s.resource_id::float8 as "resourceId", s.details, s.content`;

type SpanFactsRow = Omit<SpanRow, "endNanos" | "resourceId" | "details" | "content"> & Partial<SpanRow>;

type PackedAttributes = (number | string | StoredValue)[];

const KEY_POSITIONS = new Map(ATTRIBUTE_KEYS.map((key, position) => [key, position]));

function packDetails({ attributes, events }: StoredSpan): string {
  const packed: PackedAttributes = [];
  for (const key in attributes) packed.push(KEY_POSITIONS.get(key) ?? key, attributes[key] as StoredValue);
  return JSON.stringify(events.length > 0 ? [packed, events] : [packed]);
}

function unpackDetails(details: string): Pick<StoredSpan, "attributes" | "events"> {
  const [packed, events = []]: [PackedAttributes, StoredEvent[]?] = JSON.parse(details);
  const attributes: [string, StoredValue][] = [];
  for (let at = 0; at < packed.length; at += 2) {
    const key = packed[at] as string | number;
    attributes.push([
      typeof key === "number" ? (ATTRIBUTE_KEYS[key] ?? `#${key}`) : key,
      packed[at + 1] as StoredValue,
    ]);
  }
  return { attributes: Object.fromEntries(attributes), events };
}

export function toResource(projectId: number, kept: StoredAttributes): Resource {
  const attributes = JSON.stringify(kept);
  return { id: contentId(`${projectId} ${attributes}`), attributes };
}

export function toIncomingSpan(traceId: string, span: StoredSpan, endNanos: number, resource: Resource): IncomingSpan {
  const row: SpanRow = {
    traceId,
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    startUs: span.startUs,
    durationUs: span.endUs - span.startUs,
    endNanos,
    errored: span.errored,
    resourceId: resource.id,
    facts: JSON.stringify(span.facts),
    details: packDetails(span),
    content: span.content ? JSON.stringify(span.content) : null,
  };
  return { span, row, resource };
}

export function toStoredSpan(row: SpanFactsRow): StoredSpan {
  return {
    spanId: row.spanId,
    parentSpanId: row.parentSpanId,
    name: row.name,
    startUs: row.startUs,
    endUs: row.startUs + row.durationUs,
    errored: row.errored,
    facts: JSON.parse(row.facts),
    ...(row.details ? unpackDetails(row.details) : { attributes: {}, events: [] }),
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
