import { isObject, type Json } from "@/lib/base/values";
import { camelCase, objectsIn, paddedId } from "./otlp-json";

/** Plain protobuf JSON writes bytes so. Its padding tells it from hex. */
const BASE64_ID = { 8: /^[\w+/-]{11}=$/, 16: /^[\w+/-]{22}==$/ };

function hexId(id: unknown, bytes: 8 | 16): unknown {
  const isBase64 = typeof id === "string" && BASE64_ID[bytes].test(id);
  return isBase64 ? Buffer.from(id, "base64").toString("hex") : paddedId(id, bytes);
}

/** OTLP has no keys but its own field names, so every one can be renamed. */
function inCamelCase(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inCamelCase);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [camelCase(key), inCamelCase(inner)]));
}

function mendResources(resources: unknown, signal: "Spans" | "Logs", recordsKey: string): void {
  for (const resource of objectsIn(resources)) {
    const [key, older] = [`scope${signal}`, resource[`instrumentationLibrary${signal}`]];
    // For a while both were written, with the same spans.
    if (older && objectsIn(resource[key]).length === 0) resource[key] = older;
    for (const scope of objectsIn(resource[key])) {
      scope.scope ??= scope.instrumentationLibrary;
      if (signal === "Logs") scope.logRecords ??= scope.logs;
      for (const record of objectsIn(scope[recordsKey])) {
        record.traceId = hexId(record.traceId, 16);
        record.spanId = hexId(record.spanId, 8);
        record.parentSpanId = hexId(record.parentSpanId, 8);
      }
    }
  }
}

const LIST_KEY = /^(?:resource(?:Spans|Logs|_spans|_logs)|batches)$/;

/** OTLP/JSON as the specification has it, from any of the ways in which tools write it. Null for another format. */
export function readOtlp(document: Json): Json | null {
  // The query APIs of Tempo and Jaeger wrap it.
  const sent = [document, document.trace, document.result]
    .filter(isObject)
    .find((candidate) => Object.keys(candidate).some((key) => LIST_KEY.test(key)));
  if (!sent) return null;
  const isSnakeCase = sent.resource_spans ?? sent.resource_logs ?? objectsIn(sent.batches)[0]?.scope_spans;
  const { batches, resourceSpans = batches, resourceLogs } = (isSnakeCase ? inCamelCase(sent) : sent) as Json;
  mendResources(resourceSpans, "Spans", "spans");
  mendResources(resourceLogs, "Logs", "logRecords");
  return { resourceSpans, resourceLogs };
}
