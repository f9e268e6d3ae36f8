import { expect, test } from "vitest";
import { type Standing, verdictOf } from "./verdict";

const WELL: Standing = {
  rises: { going: 0, over: 0 },
  only: null,
  isPast: false,
  incidents: 0,
  issues: 0,
  runs: 100,
  badRuns: 0,
  badCalls: 0,
  unknown: "none",
};

test.each<[Partial<Standing>, string, string]>([
  [{}, "success", "Nothing went wrong in this range"],
  [{ rises: { going: 2, over: 1 }, unknown: "most" }, "danger", "Something is wrong: 2 rises are going on"],
  [{ rises: { going: 1, over: 0 }, isPast: true }, "danger", "Something was wrong: 1 rise in this range"],
  [{ incidents: 1 }, "danger", "1 incident is open"],
  [{ incidents: 1, isPast: true }, "success", "Nothing went wrong in this range"],
  [{ rises: null }, "warning", "What changed could not be worked out. Reload, or narrow the range"],
  [{ unknown: "most" }, "warning", "It is not known whether anything is wrong"],
  [{ unknown: "most", badRuns: 3 }, "warning", "3 runs ended badly, and how most ended is not known"],
  [{ unknown: "some" }, "neutral", "Nothing is known to be wrong"],
  [{ badRuns: 3, badCalls: 5 }, "warning", "No rise stands out, but 3 runs ended badly"],
  [{ badRuns: 3, rises: { going: 0, over: 1 } }, "warning", "No rise is going on, but 3 runs ended badly"],
  [{ badCalls: 1 }, "warning", "No rise stands out, but 1 call had a bad outcome"],
  [{ issues: 1 }, "warning", "No rise stands out, but 1 issue is open"],
  [{ only: "Failed" }, "neutral", "No rise in Failed stands out"],
  [{ runs: 0 }, "neutral", "It is too early to tell"],
])("%o is %s: %s", (given, tone, headline) => {
  expect(verdictOf({ ...WELL, ...given })).toEqual({ tone, headline });
});
