import { formatClock, formatCount, formatDay, formatTime, isSameDay, wallTime } from "./format";
import { bucketMsFor, type TimeFilter, type TimeWindow } from "./time-range";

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

/** Ticks at round times on the viewer's clock. Midnight is labelled with its day. */
export function timeTicks(window: TimeWindow, zone: string, maxTicks: number): TimeTick[] {
  const stepMs = bucketMsFor(window, maxTicks);
  const offsetAt = (ms: number): number =>
    Date.parse(`${wallTime(new Date(ms), zone)}Z`) - Math.floor(ms / 1000) * 1000;
  const [from, to] = [+window.from, +window.to];
  const ticks: TimeTick[] = [];
  for (let wall = Math.ceil((from + offsetAt(from)) / stepMs) * stepMs; wall < to + offsetAt(to); wall += stepMs) {
    const time = new Date(wall - offsetAt(wall - offsetAt(from)));
    const clock = formatClock(time, zone);
    ticks.push({ position: (+time - from) / (to - from), label: clock === "00:00" ? formatDay(time, zone) : clock });
  }
  return ticks;
}
