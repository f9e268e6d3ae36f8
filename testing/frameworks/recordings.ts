import { readFileSync } from "node:fs";
import path from "node:path";
import { groupBy } from "@/lib/base/group-by";
import { decodeLogs, decodeSpans } from "@/lib/otlp/decode";
import type { Attributes, AttributeValue, OtlpLog, OtlpSpan } from "@/lib/otlp/types";

/** Holds `<sender>/<scenario>.<way>.json`, each with the spans and logs of one run as OTLP/JSON. */
export const KEPT_RECORDINGS = path.join(import.meta.dirname, "../fixtures/frameworks");

export interface Exported {
  spans: OtlpSpan[];
  logs: OtlpLog[];
}

export function readRecording(file: string): Exported {
  const request = JSON.parse(readFileSync(file, "utf8"));
  return { spans: decodeSpans(request).records, logs: decodeLogs(request).records };
}

/** A Python stack's frames name the folders of the machine that recorded it. Its first and last lines stay. */
function withoutFrames(text: string): string {
  return text.replaceAll(/^[ |]+File ".*\n(?:[ |]{4}.*\n)*\n*/gm, "");
}

function anyValue(value: AttributeValue): object {
  if (value === null) return {};
  if (typeof value === "string") return { stringValue: withoutFrames(value) };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return Number.isInteger(value) ? { intValue: value } : { doubleValue: value };
  if (Array.isArray(value)) return { arrayValue: { values: value.map(anyValue) } };
  return { kvlistValue: { values: keyValues(value) } };
}

function keyValues(attributes: Attributes): object[] {
  return Object.entries(attributes).map(([key, value]) => ({ key, value: anyValue(value) }));
}

function wireSpan(span: OtlpSpan): object {
  const { traceId, spanId, parentSpanId, name, kind } = span;
  return {
    traceId,
    spanId,
    parentSpanId: parentSpanId ?? undefined,
    name,
    kind,
    startTimeUnixNano: `${span.startUs}000`,
    endTimeUnixNano: `${span.endUs}${String(span.endNanos).padStart(3, "0")}`,
    status: { code: span.statusCode, message: withoutFrames(span.statusMessage) },
    attributes: keyValues(span.attributes),
    events: span.events.map((event) => ({
      name: event.name,
      timeUnixNano: `${event.timeUs}000`,
      attributes: keyValues(event.attributes),
    })),
  };
}

function wireLog({ traceId, spanId, eventName, timeUs, body, attributes }: OtlpLog): object {
  return {
    traceId,
    spanId,
    eventName,
    timeUnixNano: `${timeUs}000`,
    body: anyValue(body),
    attributes: keyValues(attributes),
  };
}

/** As OTLP/JSON, with nothing about the machine: of the resource, only the service's name is kept. */
export function recordingText({ spans, logs }: Exported): string {
  const resource = { attributes: keyValues({ "service.name": spans[0]?.resource["service.name"] ?? null }) };
  const scopeSpans = [...groupBy(spans, ({ scope }) => scope.name).values()].map((own) => ({
    scope: own[0]?.scope,
    spans: own.map(wireSpan),
  }));
  const scopeLogs = logs.map((log) => ({ scope: log.scope, logRecords: [wireLog(log)] }));
  return `${JSON.stringify({ resourceSpans: [{ resource, scopeSpans }], resourceLogs: [{ scopeLogs }] })}\n`;
}
