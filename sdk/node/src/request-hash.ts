import { hash, randomBytes } from "node:crypto";

const MAX_TRACES = 1_000;

/** It never leaves the process, so nobody can test a guess at a prompt against its hash. */
const KEY = randomBytes(32).toString("hex");

const troubledTraces = new Set<string>();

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

/**
 * Equal for equal requests, which is how Lastword sees that one was sent again unchanged. That matters only from a bad
 * ending on, so calls in a healthy trace get no hash and don't pay for the length of their prompt.
 */
export function requestHash(prompt: unknown[], traceId: string, endedBadly: boolean): string | undefined {
  if (endedBadly) troubledTraces.add(traceId);
  else if (!troubledTraces.has(traceId)) return undefined;
  if (troubledTraces.size > MAX_TRACES) troubledTraces.delete(troubledTraces.values().next().value ?? "");
  return hash("sha256", KEY + serialize(prompt)).slice(0, 24);
}
