import { expect, test } from "vitest";
import { formatTimeFilter, timeTicks } from "@/lib/model/time-labels";
import {
  DASH,
  formatAge,
  formatBytes,
  formatCompact,
  formatDuration,
  formatPercent,
  formatRate,
  formatTime,
  formatZone,
  shortenHashes,
} from "./format";

const now = new Date("2026-03-10T02:00:00Z");

test.each([
  [0, "0 ms"],
  [0.123, "0.12 ms"],
  [840.4, "840 ms"],
  [999.6, "1.00 s"],
  [1240, "1.24 s"],
  [59_960, "1 m 00 s"],
  [125_000, "2 m 05 s"],
  [3_599_900, "1 h 00 m"],
  [90_000_000, "1 d 01 h"],
  [null, DASH],
])("a duration of %s ms reads %s", (ms, text) => {
  expect(formatDuration(ms)).toBe(text);
});

test("a rate keeps its denominator and never rounds to none or all", () => {
  expect(formatRate(21, 500)).toBe("4.2% (21 of 500)");
  expect(formatRate(0, 0)).toBe(DASH);
  expect([0, 0.00004, 0.99996, 1].map(formatPercent)).toEqual(["0%", "<0.1%", ">99.9%", "100%"]);
});

test("numbers are exact until they get long", () => {
  expect([0, 9999, 12_345, null].map(formatCompact)).toEqual(["0", "9,999", "12.3K", DASH]);
});

test("a time has its day when that is not today in the viewer's zone", () => {
  const time = new Date("2026-03-09T23:30:05Z");
  expect(formatTime(time, "UTC", now)).toBe("Mar 9, 23:30:05");
  expect(formatTime(time, "America/New_York", now)).toBe("19:30:05");
  expect(formatTime(new Date("2025-12-31T00:00:00Z"), "UTC", now, "minute")).toBe("Dec 31 2025, 00:00");
});

test("ages and zones", () => {
  expect([-20_000, -300_000, 7_200_000].map((ms) => formatAge(new Date(+now + ms), now))).toEqual([
    "just now",
    "5 min ago",
    "in 2 h",
  ]);
  expect(["UTC", "Asia/Kolkata", "America/New_York"].map((zone) => formatZone(zone, now))).toEqual([
    "UTC",
    "UTC+5:30",
    "UTC−4",
  ]);
});

test("time filters read as phrases", () => {
  const from = new Date("2026-03-09T14:00:00Z");
  const filters = [{ range: "1h" }, { range: "7d" }, { from }, { from, to: new Date("2026-03-09T15:30:00Z") }];
  expect(filters.map((time) => formatTimeFilter(time, "UTC", now))).toEqual([
    "Last hour",
    "Last 7 days",
    "Since Mar 9, 14:00",
    "Mar 9, 14:00 – 15:30",
  ]);
});

test("ticks fall on the viewer's round hours, and on midnight across a change of clocks", () => {
  const labels = (from: string, zone: string) =>
    timeTicks({ from: new Date(from), to: now }, zone, 4).map(({ label }) => label);
  expect(labels("2026-03-09T02:00:00Z", "Asia/Kolkata")).toEqual(["12:00", "18:00", "Mar 10", "06:00"]);
  expect(labels("2026-03-06T02:00:00Z", "America/New_York")).toEqual(["Mar 6", "Mar 7", "Mar 8", "Mar 9"]);
  expect(labels("2022-03-10T02:00:00Z", "UTC").map((label) => label.slice(-4))).toEqual([
    "2023",
    "2024",
    "2025",
    "2026",
  ]);
});

test("the hour that comes twice at the end of summer time has two different labels", () => {
  const [first, second] = [new Date("2026-10-25T00:30:00Z"), new Date("2026-10-25T01:30:00Z")];
  expect(formatTime(first, "Europe/Berlin", second, "minute")).toBe("02:30 UTC+2");
  expect(formatTime(second, "Europe/Berlin", second, "minute")).toBe("02:30 UTC+1");
  expect(formatTimeFilter({ from: first, to: second }, "Europe/Berlin", second)).toBe("02:30 UTC+2 – 02:30 UTC+1");
  expect(formatTime(new Date("2026-10-25T02:00:00Z"), "Europe/Berlin", second, "minute")).toBe("03:00");
});

test.each([
  ["2026-10-24T23:00:00Z", ["01:00", "02:00 UTC+2", "02:00 UTC+1", "03:00"]],
  ["2026-03-28T23:00:00Z", ["Mar 29", "01:00", "03:00", "04:00"]],
])("hourly ticks from %s are evenly spaced and all differ", (start, labels) => {
  const from = new Date(start);
  const ticks = timeTicks({ from, to: new Date(+from + 4 * 3_600_000) }, "Europe/Berlin", 4);
  expect(ticks).toEqual(labels.map((label, index) => ({ label, position: index / 4 })));
});

test("bytes keep about three digits", () => {
  const sizes = [0, 999, 1000, 999_600, 1_236_000_000, 5e15];
  expect(sizes.map(formatBytes)).toEqual(["0 B", "999 B", "1 kB", "1 MB", "1.24 GB", "5000 TB"]);
});

test("a commit's hash is shortened in a sentence, and a trace id is not", () => {
  const [commit, traceId] = ["3f786850e387550fdab836ed7e6dc881de23001b", "ab".repeat(16)];
  expect(shortenHashes(`v2+${commit} in ${traceId}.`)).toBe(`v2+3f786850e3 in ${traceId}.`);
});
