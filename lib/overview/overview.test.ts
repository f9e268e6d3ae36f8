import { describe, expect, test } from "vitest";
import { timelineOf } from "@/lib/charts/timeline";
import { isBlind } from "@/lib/model/unknown";
import { outcomeBits } from "@/lib/outcome/bits";
import type { Outcome } from "@/lib/outcome/names";
import { compareRates } from "@/lib/stats/compare";
import { breakdown } from "./breakdown";
import { focusOf } from "./focus";
import { newReleases } from "./releases";
import { CLEAR_CHANGE, rateTiles } from "./tiles";

test.each([
  ["a clear rise", [8, 1000], [220, 1000], "higher"],
  ["a clear fall", [220, 1000], [8, 1000], "lower"],
  ["what chance explains", [8, 1000], [14, 1000], "same"],
  ["more traffic at the same rate", [10, 1000], [1000, 100_000], "same"],
  ["one bad call of few", [0, 1000], [1, 3], "same"],
  ["a slight change among millions", [50_000, 1e6], [52_000, 1e6], "same"],
  ["nothing bad in either", [0, 10], [0, 10], "same"],
  ["no calls before", [0, 0], [5, 10], "too_few"],
])("the trend of %s", (_, [was, of], [count, calls], trend) => {
  expect(compareRates({ bad: count, total: calls }, { bad: was, total: of }, CLEAR_CHANGE)).toBe(trend);
});

test("a rate that fell because endings are no longer reported is not shown as better", () => {
  const tally = (count: number, ...outcomes: Outcome[]) => ({
    count,
    outcomes: outcomeBits(outcomes),
    bucket: new Date(0),
  });
  const timeline = timelineOf({ from: new Date(0), to: new Date(60_000) }, 1);
  const trendAfter = (...outcomes: Outcome[]) =>
    rateTiles(timeline, [tally(500, ...outcomes)], [tally(100, "truncated"), tally(400)])[0].trend;
  expect([trendAfter("ok"), trendAfter("not_reported")]).toEqual(["lower", "same"]);
});

test.each(["not_reported", "likely_truncated"])("only the rate of failures is known of calls that are %s", (mark) => {
  const timeline = timelineOf({ from: new Date(0), to: new Date(60_000) }, 1);
  const tiles = rateTiles(timeline, [{ count: 200, outcomes: outcomeBits([mark]), bucket: new Date(0) }], []);
  expect(tiles.filter((tile) => !isBlind(tile)).map(({ outcome, bad }) => [outcome[0], bad])).toEqual([
    ["failed", 0],
    ["not_reported", 200],
  ]);
  expect(tiles[0].rates).toEqual([null]);
});

describe("a breakdown", () => {
  const tally = (model: string | null, count: number, ...outcomes: Outcome[]) => ({
    model,
    count,
    outcomes: outcomeBits(outcomes),
  });

  test("ranks by rate and not by count, with rates over a handful of calls behind", () => {
    const tallies = [
      ...[tally("busy", 100, "failed"), tally("busy", 9900)],
      ...[tally("broken", 40, "truncated"), tally("broken", 60)],
      ...[tally("rare", 1, "failed"), tally("rare", 1)],
      ...[tally("retired", 6, "failed"), tally(null, 500)],
    ];
    const rows = breakdown(tallies, ["model"], focusOf({}));
    expect(rows.map(({ values, bad, total }) => `${values.model} ${bad}/${total}`)).toEqual([
      "retired 6/6",
      "broken 40/100",
      "busy 100/10000",
      "rare 1/2",
      "(none) 0/500",
    ]);
  });

  test("puts what is not known after a clear fault and before health, for calls and for runs", () => {
    const rowsOf = (tallies, focus) =>
      breakdown(tallies, ["model"], focusOf(focus)).map(({ values, unknown }) => `${values.model} ${unknown}`);
    const calls = [
      ...[tally("mute", 50, "not_reported"), tally("mute", 50, "likely_truncated")],
      ...[tally("fine", 5, "failed"), tally("fine", 995), tally("broken", 40, "truncated")],
    ];
    expect(rowsOf(calls, {})).toEqual(["broken 0", "mute 100", "fine 0"]);
    expect(rowsOf(calls, { outcome: ["failed"] })).toContain("mute 0");
    const runs = [
      { ...tally("fine", 500), ending: "answered" },
      { ...tally("mute", 100), ending: "unknown" },
    ];
    expect(rowsOf(runs, { ending: ["bad"] })).toEqual(["mute 100", "fine 0"]);
  });

  test("follows a cause, an error kind and an impact, and keeps every call in the denominator", () => {
    const tallies = [
      { ...tally("a", 3, "failed"), cause: "rate_limit", error_kind: "rate_limit", impact: "repaired" },
      { ...tally("a", 2, "failed"), cause: "timeout", error_kind: "timeout", impact: "final" },
      { ...tally("a", 1, "cancelled"), cause: "cancelled", error_kind: "cancelled" },
      tally("a", 4),
    ];
    const focuses = [{ cause: ["rate_limit"] }, { error_kind: ["cancelled"] }, { impact: ["final"] }].map(focusOf);
    expect(focuses.map((focus) => breakdown(tallies, ["model"], focus)[0])).toMatchObject([
      { bad: 3, total: 10 },
      { bad: 1, total: 10, parts: new Map([["cancelled", { count: 1 }]]) },
      { bad: 2, total: 10 },
    ]);
  });

  test("counts a call with two outcomes once", () => {
    const tallies = [tally("a", 3, "truncated", "empty_response"), tally("a", 2, "cancelled")];
    expect(breakdown(tallies, ["model"], focusOf({}))[0]).toMatchObject({
      bad: 3,
      total: 5,
      parts: new Map([["truncated", { count: 3 }]]),
    });
    expect(breakdown(tallies, ["model"], focusOf({ outcome: ["empty_response"] }))[0].parts).toEqual(
      new Map([["empty_response", { count: 3 }]]),
    );
  });
});

test("a release is new once, for its own service, and only where it follows another", () => {
  const seen = (service: string, release: string | null, hour: number) => ({
    service,
    release,
    bucket: new Date(hour * 3_600_000),
  });
  const during = [
    ...[seen("api", "v2", 5), seen("api", "v2", 3), seen("api", "v1", 4), seen("api", null, 6)],
    ...[seen("worker", "v1", 1), seen("worker", "v2", 7)],
  ];
  expect(newReleases([{ service: "api", release: "v1" }], during)).toEqual([
    { service: "api", release: "v2", time: new Date(3 * 3_600_000) },
    { service: "worker", release: "v2", time: new Date(7 * 3_600_000) },
  ]);
});
