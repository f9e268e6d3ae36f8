import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS, type TimeWindow } from "@/lib/base/time";
import { FilterError } from "./filter-error";

export const DEFAULT_RANGE = "24h";
const UNIT_MS = { m: MINUTE_MS, h: HOUR_MS, d: DAY_MS } as const;

/** The time as written in a query string. Without `to`, it runs up to the present. */
export type TimeFilter = { range: string } | { from: Date; to?: Date };

/** The moment of a span that a range applies to. */
export const MOMENTS = ["start", "end"] as const;
export type Moment = (typeof MOMENTS)[number];

/** Reads the value of a parameter that is written like `range`. */
export function durationMs(key: string, text: string): number {
  const [, amount, unit] = /^([1-9]\d{0,6})([mhd])$/.exec(text) ?? [];
  if (!unit) throw new FilterError(key, `"${text}" is not a ${key}. Use a whole number and m, h or d, such as 24h.`);
  return Number(amount) * UNIT_MS[unit as keyof typeof UNIT_MS];
}

/** The inverse of `durationMs`, in the largest unit that fits. */
export function writeDuration(ms: number): string {
  const unit = (["d", "h"] as const).find((larger) => ms % UNIT_MS[larger] === 0) ?? "m";
  return `${ms / UNIT_MS[unit]}${unit}`;
}

// A "+" that was not percent-encoded reaches us as a space.
const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?)(Z|[+ -]\d\d:?\d\d)?)?$/i;

function parseTime(key: string, text: string): Date {
  const [, day = "", clock = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  const time = new Date(`${day}T${clock}${zone.replace(" ", "+").toUpperCase()}`);
  // Date would read 30 February as 2 March.
  if (Number.isNaN(time.getTime()) || !new Date(day).toISOString().startsWith(day)) {
    throw new FilterError(key, `"${text}" is not a valid ${key}. Use ISO 8601, such as 2026-01-31T14:00:00Z.`);
  }
  return time;
}

export function parseOptionalTime(query: URLSearchParams, key: string): Date | null {
  const text = query.get(key);
  return text ? parseTime(key, text) : null;
}

export function parseTimeFilter(query: URLSearchParams): TimeFilter {
  const [range, from, to] = [query.get("range"), query.get("from"), query.get("to")];
  if (range && (from || to)) throw new FilterError("range", "Give either range, or from and to, not both.");
  if (!from) {
    if (to) throw new FilterError("from", "to needs a from.");
    durationMs("range", range || DEFAULT_RANGE);
    return { range: range || DEFAULT_RANGE };
  }
  const start = parseTime("from", from);
  if (!to) return { from: start };
  const end = parseTime("to", to);
  if (end <= start) throw new FilterError("to", "to must be later than from.");
  return { from: start, to: end };
}

export function parseMoment(query: URLSearchParams): Moment {
  const at = query.get("at") || "start";
  if (at === "start" || at === "end") return at;
  throw new FilterError("at", `"${at}" is not a valid at. Use one of: ${MOMENTS.join(", ")}.`);
}

/** The window as people think of it, for axes, comparisons and pinned links. */
export function resolveTime(time: TimeFilter, now: Date): TimeWindow {
  if ("from" in time) return { from: time.from, to: time.to ?? new Date(Math.max(+now, +time.from + 1)) };
  return { from: new Date(Math.max(0, +now - durationMs("range", time.range))), to: now };
}

const BUCKET_MINUTES = [1, 2, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1440];

/** The smallest round bucket that cuts the window into at most `maxBuckets`. */
export function bucketMsFor({ from, to }: TimeWindow, maxBuckets: number): number {
  const least = (+to - +from) / maxBuckets;
  const minutes = BUCKET_MINUTES.find((size) => size * MINUTE_MS >= least);
  return minutes ? minutes * MINUTE_MS : Math.ceil(least / DAY_MS) * DAY_MS;
}

/** The same range if it holds this moment. Otherwise a round number of days back to it, or the days around one long past. */
export function rangeHolding(time: TimeFilter, moment: Date, now: Date): TimeFilter {
  const { from, to } = resolveTime(time, now);
  // A range that slides should still hold it when the link is followed.
  const margin = "range" in time ? (+to - +from) / 20 : 0;
  const isOpen = "range" in time || !time.to;
  if (+moment >= +from + margin && (isOpen || moment < to)) return time;
  const days = [1, 7, 30].find((round) => +now - +moment < round * DAY_MS * 0.95);
  if (days) return { range: days === 1 ? DEFAULT_RANGE : `${days}d` };
  return { from: floorTo(+moment - DAY_MS, DAY_MS), to: floorTo(+moment + 2 * DAY_MS, DAY_MS) };
}

/** How far a sender's clock may run ahead of ours before its spans are rejected. */
export const MAX_CLOCK_SKEW_MS = DAY_MS;

/** A round number of days that is wider than a range with nothing in it, and reaches back to `latest`. */
export function widerDays(time: TimeFilter, latest: Date, now: Date): number {
  const reach = (+now - Math.min(+latest, +resolveTime(time, now).from)) / DAY_MS;
  return [7, 30, 90].find((round) => round > reach) ?? Math.floor(reach) + 1;
}
