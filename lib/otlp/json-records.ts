import { isObject } from "@/lib/base/values";
import { Rejection } from "./errors";
import { anyValue, attributes, id, list, object, text, time } from "./json-values";
import { MAX_ATTRIBUTES } from "./limits";
import { checkedLog, checkedSpan, type RecordReader } from "./records";
import type { Attributes, OtlpLog, OtlpSpan, Scope, TimeLimits } from "./types";

// The specification asks for integers, but encoders that follow plain protobuf JSON write names.
const STATUS_NAMES = ["STATUS_CODE_UNSET", "STATUS_CODE_OK", "STATUS_CODE_ERROR"];
const KIND_NAMES = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"].map(
  (name) => `SPAN_KIND_${name}`,
);

function enumValue(value: unknown, names: string[]): number {
  return typeof value === "number" ? value : Math.max(0, names.indexOf(text(value)));
}

function readResource(sent: unknown): Attributes {
  return attributes(object(sent).attributes);
}

function readScope(sent: unknown): Scope {
  return isObject(sent) ? { name: text(sent.name), version: text(sent.version) } : { name: "", version: "" };
}

function readSpan(sent: unknown, scope: Scope, resource: Attributes, limits: TimeLimits): OtlpSpan {
  const wire = object(sent);
  const [endUs, endNanos] = time(wire.endTimeUnixNano);
  const status = object(wire.status);
  const events = list(wire.events);
  if (events.length > MAX_ATTRIBUTES) throw new Rejection("too_many_attributes");
  const span: OtlpSpan = {
    traceId: id(wire.traceId, 16) ?? "",
    spanId: id(wire.spanId, 8) ?? "",
    parentSpanId: id(wire.parentSpanId, 8),
    traceState: text(wire.traceState) || undefined,
    name: text(wire.name),
    kind: enumValue(wire.kind, KIND_NAMES),
    startUs: time(wire.startTimeUnixNano)[0],
    endUs,
    endNanos,
    statusCode: enumValue(status.code, STATUS_NAMES),
    statusMessage: text(status.message),
    attributes: attributes(wire.attributes),
    droppedAttributes: typeof wire.droppedAttributesCount === "number" ? wire.droppedAttributesCount : 0,
    events: events.map(object).map((event) => ({
      name: text(event.name),
      timeUs: time(event.timeUnixNano)[0],
      attributes: attributes(event.attributes),
    })),
    scope,
    resource,
  };
  return checkedSpan(span, limits);
}

function readLog(sent: unknown, scope: Scope): OtlpLog | null {
  const wire = object(sent);
  return checkedLog({
    traceId: id(wire.traceId, 16) ?? "",
    spanId: id(wire.spanId, 8) ?? "",
    timeUs: time(wire.timeUnixNano)[0] || time(wire.observedTimeUnixNano)[0],
    eventName: text(wire.eventName),
    body: anyValue(wire.body),
    attributes: attributes(wire.attributes),
    scope,
  });
}

export const JSON_RECORDS: RecordReader<unknown> = {
  resource: readResource,
  scope: readScope,
  span: readSpan,
  log: readLog,
};
