import { DAY_MS } from "./time";

/** Stands for a missing value, which must never read as 0. */
export const DASH = "–";

type Missing = null | undefined;

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });

export function formatNumber(value: number | Missing): string {
  return value == null ? DASH : WHOLE.format(value);
}

/** Exact below 10,000, then "12.3K". */
export function formatCompact(value: number | Missing): string {
  return value != null && Math.abs(value) >= 10_000 ? COMPACT.format(value) : formatNumber(value);
}

const BYTE_UNITS = ["B", "kB", "MB", "GB", "TB"];

/** About three digits, in powers of 1000: "840 kB", "1.24 GB". */
export function formatBytes(bytes: number): string {
  const rounded = Number(Math.round(bytes).toPrecision(3));
  const power = Math.min(Math.floor(Math.log10(Math.max(1, rounded)) / 3), BYTE_UNITS.length - 1);
  return `${rounded / 1000 ** power} ${BYTE_UNITS[power]}`;
}

/** "1 call", "1,204 calls". */
export function formatCount(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatNumber(count)} ${count === 1 ? singular : plural}`;
}

/** Takes a share from 0 to 1. Rounding never turns "a few" into none or "most" into all. */
export function formatPercent(share: number | Missing): string {
  if (share == null) return DASH;
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${Number((share * 100).toFixed(1))}%`;
}

/** For a share that was chosen rather than measured, such as a threshold or a tick. */
export function formatExactPercent(share: number): string {
  return `${Number((share * 100).toPrecision(10))}%`;
}

/** Marks a figure that was weighted up from sampled spans. */
export function formatEstimate(figure: string, isEstimate: boolean | undefined): string {
  return isEstimate && figure !== DASH && !/^[<>]/.test(figure) ? `≈${figure}` : figure;
}

/** "4.2% (21 of 500)". With the share that sampled spans give, "≈1% (100 of the 1,090 that arrived)". */
export function formatRate(count: number, total: number, estimated?: number): string {
  if (total === 0) return DASH;
  const [some, all] = [formatNumber(count), formatNumber(total)];
  if (estimated === undefined) return `${formatPercent(count / total)} (${some} of ${all})`;
  return `${formatEstimate(formatPercent(estimated), true)} (${some} of the ${all} that arrived)`;
}

/** "$0.42", "$1,204". Rounding never makes something free. */
export function formatMoney(usd: number | Missing): string {
  if (usd == null) return DASH;
  if (usd > 0 && usd < 0.01) return "<$0.01";
  return usd === 0 || usd >= 999.995 ? `$${formatNumber(usd)}` : `$${usd.toFixed(2)}`;
}

function twoUnits(amount: number, perLarge: number, large: string, small: string): string {
  return `${Math.floor(amount / perLarge)} ${large} ${String(amount % perLarge).padStart(2, "0")} ${small}`;
}

/** About three digits: "840 ms", "1.24 s", "2 m 05 s". */
export function formatDuration(ms: number | Missing): string {
  if (ms == null) return DASH;
  if (ms < 10) return `${Number(ms.toFixed(2))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < 59_950) return `${(ms / 1000).toPrecision(3)} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 3600) return twoUnits(seconds, 60, "m", "s");
  const minutes = Math.round(seconds / 60);
  return minutes < 1440 ? twoUnits(minutes, 60, "h", "m") : twoUnits(Math.round(minutes / 60), 24, "d", "h");
}

const SPAN_UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["min", 60_000],
] as const;

/** A length of time in its largest whole unit: "15 min", "2 h". */
export function formatSpan(ms: number): string {
  const [unit, unitMs] = SPAN_UNITS.find(([, size]) => ms >= size) ?? ["s", 1000];
  return `${Math.floor(ms / unitMs)} ${unit}`;
}

/** "5 min ago", "in 2 h". */
export function formatAge(time: Date, now: Date): string {
  const elapsed = +now - +time;
  if (Math.abs(elapsed) < 60_000) return "just now";
  return elapsed > 0 ? `${formatSpan(elapsed)} ago` : `in ${formatSpan(-elapsed)}`;
}

const wallClocks = new Map<string, Intl.DateTimeFormat>();

/** "2026-01-31T14:05:09" in the zone. Only digits come from Intl, whose wording differs between Node and browsers. */
export function wallTime(time: Date, zone: string): string {
  const clock =
    wallClocks.get(zone) ??
    new Intl.DateTimeFormat("en-US", {
      timeZone: zone,
      hourCycle: "h23",
      year: "numeric",
      month: "2-digit",
      day: "2-digit",
      hour: "2-digit",
      minute: "2-digit",
      second: "2-digit",
    });
  wallClocks.set(zone, clock);
  const [month, day, year, hour, minute, second] = clock.format(time).split(/\D+/);
  return `${year?.padStart(4, "0")}-${month}-${day}T${hour}:${minute}:${second}`;
}

export function isSameDay(one: Date, other: Date, zone: string): boolean {
  return wallTime(one, zone).slice(0, 10) === wallTime(other, zone).slice(0, 10);
}

const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

/** "Jan 31". */
export function formatDay(time: Date, zone: string): string {
  const wall = wallTime(time, zone);
  return `${MONTHS[Number(wall.slice(5, 7)) - 1]} ${Number(wall.slice(8, 10))}`;
}

export type TimePrecision = "minute" | "second";

/** How far the zone's clocks are ahead of UTC at a moment. */
export function zoneOffsetMs(timeMs: number, zone: string): number {
  return Date.parse(`${wallTime(new Date(timeMs), zone)}Z`) - Math.floor(timeMs / 1000) * 1000;
}

/** When the zone's clocks show a time, given as if it were UTC: twice as they go back, and never as they go forward. */
export function momentsShowing(wallMs: number, zone: string): number[] {
  const nearbyOffsets = new Set([-DAY_MS, DAY_MS].map((shift) => zoneOffsetMs(wallMs + shift, zone)));
  const moments = [...nearbyOffsets].map((offset) => wallMs - offset);
  return moments.length === 1 ? moments : moments.filter((moment) => moment + zoneOffsetMs(moment, zone) === wallMs);
}

/** "14:05" or "14:05:09". A time that the clocks show twice says which it is: "02:30 UTC+2". */
export function formatClock(time: Date, zone: string, precision: TimePrecision = "minute"): string {
  const wall = wallTime(time, zone);
  const clock = wall.slice(11, precision === "minute" ? 16 : 19);
  return momentsShowing(Date.parse(`${wall}Z`), zone).length > 1 ? `${clock} ${formatZone(zone, time)}` : clock;
}

/** Clock time, with the day when it is not today and the year when it is not this one. */
export function formatTime(time: Date, zone: string, now: Date, precision: TimePrecision = "second"): string {
  const [wall, today] = [wallTime(time, zone), wallTime(now, zone)];
  const clock = formatClock(time, zone, precision);
  if (wall.slice(0, 10) === today.slice(0, 10)) return clock;
  const year = wall.slice(0, 4) === today.slice(0, 4) ? "" : ` ${wall.slice(0, 4)}`;
  return `${formatDay(time, zone)}${year}, ${clock}`;
}

/** "UTC", "UTC+5:30". */
export function formatZone(zone: string, at: Date): string {
  const minutes = Math.round(zoneOffsetMs(+at, zone) / 60_000);
  if (minutes === 0) return "UTC";
  const [hours, rest] = [Math.floor(Math.abs(minutes) / 60), Math.abs(minutes) % 60];
  return `UTC${minutes > 0 ? "+" : "−"}${hours}${rest ? `:${rest}` : ""}`;
}

/** Releases are often named by their commit, and whole hashes drown a sentence. */
export function shortenHashes(text: string): string {
  return text.replaceAll(/\b([\da-f]{10})[\da-f]{30}\b/g, "$1");
}
