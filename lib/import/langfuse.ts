import { createHash } from "node:crypto";
import { asCount, asObject, asText, isObject, type Json } from "@/lib/base/values";
import { camelCase, keyValues, objectsIn, resourceSpan, STATUS_ERROR } from "./otlp-json";

const PREFIX = "langfuse.observation.";

/** The SDKs' own dumps name the same fields in snake case. */
function fieldsOf(record: Json): Json {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [camelCase(key), value]));
}

/** Langfuse takes any text as an id. Its hash keeps a second import a duplicate. */
function idOf(id: unknown, bytes: 8 | 16): string | undefined {
  const text = asText(id);
  if (!text) return undefined;
  const hex = text.replaceAll("-", "");
  const fits = hex.length === bytes * 2 && /^[0-9a-f]+$/i.test(hex);
  return fits
    ? hex
    : createHash("sha256")
        .update(text)
        .digest("hex")
        .slice(0, bytes * 2);
}

/** A time without a zone is in UTC, as Langfuse stores it. */
function nanos(time: unknown): string | undefined {
  const [, day, clock, fraction = "", zone = "Z"] =
    /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:?\d\d)?$/.exec(asText(time) ?? "") ?? [];
  const ms = Date.parse(`${day}T${clock}${zone}`);
  return ms > 0 ? `${ms / 1000}${fraction.padEnd(9, "0")}` : undefined;
}

/** As the SDK sends values. A number in someone's metadata is then text, which is not stored with capture off. */
function asSent(value: unknown): string | undefined {
  if (value === undefined || value === null) return undefined;
  return typeof value === "string" ? value : JSON.stringify(value);
}

/** Langfuse writes 0 where it was told nothing, and its older `usage` may count characters or seconds. */
function usageOf({ usageDetails, usage }: Json): Json | undefined {
  const details = asObject(usageDetails);
  const { input, output, total, unit = "TOKENS" } = asObject(usage);
  const counted =
    Object.keys(details).length > 0 ? details : (unit ?? "TOKENS") === "TOKENS" && { input, output, total };
  return counted && Object.values(counted).some(asCount) ? counted : undefined;
}

/** What Langfuse's SDK sends for an observation, so that one reader serves both. */
function sdkAttributes(observation: Json, metadata: Json): Json {
  const own = {
    type: asText(observation.type)?.toLowerCase(),
    level: observation.level,
    status_message: observation.statusMessage,
    input: observation.input,
    output: observation.output,
    "model.name": observation.model ?? observation.providedModelName,
    "model.parameters": observation.modelParameters,
    usage_details: usageOf(observation),
    completion_start_time: observation.completionStartTime,
    "prompt.name": observation.promptName,
    "prompt.version": observation.promptVersion,
    ...Object.fromEntries(Object.entries(metadata).map(([key, value]) => [`metadata.${key}`, value])),
  };
  return Object.fromEntries(Object.entries(own).map(([key, value]) => [PREFIX + key, asSent(value)]));
}

function readObservation(observation: Json, trace: Json): Json {
  const { attributes: kept, resourceAttributes, scope, ...metadata } = asObject(observation.metadata);
  // Of a span that came over OTLP, Langfuse keeps the attributes here, though it may move the output out of them.
  const original = asObject(kept);
  const attributes = { ...sdkAttributes(observation, metadata), ...original };
  if (original["openinference.span.kind"]) attributes["output.value"] ??= asSent(observation.output);
  // Langfuse has no field for the finish, so a span that states one is left to the reader of its own sender.
  if (Object.keys(original).some((key) => /finish_?reason/i.test(key))) attributes[`${PREFIX}type`] = undefined;
  const field = (name: string): unknown => observation[name] ?? trace[name];
  return resourceSpan(asObject(resourceAttributes), asObject(scope), {
    traceId: idOf(observation.traceId ?? trace.id, 16),
    spanId: idOf(observation.id, 8),
    parentSpanId: idOf(observation.parentObservationId, 8),
    name: observation.name ?? asText(observation.type)?.toLowerCase(),
    startTimeUnixNano: nanos(observation.startTime),
    endTimeUnixNano: nanos(observation.endTime),
    status: observation.level === "ERROR" ? { code: STATUS_ERROR, message: observation.statusMessage } : {},
    attributes: keyValues({
      "langfuse.user.id": field("userId"),
      "langfuse.session.id": field("sessionId"),
      "langfuse.release": field("release"),
      "langfuse.environment": field("environment") === "default" ? undefined : field("environment"),
      ...attributes,
    }),
  });
}

function isObservation({ id, type, startTime }: Json): boolean {
  return typeof id === "string" && typeof type === "string" && typeof startTime === "string";
}

/** A trace's download, a trace from the API, or observations by themselves. Null for another format. */
export function readLangfuse(document: Json): Json | null {
  const resourceSpans = objectsIn(Array.isArray(document.data) ? document.data : [document]).flatMap((item) => {
    const trace = isObject(item.trace) ? item.trace : item;
    const observations = objectsIn(item.observations ?? trace.observations ?? [item]).map(fieldsOf);
    const shared = fieldsOf(trace);
    return observations.some(isObservation) ? observations.map((one) => readObservation(one, shared)) : [];
  });
  return resourceSpans.length > 0 ? { resourceSpans } : null;
}
