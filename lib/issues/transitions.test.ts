import { describe, expect, test } from "vitest";
import { HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { Random } from "@/lib/demo/random";
import { canUndo, ignore, nextTriage, OPEN, periodsSince, resolve } from "./transitions";
import { progressOf, progressSentence } from "./verdict";

const NOW = new Date("2026-03-02T12:00:00Z");
const at = (hours) => +NOW + hours * HOUR_MS;
const period = (hours, bad, total, release = "v42") => ({ start: at(hours), bad, total, release });
const hoursOf = (from, to, ...rest) => Array.from({ length: to - from }, (_, hour) => period(from + hour, ...rest));
const pastOf = (history) => ({
  history,
  releases: [...new Set(history.map((one) => one.release))].filter((release) => release !== "(none)"),
  ahead: history.filter(({ start }) => start >= +NOW),
});

/** A day at 0.8% on v41, then two hours at 22% on v42. */
const INCIDENT = pastOf([...hoursOf(-26, -2, 4, 500, "v41"), ...hoursOf(-2, 0, 110, 500, "v42")]);
const resolvedNow = resolve({ kind: "now" }, INCIDENT, NOW);

function after(triage, periods, { traces = 100, hours = 24 } = {}) {
  const next = nextTriage(triage, { periods, traces }, new Date(at(hours)));
  return next.rise?.reason ?? next.state;
}

describe("a resolved issue", () => {
  test("remembers the incident apart from the calm before it", () => {
    expect(resolvedNow).toMatchObject({ before: { bad: 220, total: 1000 }, calm: { bad: 96, total: 12_000 } });
  });

  test.each([
    ["no traffic", [], "resolved"],
    ["one bad call, alone", [period(1, 1, 1)], "resolved"],
    ["four bad calls of four", [period(1, 4, 4)], "resolved"],
    ["its usual rate for a day", hoursOf(0, 24, 4, 500), "resolved"],
    ["its usual rate in a surge", [period(1, 400, 50_000)], "resolved"],
    ["a rate a little higher", [period(1, 600, 50_000)], "resolved"],
    ["late spans from before the fix", [period(-1, 110, 500), period(1, 2, 310)], "resolved"],
    ["stragglers of a retired release", [period(1, 60, 60, "v41"), period(1, 2, 310)], "resolved"],
    ["a rollback that is no better", [period(0, 200, 200, "v41")], "regressed"],
    ["a rollback, while the broken release drains", [period(0, 0, 200, "v41"), period(0, 60, 60)], "resolved"],
    ["a rollback that never finishes", [period(2, 0, 200, "v41"), period(2, 60, 60)], "regressed"],
    ["the incident going on", [period(0, 22, 100)], "regressed"],
    ["a short burst after a quiet day", [...hoursOf(0, 23, 4, 500), period(23, 12, 50)], "regressed"],
    ["the same in a later release", [period(1, 22, 100, "v43")], "regressed"],
    ["the same with no release", [period(1, 22, 100, "(none)")], "regressed"],
  ])("after %s", (_, periods, expected) => {
    expect(after(resolvedNow, periods)).toBe(expected);
  });

  test("stays resolved when all the bad calls are retries of one request", () => {
    expect(after(resolvedNow, [period(1, 8, 8)], { traces: 1 })).toBe("resolved");
    expect(after(resolvedNow, [period(1, 8, 8)], { traces: 8 })).toBe("regressed");
  });

  test("says from when, and by how much, it rose", () => {
    const periods = [...hoursOf(0, 5, 4, 500), ...hoursOf(5, 7, 100, 500)];
    expect(nextTriage(resolvedNow, { periods, traces: 100 }, new Date(at(7))).rise).toMatchObject({
      from: at(5),
      sample: { bad: 200, total: 1000 },
      baseline: expect.closeTo(0.008, 3),
    });
  });

  test("does not count spans that it had seen from a clock that runs ahead", () => {
    const resolved = resolve({ kind: "now" }, pastOf([...INCIDENT.history, period(1, 110, 500)]), NOW);
    expect(after(resolved, [period(1, 110, 500)])).toBe("resolved");
    expect(after(resolved, [period(1, 220, 1000)])).toBe("regressed");
  });

  test("counts a broken canary, small as its share is", () => {
    const canary = (hours) => [period(hours, 0, 900, "v41"), period(hours, 100, 100)];
    const resolved = resolve({ kind: "now" }, pastOf([...hoursOf(-9, -1, 1, 900, "v41"), ...canary(-1)]), NOW);
    expect(after(resolved, canary(0))).toBe("regressed");
  });

  test("with a steady low rate regresses only when that rises, or returns after a fix", () => {
    const resolved = resolve({ kind: "now" }, pastOf(hoursOf(-48, 0, 20, 500)), NOW);
    expect(after(resolved, hoursOf(0, 24, 20, 500))).toBe("resolved");
    expect(after(resolved, [period(0, 100, 500)])).toBe("regressed");
    expect(after(resolved, [...hoursOf(0, 12, 0, 500), period(12, 20, 500)])).toBe("regressed");
  });

  test("that has always been common does not get to keep that rate", () => {
    const resolved = resolve({ kind: "now" }, pastOf([period(-1, 5, 5)]), NOW);
    expect(after(resolved, [period(0, 10, 10)])).toBe("regressed");
  });

  test("is not reopened by chance in 300 days at its baseline, looked at every hour", () => {
    const random = new Random("baseline");
    const draw = (calls, rate) => Array.from({ length: calls }).filter(() => random.chance(rate)).length;
    const reopened = Array.from({ length: 300 }).filter((_, day) => {
      const [calls, rate] = [[5, 40, 200][day % 3], [0.002, 0.01, 0.04, 0.04][day % 4]];
      const hours = (from, to) => hoursOf(from, to, 0, calls).map((one) => ({ ...one, bad: draw(calls, rate) }));
      const resolved = resolve({ kind: "now" }, pastOf([...hours(-49, -1), period(-1, 60, 100)]), NOW);
      const periods = hours(0, 24);
      return periods.some((_, hour) => after(resolved, periods.slice(0, hour + 1)) === "regressed");
    });
    expect(reopened.length).toBeLessThanOrEqual(2);
  });
});

describe("resolved in a release", () => {
  const counted = (triage, releases) =>
    periodsSince(
      triage,
      releases.map((release) => period(1, 1, 1, release)),
    ).map(({ release }) => release);
  const inRelease = (release, past = INCIDENT) => resolve({ kind: "release", release }, past, NOW);
  const commits = pastOf([
    period(-9, 0, 9, "e1f"),
    period(-5, 0, 9, "9ab"),
    period(-2, 0, 9, "c04"),
    period(-1, 0, 9, "e1f"),
  ]);

  test("version numbers are ordered by their value, whether or not they have been seen", () => {
    expect(counted(inRelease("v43"), ["v9", "v42", "43.0", "v43", "v43.1", "v100", "(none)"])).toEqual([
      "43.0",
      "v43",
      "v43.1",
      "v100",
    ]);
  });

  test("other names are ordered by when they were first seen", () => {
    const all = ["e1f", "9ab", "c04", "77d"];
    expect(counted(inRelease("9ab", commits), all)).toEqual(["9ab", "c04", "77d"]);
    expect(counted(inRelease("77d", commits), all)).toEqual(["77d"]);
    expect(counted(resolve({ kind: "next_release" }, commits, NOW), all)).toEqual(["77d"]);
  });

  test("the broken release may run on, and the fixed one is judged alone", () => {
    const broken = hoursOf(0, 6, 110, 500, "v42");
    expect(after(inRelease("v43"), [...broken, period(5, 2, 310, "v43")])).toBe("resolved");
    expect(after(inRelease("v43"), [...broken, period(5, 22, 100, "v43")])).toBe("regressed");
  });

  test("rolling the fix back is judged, and a last burst of the old release is not", () => {
    const fixed = period(1, 2, 310, "v43");
    expect(after(inRelease("v43"), [fixed, period(1.1, 60, 60)])).toBe("resolved");
    expect(after(inRelease("v43"), [fixed, period(2, 10, 10)])).toBe("resolved");
    expect(after(inRelease("v43"), [fixed, period(2, 60, 60)])).toBe("regressed");
  });

  test("the next release may be an earlier one", () => {
    const resolved = resolve({ kind: "next_release" }, INCIDENT, NOW);
    expect(after(resolved, hoursOf(0, 6, 110, 500))).toBe("resolved");
    expect(after(resolved, [period(0, 200, 200, "v41")])).toBe("regressed");
  });
});

describe("an ignored issue", () => {
  test("opens again when its time is up, and not before whatever the rate", () => {
    const ignored = ignore(new Date(at(4)), INCIDENT, NOW);
    expect(after(ignored, [period(1, 500, 500)], { hours: 4 - MINUTE_MS / HOUR_MS })).toBe("ignored");
    expect(nextTriage(ignored, { periods: [], traces: 0 }, new Date(at(4)))).toBe(OPEN);
  });

  test("escalates only above the rate at which it was ignored", () => {
    const ignored = ignore(null, INCIDENT, NOW);
    expect(after(ignored, hoursOf(0, 24, 110, 500))).toBe("ignored");
    expect(after(ignored, [period(0, 110, 500), period(1, 300, 500)])).toBe("escalated");
  });

  test("escalates when an incident that was over comes back", () => {
    const ignored = ignore(null, pastOf([period(-30, 110, 500), ...hoursOf(-24, 0, 4, 500)]), NOW);
    expect(after(ignored, [period(1, 110, 500)])).toBe("escalated");
  });
});

test("only a person's last change can be undone", () => {
  const changes = [
    undefined,
    { actor: null, undo: false },
    { actor: "Ann", undo: true },
    { actor: "Ann", undo: false },
  ];
  expect(changes.map(canUndo)).toEqual([false, false, false, true]);
});

describe("after a fix", () => {
  const sentence = (triage, ...periods) => progressSentence(progressOf(triage, periods), false);

  test.each([
    [0, 0, "No traffic since, too few calls to tell"],
    [0, 8, "0 of 8 since, too few calls to tell"],
    [3, 25, "3 of 25 since, too few calls to tell"],
    [2, 310, "2 of 310 since, back to baseline"],
    [15, 310, "15 of 310 since, lower, but not back to baseline"],
    [66, 310, "66 of 310 since, no better than before"],
  ])("%i of %i", (bad, total, expected) => {
    expect(sentence(resolvedNow, period(0, bad, total))).toBe(expected);
  });

  test("a rare issue needs many calls to show that it is gone", () => {
    const resolved = resolve({ kind: "now" }, pastOf([period(-1, 10, 10_000)]), NOW);
    expect(sentence(resolved, period(0, 0, 310))).toBe("0 of 310 since, too few calls to tell");
    expect(sentence(resolved, period(0, 0, 10_000))).toBe("0 of 10,000 since, back to baseline");
  });

  test("trouble that the place always had casts no doubt, unless it is most of the traffic", () => {
    const other = (hours, total) => ({ ...period(hours, 0, total), doubt: "other_trouble" });
    const resolved = resolve({ kind: "now" }, pastOf([period(-1, 300, 900), other(-1, 100)]), NOW);
    expect(sentence(resolved, period(0, 0, 900), other(0, 100))).toBe("0 of 1,000 since, back to baseline");
    expect(sentence(resolved, period(0, 0, 600), other(0, 400))).toMatch(/400 went wrong in another way/);
  });

  test("traffic without the fix is not called no traffic", () => {
    const resolved = resolve({ kind: "next_release" }, INCIDENT, NOW);
    expect(sentence(resolved, period(0, 110, 500))).toBe("Waiting for the fix: 500 calls since, all without it");
  });

  test("calls of the old release are not a verdict on the new one", () => {
    const resolved = resolve({ kind: "release", release: "v43" }, INCIDENT, NOW);
    expect(progressOf(resolved, [period(0, 110, 500), period(0, 2, 310, "v43")])).toMatchObject({
      bad: 2,
      total: 310,
      verdict: "baseline",
      releases: ["v43"],
    });
  });
});
