import { expect, test } from "vitest";
import { anHour, type CallPlan } from "@/testing/change-parts";
import { refineRise } from "./onset";
import { rankSuspects } from "./rank";
import { stratify } from "./strata";

test.each<[string, CallPlan, string[]]>([
  ["nothing, when all of the traffic rose", (minute, nth) => ({ bad: minute >= 40 && nth < 5 }), []],
  [
    "a lower limit before the release that carried it",
    (minute, nth) => (minute >= 40 ? { maxTokens: 256, release: "v2", bad: nth < 5 } : {}),
    ["max_tokens=256", "release=v2"],
  ],
  [
    "the release before a higher limit, which cannot cut an answer off",
    (minute, nth) => (minute >= 40 ? { maxTokens: 4096, release: "v2", bad: nth < 5 } : {}),
    ["release=v2", "max_tokens=4096"],
  ],
  [
    "the route, and not a release that ran well for a while",
    (minute, nth) => ({
      release: minute < 15 ? "v1" : "v2",
      ...(nth < 5 && { operation: "export", bad: minute >= 40 && nth < 3 }),
    }),
    ["operation=export"],
  ],
  [
    "the route, and a model that serves it alone",
    (minute, nth) => (nth < 5 ? { operation: "export", model: "gpt-4o-mini", bad: minute >= 40 && nth < 3 } : {}),
    ["operation=export", "model=gpt-4o-mini"],
  ],
])("names %s", async (_, plan, expected) => {
  const { rise, history, sample } = await anHour(plan);
  const strata = stratify(sample, refineRise(rise, history.buckets, sample));
  expect(rankSuspects({ rise, strata }).map(({ dimension, value }) => `${dimension}=${value}`)).toEqual(expected);
});
