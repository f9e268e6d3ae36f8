import { expect, test } from "vitest";
import { anHour, atMinute } from "@/testing/change-parts";
import { stratify } from "./strata";
import { commonValues, suspectsOf } from "./suspects";

/** What arrived, when half of the calls go wrong from minute 40 and have these values. */
async function arrivals(values, usual = (_nth) => ({})) {
  const { sample } = await anHour((minute, nth) => (minute >= 40 && nth < 5 ? { bad: true, ...values } : usual(nth)));
  const suspects = suspectsOf(stratify(sample, { fromMs: atMinute(40), toMs: Number.POSITIVE_INFINITY }));
  return suspects
    .filter(({ arrived }) => arrived)
    .map(({ dimension, value, previous }) => [dimension, value, previous]);
}

test.each([
  [{ release: "v2" }, [["release", "v2", undefined]]],
  [{ maxTokens: 256 }, [["max_tokens", "256", 1024]]],
  [{ maxTokens: 8000 }, [["max_tokens", "8000", 1024]]],
  [{ inputTokens: 4000 }, [["input_tokens", "4000", 500]]],
  [{ inputTokens: 600 }, []],
  [{}, []],
])("what arrived with %o", async (values, expected) => {
  expect(await arrivals(values)).toEqual(expected);
});

test("a value whose share did not double has not arrived", async () => {
  expect(await arrivals({ promptVersion: "b" }, (nth) => (nth < 3 ? { promptVersion: "b" } : {}))).toEqual([]);
});

test("values are ordered by the calls that they stand for", () => {
  const sample = [
    { user: "ada", weight: 1 },
    { user: "ada", weight: 1 },
    { user: "bo", weight: 3 },
  ];
  expect(commonValues(sample, ({ user }) => user)).toEqual(["bo", "ada"]);
});
