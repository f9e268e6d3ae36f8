// What the readers of other formats write OTLP/JSON with.
import { isObject, type Json } from "@/lib/base/values";

export const [STATUS_OK, STATUS_ERROR] = [1, 2];

export function objectsIn(list: unknown): Json[] {
  return Array.isArray(list) ? list.filter(isObject) : [];
}

export function camelCase(key: string): string {
  return key.replaceAll(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

/** Jaeger and Tempo leave out leading zeros, and Jaeger's older trace ids have 8 bytes. */
export function paddedId(id: unknown, bytes: 8 | 16): unknown {
  return typeof id === "string" && /^[0-9a-f]+$/i.test(id) ? id.padStart(bytes * 2, "0") : id;
}

function anyValue(value: unknown): Json {
  if (typeof value === "string") return { stringValue: value };
  if (typeof value === "boolean") return { boolValue: value };
  if (typeof value === "number") return { doubleValue: value };
  return Array.isArray(value)
    ? { arrayValue: { values: value.map(anyValue) } }
    : { stringValue: JSON.stringify(value) };
}

export function keyValues(attributes: Json): Json[] {
  return Object.entries(attributes).flatMap(([key, value]) =>
    value === undefined || value === null ? [] : { key, value: anyValue(value) },
  );
}

/** One span as an item of `resourceSpans`. */
export function resourceSpan(resource: Json, scope: Json, span: Json): Json {
  return { resource: { attributes: keyValues(resource) }, scopeSpans: [{ scope, spans: [span] }] };
}
