import { expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { anHour, atMinute } from "@/testing/change-parts";
import { tellsOf } from "./told";

const { rise, history } = await anHour((minute, nth) => ({ bad: minute >= 40 && nth < 5 }));

function told(query: string, onset = 40, end?: number, causes: string[] = []) {
  return {
    onset: new Date(atMinute(onset)),
    end: end ? new Date(atMinute(end)) : null,
    during: { filter: parseFilter(query) },
    causes: causes.map((cause) => ({ cause })),
  };
}

test.each([
  ["in its time and place", told("outcome=truncated&operation=summarize"), true],
  ["of another outcome", told("outcome=blocked"), false],
  ["on another route", told("outcome=truncated&operation=export"), false],
  ["that ended before it", told("outcome=truncated", 10, 30), false],
  ["that holds only half of it", told("outcome=truncated", 50), false],
])("a rise %s", (_, earlier, expected) => {
  expect(tellsOf(earlier, { ...rise, filter: parseFilter("ending=truncated") }, history.buckets)).toBe(expected);
});

test("failures are told only where each of their causes is", () => {
  const failures = { ...rise, filter: parseFilter("ending=failed") };
  const tells = (cause: string) => tellsOf(told("outcome=failed", 40, undefined, [cause]), failures, history.buckets);
  expect([tells("unknown"), tells("timeout")]).toEqual([true, false]);
});
