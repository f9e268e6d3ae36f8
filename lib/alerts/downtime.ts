import { MINUTE_MS, type TimeWindow } from "@/lib/base/time";

// Time in which no copy of the app could take spans in is unknown: neither quiet nor healthy.

export const HEARTBEAT_MS = 5000;
/** A shorter gap between heartbeats is a quick restart or a busy moment, which a rule's delay covers. */
export const SHORTEST_DOWNTIME_MS = 30_000;
/** A Collector retries within 45 seconds, and then sends its queue, oldest first. */
const CATCH_UP_MS = { least: MINUTE_MS, most: 5 * MINUTE_MS };

/** Oldest first, and apart from each other. One that goes on ends now. */
export type Downtimes = readonly TimeWindow[];

/** The gaps after the first of these uptimes, which are sorted by their start. */
export function downtimesBetween(uptimes: TimeWindow[], now: Date): Downtimes {
  const downtimes: TimeWindow[] = [];
  let seen = uptimes[0]?.to ?? now;
  for (const { from, to } of [...uptimes, { from: now, to: now }]) {
    if (+from - +seen > SHORTEST_DOWNTIME_MS) downtimes.push({ from: seen, to: from });
    if (to > seen) seen = to;
  }
  return downtimes;
}

/** The moment that lies so much uptime before `time`. */
export function uptimeBefore(downtimes: Downtimes, time: number, uptimeMs: number): number {
  return downtimes.reduceRight(
    (moment, { from, to }) => (+from < time && +to > moment ? moment - (Math.min(+to, time) - +from) : moment),
    time - uptimeMs,
  );
}

export function downtimeIn(downtimes: Downtimes, window: TimeWindow): number {
  return downtimes.reduce(
    (ms, { from, to }) => ms + Math.max(0, Math.min(+to, +window.to) - Math.max(+from, +window.from)),
    0,
  );
}

/** The window, begun early enough to hold its whole length of uptime. */
export function stretched(downtimes: Downtimes, { from, to }: TimeWindow): TimeWindow {
  return { from: new Date(uptimeBefore(downtimes, +to, +to - +from)), to };
}

/** Whether calls up to this time may still be waiting at their senders, who get as long as the downtime lasted. */
export function isInterrupted(downtimes: Downtimes, time: Date): boolean {
  return downtimes.some(({ from, to }) => {
    const catchUpMs = Math.min(CATCH_UP_MS.most, Math.max(CATCH_UP_MS.least, +to - +from));
    return time > from && +time < +to + catchUpMs;
  });
}
