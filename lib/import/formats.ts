import { asObject, isObject, type Json } from "@/lib/base/values";
import { readJaeger } from "./jaeger";
import { readLangfuse } from "./langfuse";
import { readOtlp } from "./otlp-dialects";
import { objectsIn } from "./otlp-json";
import { READABLE } from "./report";

const READERS = [readOtlp, readJaeger, readLangfuse];

const has = (value: unknown, ...keys: string[]): boolean => isObject(value) && keys.every((key) => key in value);

const cannotRead = (format: string): string => `is ${format}, which cannot be imported. Lastword reads ${READABLE}`;

/** Formats that are recognised only to be named. */
const OTHERS: [matches: (item: Json) => boolean, problem: string][] = [
  [
    (item) => has(item, "traceId", "id") && ["timestamp", "localEndpoint", "annotations"].some((key) => key in item),
    "is Zipkin JSON, which cannot be imported. A Collector's zipkin receiver can turn it into OTLP",
  ],
  [(item) => has(item, "run_type"), cannotRead("a LangSmith export")],
  [(item) => has(item, "context.span_id") || has(item, "span_kind", "context"), cannotRead("a Phoenix export")],
  [(item) => has(item.context, "trace_id", "span_id"), cannotRead("the output of OpenTelemetry's console exporter")],
  [(item) => has(item, "info") && has(item.data, "spans"), cannotRead("an MLflow trace")],
  [(item) => has(item, "trace_id", "span_id", "resource", "service"), cannotRead("a Datadog trace")],
  [(item) => has(item, "Segments") || has(item, "Traces"), cannotRead("an AWS X-Ray trace")],
  [(item) => has(item, "traceEvents") || has(item, "ph", "pid"), cannotRead("a Chrome trace")],
  [(item) => has(item.log, "entries"), cannotRead("a browser's HAR file")],
  [
    (item) => has(item, "trace_id", "chips"),
    "is a list that Lastword exported, which holds no spans. To move data, use lastword backup and restore",
  ],
  [(item) => has(item, "migrations", "tables"), "is a Lastword backup. Use lastword restore"],
  [
    (item) => has(item.trace ?? item, "id", "timestamp", "sessionId"),
    "holds Langfuse traces without their observations. Download each trace, or export the observations",
  ],
];

/** A document as an OTLP/JSON request, or why it is none. `isNamed` says that its format is known. */
export type Reading = { request: Json } | { metrics: true } | { problem: string; isNamed: boolean };

export function readDocument(value: unknown): Reading {
  const document = asObject(value);
  for (const read of READERS) {
    const request = read(document);
    if (request) return { request };
  }
  if (document.resourceMetrics || document.resource_metrics) return { metrics: true };
  // An exporter with nothing to send, or a search that found nothing.
  const isEmpty = Object.keys(document).length === 0 || (Array.isArray(document.data) && document.data.length === 0);
  if (isEmpty) return { request: {} };
  const item = objectsIn(document.data ?? document.traces)[0] ?? document;
  const [, known] = OTHERS.find(([matches]) => matches(item)) ?? [];
  return known ? { problem: known, isNamed: true } : { problem: `not ${READABLE}`, isNamed: false };
}
