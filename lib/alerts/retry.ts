import { DAY_MS, HOUR_MS } from "@/lib/base/time";

const FIRST_WAIT_MS = 4000;
const GROWTH = 3;
const JITTER = 0.25;
export const LONGEST_WAIT_MS = HOUR_MS;
const GIVE_UP_AFTER_MS = DAY_MS;

/** A channel is flagged once this many attempts in a row have failed, or one delivery has been given up. */
export const FAILING_AFTER = 3;

export const TURNED_OFF = "The channel was turned off";
export const SILENCED = "Held back by a silence";
export const REPLACED = "Replaced by a later message";

interface FailedAttempt {
  /** 1 for the first. */
  attempt: number;
  ageMs: number;
  /** What the receiver asked for. */
  retryAfterMs?: number;
  /** From 0 to 1. */
  random: number;
}

/** The wait before the next attempt, or null to give up. */
export function retryWaitMs({ attempt, ageMs, retryAfterMs = 0, random }: FailedAttempt): number | null {
  if (ageMs >= GIVE_UP_AFTER_MS) return null;
  const backoff = FIRST_WAIT_MS * GROWTH ** (attempt - 1) * (1 + JITTER * random);
  return Math.ceil(Math.min(LONGEST_WAIT_MS, Math.max(backoff, retryAfterMs)));
}

/** The header holds either seconds or an HTTP date. */
export function parseRetryAfter(header: string | undefined, now: number): number | undefined {
  if (!header) return undefined;
  const waitMs = /^\d+(\.\d+)?$/.test(header.trim()) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(waitMs) ? undefined : Math.max(0, waitMs);
}
