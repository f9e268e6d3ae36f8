import { hash, randomBytes } from "node:crypto";

const MAX_TRACES = 1_000;

/** It never leaves the process, so nobody can test a guess at a prompt against its hash. */
const KEY = randomBytes(32).toString("hex");

const troubledTraces = new Set<string>();

/**
 * Equal for equal requests, which is how Lastword sees that one was sent again unchanged. That matters only from a bad
 * ending on, so calls in a healthy trace get no hash and don't pay for the length of their prompt.
 */
export function requestHash(prompt: unknown[], traceId: string, endedBadly: boolean): string | undefined {
  if (endedBadly) troubledTraces.add(traceId);
  else if (!troubledTraces.has(traceId)) return undefined;
  if (troubledTraces.size > MAX_TRACES) troubledTraces.delete(troubledTraces.values().next().value ?? "");
  return hash("sha256", KEY + JSON.stringify(prompt)).slice(0, 24);
}
