import { cleanText } from "./text";

export const MAX_LABEL_LENGTH = 200;
const MAX_COUNT = 2 ** 31 - 1;

export type Json = Record<string, unknown>;

export function isObject(value: unknown): value is Json {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

const NOTHING_INHERITED = Object.create(null);

/** An object on which any key is safe to read and write. `Object.create(null)` would be a hash table, at twice the cost. */
export function bareObject<Value = unknown>(): Record<string, Value> {
  return Object.create(NOTHING_INHERITED);
}

export function isOneOf<Name extends string>(names: readonly Name[], value: unknown): value is Name {
  return names.includes(value as Name);
}

export function isIntegerIn(value: unknown, min: number, max: number): value is number {
  return typeof value === "number" && Number.isInteger(value) && value >= min && value <= max;
}

export function asList(value: unknown): unknown[] {
  if (Array.isArray(value)) return value;
  return value === undefined || value === null ? [] : [value];
}

export function asText(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** A name or id to group by. */
export function asLabel(value: unknown): string | undefined {
  if (typeof value === "string") return value ? cleanText(value, MAX_LABEL_LENGTH) : undefined;
  return Number.isFinite(value) || typeof value === "boolean" ? String(value) : undefined;
}

/** Some senders write every value as a string. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === "string" && value.trim() !== "" ? Number(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : undefined;
}

export function asCount(value: unknown): number | undefined {
  const number = asNumber(value);
  return isIntegerIn(number, 0, MAX_COUNT) ? Math.abs(number) : undefined;
}

export function asBoolean(value: unknown): boolean | undefined {
  if (value === true || value === "true" || value === "True") return true;
  return value === false || value === "false" || value === "False" ? false : undefined;
}

/** Structured values arrive as they are or as JSON text. Gives undefined for text that is not an object or array. */
export function asStructure(value: unknown): unknown {
  if (typeof value !== "string") return value ?? undefined;
  if (!/^\s*[[{]/.test(value)) return undefined;
  try {
    return JSON.parse(value);
  } catch {
    return undefined;
  }
}

export function asObject(value: unknown): Json {
  const structure = asStructure(value);
  return isObject(structure) ? structure : {};
}

/** The first of these attributes that `read` accepts. */
export function firstOf<Value>(
  attributes: Json,
  keys: readonly string[],
  read: (value: unknown) => Value | undefined,
): Value | undefined {
  for (const key of keys) {
    const sent = attributes[key];
    const value = sent === undefined ? undefined : read(sent);
    if (value !== undefined) return value;
  }
  return undefined;
}

/** A copy without the keys whose value is undefined, or undefined if none is left. */
export function compact<Shape extends object>(source: Shape): Shape | undefined {
  let kept: Shape | undefined;
  for (const key in source) {
    if (source[key] === undefined) continue;
    kept ??= {} as Shape;
    kept[key] = source[key];
  }
  return kept;
}
