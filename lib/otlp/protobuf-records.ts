// The fields' numbers are those of `schema.ts`.
import { Rejection } from "./errors";
import { MAX_ATTRIBUTES, MAX_VALUE_DEPTH, MAX_VALUES_PER_RECORD } from "./limits";
import { checkedLog, checkedSpan, newAttributes, type RecordReader } from "./records";
import type { Attributes, AttributeValue, OtlpLog, OtlpSpan, Scope, SpanEvent, TimeLimits } from "./types";
import { DELIMITED, FIXED64, VARINT, WireReader } from "./wire-reader";

function checkCount(count: number): void {
  if (count > MAX_ATTRIBUTES) throw new Rejection("too_many_attributes");
}

class ValueReader extends WireReader {
  private values = 0;

  /** Reads a KeyValue into the attributes, of which it is the `count`th. */
  pair(into: Attributes, count: number, depth = 0): void {
    checkCount(count);
    this.countValue();
    let key = "";
    let value: AttributeValue = null;
    for (const end = this.enter(); this.isBefore(end); ) {
      const tag = this.uint32();
      if (tag === 1 * 8 + DELIMITED) key = this.string();
      else if (tag === 2 * 8 + DELIMITED) value = this.anyValue(depth);
      else this.skip(tag);
    }
    into[key] = value;
  }

  /** A message whose first field is a list of KeyValues. */
  pairs(end: number, depth = 0): Attributes {
    const attributes = newAttributes();
    for (let count = 0; this.isBefore(end); ) {
      const tag = this.uint32();
      if (tag === 1 * 8 + DELIMITED) this.pair(attributes, ++count, depth);
      else this.skip(tag);
    }
    return attributes;
  }

  anyValue(depth: number): AttributeValue {
    if (depth > MAX_VALUE_DEPTH) throw new Rejection("too_deep");
    let value: AttributeValue = null;
    for (const end = this.enter(); this.isBefore(end); ) {
      const tag = this.uint32();
      if (tag === 1 * 8 + DELIMITED) value = this.string();
      else if (tag === 2 * 8 + VARINT) value = this.uint32() !== 0;
      else if (tag === 3 * 8 + VARINT) value = this.int64();
      else if (tag === 4 * 8 + FIXED64) value = this.double();
      else if (tag === 5 * 8 + DELIMITED) value = this.array(depth + 1);
      else if (tag === 6 * 8 + DELIMITED) value = this.pairs(this.enter(), depth + 1);
      else if (tag === 7 * 8 + DELIMITED) value = this.base64();
      else this.skip(tag);
    }
    return value;
  }

  private array(depth: number): AttributeValue[] {
    const items: AttributeValue[] = [];
    for (const end = this.enter(); this.isBefore(end); ) {
      this.countValue();
      const tag = this.uint32();
      if (tag === 1 * 8 + DELIMITED) items.push(this.anyValue(depth));
      else this.skip(tag);
    }
    return items;
  }

  private countValue(): void {
    if (++this.values > MAX_VALUES_PER_RECORD) throw new Rejection("too_large");
  }
}

function readResource(bytes: Buffer): Attributes {
  return new ValueReader(bytes).pairs(bytes.length);
}

function readScope(bytes: Buffer): Scope {
  const scope = { name: "", version: "" };
  for (const reader = new ValueReader(bytes); reader.isBefore(bytes.length); ) {
    const tag = reader.uint32();
    if (tag === 1 * 8 + DELIMITED) scope.name = reader.string();
    else if (tag === 2 * 8 + DELIMITED) scope.version = reader.string();
    else reader.skip(tag);
  }
  return scope;
}

function readEvent(reader: ValueReader): SpanEvent {
  const event = { name: "", timeUs: 0, attributes: newAttributes() };
  let pairs = 0;
  for (const end = reader.enter(); reader.isBefore(end); ) {
    const tag = reader.uint32();
    if (tag === 1 * 8 + FIXED64) event.timeUs = reader.time()[0];
    else if (tag === 2 * 8 + DELIMITED) event.name = reader.string();
    else if (tag === 3 * 8 + DELIMITED) reader.pair(event.attributes, ++pairs);
    else reader.skip(tag);
  }
  return event;
}

function readStatus(reader: ValueReader, span: OtlpSpan): void {
  for (const end = reader.enter(); reader.isBefore(end); ) {
    const tag = reader.uint32();
    if (tag === 2 * 8 + DELIMITED) span.statusMessage = reader.string();
    else if (tag === 3 * 8 + VARINT) span.statusCode = reader.uint32() | 0;
    else reader.skip(tag);
  }
}

function readSpan(bytes: Buffer, scope: Scope, resource: Attributes, limits: TimeLimits): OtlpSpan {
  const span: OtlpSpan = {
    traceId: "",
    spanId: "",
    parentSpanId: null,
    traceState: undefined,
    name: "",
    kind: 0,
    startUs: 0,
    endUs: 0,
    endNanos: 0,
    statusCode: 0,
    statusMessage: "",
    attributes: newAttributes(),
    droppedAttributes: 0,
    events: [],
    scope,
    resource,
  };
  let pairs = 0;
  for (const reader = new ValueReader(bytes); reader.isBefore(bytes.length); ) {
    const tag = reader.uint32();
    if (tag === 9 * 8 + DELIMITED) reader.pair(span.attributes, ++pairs);
    else if (tag === 1 * 8 + DELIMITED) span.traceId = reader.id(16);
    else if (tag === 2 * 8 + DELIMITED) span.spanId = reader.id(8);
    else if (tag === 3 * 8 + DELIMITED) span.traceState = reader.string() || undefined;
    else if (tag === 4 * 8 + DELIMITED) span.parentSpanId = reader.id(8) || null;
    else if (tag === 5 * 8 + DELIMITED) span.name = reader.string();
    else if (tag === 6 * 8 + VARINT) span.kind = reader.uint32() | 0;
    else if (tag === 7 * 8 + FIXED64) span.startUs = reader.time()[0];
    else if (tag === 8 * 8 + FIXED64) [span.endUs, span.endNanos] = reader.time();
    else if (tag === 10 * 8 + VARINT) span.droppedAttributes = reader.uint32();
    else if (tag === 11 * 8 + DELIMITED) checkCount(span.events.push(readEvent(reader)));
    else if (tag === 15 * 8 + DELIMITED) readStatus(reader, span);
    else reader.skip(tag);
  }
  return checkedSpan(span, limits);
}

function readLog(bytes: Buffer, scope: Scope): OtlpLog | null {
  const log: OtlpLog = {
    traceId: "",
    spanId: "",
    timeUs: 0,
    eventName: "",
    body: null,
    attributes: newAttributes(),
    scope,
  };
  let [pairs, observedUs] = [0, 0];
  for (const reader = new ValueReader(bytes); reader.isBefore(bytes.length); ) {
    const tag = reader.uint32();
    if (tag === 1 * 8 + FIXED64) log.timeUs = reader.time()[0];
    else if (tag === 5 * 8 + DELIMITED) log.body = reader.anyValue(0);
    else if (tag === 6 * 8 + DELIMITED) reader.pair(log.attributes, ++pairs);
    else if (tag === 9 * 8 + DELIMITED) log.traceId = reader.id(16);
    else if (tag === 10 * 8 + DELIMITED) log.spanId = reader.id(8);
    else if (tag === 11 * 8 + FIXED64) observedUs = reader.time()[0];
    else if (tag === 12 * 8 + DELIMITED) log.eventName = reader.string();
    else reader.skip(tag);
  }
  log.timeUs ||= observedUs;
  return checkedLog(log);
}

export const PROTOBUF_RECORDS: RecordReader<Buffer> = {
  resource: readResource,
  scope: readScope,
  span: readSpan,
  log: readLog,
};
