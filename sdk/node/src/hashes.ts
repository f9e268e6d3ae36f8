import { hash, randomBytes } from "node:crypto";
import { asStructure } from "../../../lib/base/values";

const MAX_TRACES = 1_000;
/** Bounds the work on a tool's arguments or result, in characters. Each value in it counts as a few more. */
const MAX_TOOL_LENGTH = 256_000;
const VALUE_COST = 32;

/** It never leaves the process, so nobody can test a guess at a prompt against its hash. */
const KEY = randomBytes(32).toString("hex");

const troubledTraces = new Set<string>();

export function keyedHash(text: string): string {
  return hash("sha256", KEY + text).slice(0, 24);
}

/** Escaping text takes several times longer than hashing it, so strings follow the JSON, which holds only their lengths. */
function serialize(prompt: unknown[]): string {
  const texts: string[] = [];
  const shape = JSON.stringify(prompt, (_, value: unknown) => {
    if (typeof value !== "string") return value;
    texts.push(value);
    return String(value.length);
  });
  return shape + texts.join("");
}

export function noteTrouble(traceId: string): void {
  troubledTraces.add(traceId);
  if (troubledTraces.size > MAX_TRACES) troubledTraces.delete(troubledTraces.values().next().value ?? "");
}

/**
 * Equal for equal requests, which is how Lastword sees that one was sent again unchanged. That matters only from a bad
 * ending on, so calls in a healthy trace get no hash and don't pay for the length of their prompt.
 */
export function requestHash(prompt: unknown[], traceId: string, endedBadly: boolean): string | undefined {
  if (endedBadly) noteTrouble(traceId);
  return troubledTraces.has(traceId) ? keyedHash(serialize(prompt)) : undefined;
}

/** JSON with sorted keys. It throws for what is too large, or may differ in a way that JSON would not show. */
function canonical(root: unknown): string {
  let budget = MAX_TOOL_LENGTH;
  function write(value: unknown): string {
    budget -= typeof value === "string" ? value.length + VALUE_COST : VALUE_COST;
    if (budget < 0 || typeof value === "function" || typeof value === "symbol") throw new RangeError();
    if (typeof value === "string") return `${value.length}"${value}`;
    if (typeof value !== "object" || value === null) return `${value},`;
    if (Array.isArray(value)) return `[${Array.from(value, write).join("")}]`;
    if (value instanceof Map || value instanceof Set) return `(${Array.from(value, write).join("")})`;
    if (value instanceof Uint8Array && value.length <= budget) return write(Buffer.from(value).toString("latin1"));
    if (value instanceof Date || value instanceof URL) return write(value.toJSON());
    if (![Object.prototype, null].includes(Object.getPrototypeOf(value))) throw new RangeError();
    // Descriptors, so that no getter of the application's is run.
    const fields = Object.keys(value)
      .sort()
      .map((key) => {
        const field = Object.getOwnPropertyDescriptor(value, key);
        return write(key) + write(field?.get ?? field?.value);
      });
    return `{${fields.join("")}}`;
  }
  return write(root);
}

/** Equal for a tool's equal arguments or results. Undefined for what cannot be compared, which is then no loop. */
export function valueHash(value: unknown): string | undefined {
  try {
    return keyedHash(canonical(value));
  } catch {
    return undefined;
  }
}

/** JSON text, as OpenAI gives a tool's arguments, is hashed as the value that it spells. */
export function argumentsHash(given: unknown): string | undefined {
  if (typeof given === "string" && given.length > MAX_TOOL_LENGTH) return undefined;
  return valueHash(asStructure(given) ?? given);
}
