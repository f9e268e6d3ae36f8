import { asCount, asList, asNumber, asObject, isObject, type Json } from "@/lib/base/values";

/** Past this depth, a schema that refers to itself gets only what it requires. */
const FULL_DEPTH = 4;
const MAX_DEPTH = 12;
const MAX_SIZE = 1000;

const FORMATS: Record<string, string> = {
  date: "2025-01-01",
  "date-time": "2025-01-01T00:00:00Z",
  time: "00:00:00Z",
  duration: "P1D",
  email: "drill@example.invalid",
  hostname: "example.invalid",
  uri: "https://example.invalid/",
  url: "https://example.invalid/",
  uuid: "00000000-0000-4000-8000-000000000000",
};

/** Gemini writes types in capitals, and sizes as strings. */
const size = (value: unknown): number | undefined => (value === undefined ? undefined : asCount(Number(value)));

function typeOf(schema: Json): string {
  const named = [schema.type].flat().find((type) => typeof type === "string" && type.toLowerCase() !== "null");
  if (named) return String(named).toLowerCase();
  if (schema.type) return "null";
  return schema.properties ? "object" : schema.items ? "array" : "string";
}

function numberFor(schema: Json): number {
  const step = asNumber(schema.multipleOf) || 1;
  const [above, below] = [asNumber(schema.exclusiveMinimum), asNumber(schema.exclusiveMaximum)];
  const [low, high] = [asNumber(schema.minimum) ?? above, asNumber(schema.maximum) ?? below];
  const fits = (value: number): boolean =>
    value >= (low ?? value) && value <= (high ?? value) && value !== above && value !== below;
  const near = [Math.ceil((low ?? 0) / step), Math.floor((high ?? 0) / step)];
  const tries = [1, ...near.flatMap((count) => [count, count + 1, count - 1])].map((count) => count * step);
  return tries.find(fits) ?? ((low ?? 0) + (high ?? 0)) / 2;
}

/** A value that fits a JSON Schema, with `text` in its free strings. Patterns are not followed. */
export function sampleOf(root: Json, text: string): unknown {
  function sample(schema: Json, depth: number): unknown {
    if (depth > MAX_DEPTH) return null;
    if (typeof schema.$ref === "string") {
      const keys = schema.$ref.split("/").slice(1);
      return sample(
        keys.reduce((inner, key) => asObject(inner[key]), root),
        depth + 1,
      );
    }
    if ("const" in schema) return schema.const;
    if (Array.isArray(schema.enum)) return schema.enum[0];
    const options = asList(schema.anyOf ?? schema.oneOf ?? schema.any_of).filter(isObject);
    const isWanted = (option: Json): boolean => (typeOf(option) === "null") === depth > FULL_DEPTH;
    const option = options.find(isWanted) ?? options[0];
    if (option) return sample(option, depth + 1);
    if (Array.isArray(schema.allOf)) {
      const parts = schema.allOf.map((part) => sample(asObject(part), depth + 1));
      return parts.every(isObject) ? Object.assign({}, ...parts) : parts[0];
    }
    switch (typeOf(schema)) {
      case "object": {
        const required = asList(schema.required);
        const fields = Object.entries(asObject(schema.properties));
        const wanted = fields.filter(([name]) => depth <= FULL_DEPTH || required.includes(name));
        return Object.fromEntries(wanted.map(([name, field]) => [name, sample(asObject(field), depth + 1)]));
      }
      case "array": {
        if (Array.isArray(schema.prefixItems))
          return schema.prefixItems.map((item) => sample(asObject(item), depth + 1));
        const length = Math.max(size(schema.minItems) ?? 0, depth > FULL_DEPTH ? 0 : 1);
        return Array(Math.min(length, MAX_SIZE)).fill(length && sample(asObject(schema.items), depth + 1));
      }
      case "integer":
      case "number":
        return numberFor(schema);
      case "boolean":
        return true;
      case "null":
        return null;
      default: {
        const padded = text.padEnd(Math.min(size(schema.minLength) ?? 0, MAX_SIZE), ".");
        return FORMATS[String(schema.format)] ?? padded.slice(0, size(schema.maxLength));
      }
    }
  }
  return sample(root, 0);
}
