import {
  formatClock,
  formatCount,
  formatDay,
  formatTime,
  isSameDay,
  momentsShowing,
  wallTime,
  zoneOffsetMs,
} from "@/lib/base/format";
import { DAY_MS, HOUR_MS, type TimeWindow } from "@/lib/base/time";
import { bucketMsFor, type TimeFilter } from "./time-range";

const UNITS: Record<string, string> = { m: "minute", h: "hour", d: "day" };

export function formatWindow({ from, to }: TimeWindow, zone: string, now: Date): string {
  const end = isSameDay(from, to, zone) ? formatClock(to, zone) : formatTime(to, zone, now, "minute");
  return `${formatTime(from, zone, now, "minute")} – ${end}`;
}

/** "Last 24 hours", "Since 14:00", "14:00 – 15:30". */
export function formatTimeFilter(time: TimeFilter, zone: string, now: Date): string {
  if ("range" in time) {
    const [amount, unit] = [Number.parseInt(time.range, 10), UNITS[time.range.slice(-1)] ?? ""];
    return `Last ${amount === 1 ? unit : formatCount(amount, unit)}`;
  }
  return time.to
    ? formatWindow({ from: time.from, to: time.to }, zone, now)
    : `Since ${formatTime(time.from, zone, now, "minute")}`;
}

export interface TimeTick {
  /** From 0 at the window's start to 1 at its end. */
  position: number;
  label: string;
}

/** Ticks at round times on the viewer's clock. Midnight is labelled with its day, and its year where the window has a day twice. */
export function timeTicks(window: TimeWindow, zone: string, maxTicks: number): TimeTick[] {
  const stepMs = bucketMsFor(window, maxTicks);
  const [from, to] = [+window.from, +window.to];
  const offsets = [from, to].map((ms) => zoneOffsetMs(ms, zone));
  const moments: number[] = [];
  const firstWall = Math.ceil((from + Math.min(...offsets)) / stepMs) * stepMs;
  for (let wall = firstWall; wall < to + Math.max(...offsets); wall += stepMs) {
    // Both passes through a repeated hour get ticks only where those would not crowd each other.
    moments.push(...momentsShowing(wall, zone).slice(0, stepMs <= HOUR_MS ? 2 : 1));
  }
  return moments
    .filter((ms) => ms >= from && ms < to)
    .sort((a, b) => a - b)
    .map((ms) => {
      const clock = formatClock(new Date(ms), zone);
      const year = to - from > 365 * DAY_MS ? ` ${wallTime(new Date(ms), zone).slice(0, 4)}` : "";
      return {
        position: (ms - from) / (to - from),
        label: clock === "00:00" ? formatDay(new Date(ms), zone) + year : clock,
      };
    });
}
