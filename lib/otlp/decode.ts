import { OtlpError, Rejection, type RejectionCounts } from "./errors";
import { MAX_ATTRIBUTES, MAX_RECORDS_PER_REQUEST } from "./limits";
import { isWireObject, type WireObject } from "./parse-body";
import type { Attributes, OtlpLog, OtlpSpan, Scope } from "./types";
import { anyValue, attributes, id, list, object, text, time } from "./values";

/** The start times that can be stored. */
export interface TimeLimits {
  oldestUs: number;
  newestUs: number;
}

export interface Decoded<Item> {
  records: Item[];
  rejections: RejectionCounts;
}

const ENVELOPES = {
  traces: ["resourceSpans", "scopeSpans", "spans"],
  logs: ["resourceLogs", "scopeLogs", "logRecords"],
} as const;

// The specification asks for integers, but encoders that follow plain protobuf JSON write names.
const STATUS_NAMES = ["STATUS_CODE_UNSET", "STATUS_CODE_OK", "STATUS_CODE_ERROR"];
const KIND_NAMES = ["UNSPECIFIED", "INTERNAL", "SERVER", "CLIENT", "PRODUCER", "CONSUMER"].map(
  (name) => `SPAN_KIND_${name}`,
);

function enumValue(value: unknown, names: string[]): number {
  return typeof value === "number" ? value : Math.max(0, names.indexOf(text(value)));
}

function envelopes(parent: unknown, key: string): readonly unknown[] {
  const children = isWireObject(parent) ? (parent[key] ?? []) : undefined;
  if (Array.isArray(children)) return children;
  throw new OtlpError("undecodable", `The body is not an OTLP request: expected an object whose ${key} is an array.`);
}

function decodeRecords<Item>(
  request: WireObject,
  [resourcesKey, scopesKey, recordsKey]: readonly [string, string, string],
  decodeRecord: (wire: WireObject, scope: Scope, resource: Attributes) => Item | null,
): Decoded<Item> {
  const decoded: Decoded<Item> = { records: [], rejections: {} };
  let seen = 0;
  for (const resourceEnvelope of envelopes(request, resourcesKey)) {
    const resource = attempt(() => attributes(object(object(resourceEnvelope).resource).attributes));
    for (const scopeEnvelope of envelopes(resourceEnvelope, scopesKey)) {
      const records = envelopes(scopeEnvelope, recordsKey);
      seen += records.length;
      if (seen > MAX_RECORDS_PER_REQUEST) {
        throw new OtlpError(
          "too_large",
          `The request holds more than ${MAX_RECORDS_PER_REQUEST} records. Send smaller batches.`,
        );
      }
      const wireScope = object(scopeEnvelope).scope;
      const scope = isWireObject(wireScope)
        ? { name: text(wireScope.name), version: text(wireScope.version) }
        : { name: "", version: "" };
      for (const wire of records) {
        const record =
          resource instanceof Rejection ? resource : attempt(() => decodeRecord(object(wire), scope, resource));
        if (record instanceof Rejection)
          decoded.rejections[record.reason] = (decoded.rejections[record.reason] ?? 0) + 1;
        else if (record) decoded.records.push(record);
      }
    }
  }
  return decoded;
}

function attempt<Result>(decode: () => Result): Result | Rejection {
  try {
    return decode();
  } catch (thrown) {
    if (thrown instanceof Rejection) return thrown;
    throw thrown;
  }
}

function spanTimes(
  wire: WireObject,
  { oldestUs, newestUs }: TimeLimits,
): Pick<OtlpSpan, "startUs" | "endUs" | "endNanos"> {
  const [endUs, endNanos] = time(wire.endTimeUnixNano);
  const startUs = time(wire.startTimeUnixNano)[0] || endUs;
  if (startUs === 0) throw new Rejection("no_time");
  if (startUs < oldestUs) throw new Rejection("too_old");
  if (startUs > newestUs) throw new Rejection("too_far_ahead");
  return endUs < startUs || endUs > newestUs ? { startUs, endUs: startUs, endNanos: 0 } : { startUs, endUs, endNanos };
}

export function decodeSpans(request: WireObject, limits: TimeLimits): Decoded<OtlpSpan> {
  return decodeRecords(request, ENVELOPES.traces, (wire, scope, resource) => {
    const traceId = id(wire.traceId, 16);
    const spanId = id(wire.spanId, 8);
    if (!traceId || !spanId) throw new Rejection("invalid_id");
    const parentSpanId = id(wire.parentSpanId, 8);
    const { startUs, endUs, endNanos } = spanTimes(wire, limits);
    const status = object(wire.status);
    const events = list(wire.events);
    if (events.length > MAX_ATTRIBUTES) throw new Rejection("too_many_attributes");
    return {
      traceId,
      spanId,
      parentSpanId: parentSpanId === spanId ? null : parentSpanId,
      traceState: text(wire.traceState) || undefined,
      name: text(wire.name),
      kind: enumValue(wire.kind, KIND_NAMES),
      startUs,
      endUs,
      endNanos,
      statusCode: enumValue(status.code, STATUS_NAMES),
      statusMessage: text(status.message),
      attributes: attributes(wire.attributes),
      droppedAttributes: typeof wire.droppedAttributesCount === "number" ? wire.droppedAttributesCount : 0,
      events: events.map(object).map((event) => ({
        name: text(event.name),
        timeUs: time(event.timeUnixNano)[0] || startUs,
        attributes: attributes(event.attributes),
      })),
      scope,
      resource,
    };
  });
}

/** Leaves out the records that name no span: they can say nothing about a call. */
export function decodeLogs(request: WireObject): Decoded<OtlpLog> {
  return decodeRecords(request, ENVELOPES.logs, (wire, scope) => {
    const traceId = id(wire.traceId, 16);
    const spanId = id(wire.spanId, 8);
    if (!traceId || !spanId) return null;
    const logAttributes = attributes(wire.attributes);
    return {
      traceId,
      spanId,
      timeUs: time(wire.timeUnixNano)[0] || time(wire.observedTimeUnixNano)[0],
      eventName: text(wire.eventName) || text(logAttributes["event.name"]),
      body: anyValue(wire.body),
      attributes: logAttributes,
      scope,
    };
  });
}
