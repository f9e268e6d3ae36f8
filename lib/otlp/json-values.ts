import { isObject, type Json } from "@/lib/base/values";
import { Rejection } from "./errors";
import { MAX_ATTRIBUTES, MAX_VALUE_DEPTH } from "./limits";
import { newAttributes, type Time } from "./records";
import type { Attributes, AttributeValue } from "./types";

export function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function object(value: unknown): Json {
  if (isObject(value)) return value;
  if (value === undefined || value === null) return {};
  throw new Rejection("malformed");
}

export function list(value: unknown): readonly unknown[] {
  if (Array.isArray(value)) return value;
  if (value === undefined || value === null) return [];
  throw new Rejection("malformed");
}

/** Lower-case hex; null when absent or all zero. */
export function id(hex: unknown, bytes: 8 | 16): string | null {
  if (hex === undefined || hex === null || (Array.isArray(hex) && hex.length === 0)) return null;
  if (typeof hex !== "string") throw new Rejection("invalid_id");
  if (/^0*$/.test(hex)) return null;
  if (hex.length !== bytes * 2 || /[^0-9a-f]/i.test(hex)) throw new Rejection("invalid_id");
  return hex.toLowerCase();
}

/** An absent or unreadable time is 0. */
export function time(value: unknown): Time {
  if (typeof value === "string" && /^\d{4,20}$/.test(value))
    return [Number(value.slice(0, -3)), Number(value.slice(-3))];
  // A JSON number has already lost its last digits, and rounding gives back the microsecond that was meant.
  const nanos = typeof value === "string" || typeof value === "number" ? Number(value) : 0;
  return [nanos > 0 && Number.isFinite(nanos) ? Math.round(nanos / 1000) : 0, 0];
}

function integer(value: unknown): AttributeValue {
  if (typeof value === "number") return value;
  const digits = text(value);
  if (!/^-?\d{1,40}$/.test(digits)) return null;
  return Number.isSafeInteger(Number(digits)) ? Number(digits) : digits;
}

function double(value: unknown): number {
  return typeof value === "number" ? value : text(value) ? Number(value) : Number.NaN;
}

export function anyValue(wire: unknown, depth = 0): AttributeValue {
  if (!isObject(wire)) return null;
  if (depth > MAX_VALUE_DEPTH) throw new Rejection("too_deep");
  for (const key in wire) {
    const value = wire[key];
    if (value === null) continue;
    switch (key) {
      case "stringValue":
        return typeof value === "string" ? value : null;
      case "intValue":
        return integer(value);
      case "doubleValue":
        return double(value);
      case "boolValue":
        return typeof value === "boolean" ? value : null;
      case "arrayValue":
        return list(object(value).values).map((item) => anyValue(item, depth + 1));
      case "kvlistValue":
        return attributes(object(value).values, depth + 1);
      case "bytesValue":
        return text(value);
    }
  }
  return null;
}

export function attributes(wire: unknown, depth = 0): Attributes {
  const pairs = list(wire);
  if (pairs.length > MAX_ATTRIBUTES) throw new Rejection("too_many_attributes");
  const result = newAttributes();
  for (const pair of pairs) {
    if (isObject(pair) && typeof pair.key === "string") result[pair.key] = anyValue(pair.value, depth);
  }
  return result;
}
