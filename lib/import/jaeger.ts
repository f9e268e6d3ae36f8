import { asBoolean, asNumber, asObject, asText, type Json } from "@/lib/base/values";
import { keyValues, objectsIn, paddedId, resourceSpan, STATUS_ERROR, STATUS_OK } from "./otlp-json";

function tagValue({ type, value }: Json): unknown {
  if (type === "bool") return asBoolean(value);
  const number = type === "int64" || type === "float64" ? asNumber(value) : undefined;
  return number === undefined || (type === "int64" && !Number.isSafeInteger(number)) ? value : number;
}

function tagsOf(tags: unknown): Json {
  return Object.fromEntries(objectsIn(tags).map((tag) => [tag.key, tagValue(tag)]));
}

function nanos(micros: unknown, laterBy: unknown = 0): string | undefined {
  const start = asNumber(micros);
  return start ? `${Math.round(start + (asNumber(laterBy) ?? 0))}000` : undefined;
}

/** Links are references too, and may lead to another trace. */
function parentOf(span: Json): unknown {
  const traceId = paddedId(span.traceID, 16);
  const references = objectsIn(span.references).filter(({ traceID }) => paddedId(traceID, 16) === traceId);
  return (references.find(({ refType }) => refType === "CHILD_OF") ?? references[0])?.spanID ?? span.parentSpanID;
}

function readEvent({ timestamp, fields }: Json): Json {
  const { event, ...attributes } = tagsOf(fields);
  return { name: asText(event) ?? "log", timeUnixNano: nanos(timestamp), attributes: keyValues(attributes) };
}

/** Jaeger keeps as tags what it has no field for. */
function readSpan(span: Json, processes: Json): Json {
  const process = asObject(span.process ?? processes[String(span.processID)]);
  const {
    error,
    "span.kind": kind,
    "otel.status_code": status,
    "otel.status_description": message,
    "otel.library.name": library,
    "otel.library.version": libraryVersion,
    "otel.scope.name": name = library,
    "otel.scope.version": version = libraryVersion,
    "w3c.tracestate": traceState,
    ...attributes
  } = tagsOf(span.tags);
  const code = status === "ERROR" || asBoolean(error) ? STATUS_ERROR : status === "OK" ? STATUS_OK : 0;
  return resourceSpan(
    { "service.name": process.serviceName, ...tagsOf(process.tags) },
    { name, version },
    {
      traceId: paddedId(span.traceID, 16),
      spanId: paddedId(span.spanID, 8),
      parentSpanId: paddedId(parentOf(span), 8),
      traceState,
      name: span.operationName,
      kind: `SPAN_KIND_${asText(kind)?.toUpperCase()}`,
      startTimeUnixNano: nanos(span.startTime),
      endTimeUnixNano: nanos(span.startTime, span.duration),
      status: { code, message },
      attributes: keyValues(attributes),
      events: objectsIn(span.logs).map(readEvent),
    },
  );
}

/** A download from Jaeger's page, a reply of its /api/traces, or one trace of either. Null for another format. */
export function readJaeger(document: Json): Json | null {
  const traces = objectsIn(document.data ?? [document]).filter(({ spans }) => objectsIn(spans)[0]?.spanID);
  if (traces.length === 0) return null;
  return {
    resourceSpans: traces.flatMap(({ spans, processes }) =>
      objectsIn(spans).map((span) => readSpan(span, asObject(processes))),
    ),
  };
}
