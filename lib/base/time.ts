export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** `from` is included and `to` is not. */
export interface TimeWindow {
  from: Date;
  to: Date;
}

export function floorTo(time: Date | number, stepMs: number): Date {
  return new Date(Math.floor(+time / stepMs) * stepMs);
}
