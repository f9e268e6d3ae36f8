import type { Recorder } from "./recorder";

export interface Route {
  /** Traces a minute, averaged over a day. */
  perMinute: number;
  environment?: "staging";
  run(trace: Recorder): void;
}

export interface Service {
  name: string;
  language: "nodejs" | "python";
  /** Oldest first, each with the minute of the story at which it went out, and any at which its canary ended. */
  releases: readonly (readonly [version: string, since: number, canaryUntil?: number])[];
  routes: Route[];
}

export const ALWAYS = Number.NEGATIVE_INFINITY;

export function hours(count: number): number {
  return count * 60;
}
