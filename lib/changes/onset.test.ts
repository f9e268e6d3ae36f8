import { expect, test } from "vitest";
import { anHour, atMinute } from "@/testing/change-parts";
import { refineRise } from "./onset";

async function refined(plan) {
  const { rise, history, sample } = await anHour(plan);
  return refineRise(rise, history.buckets, sample);
}

test("the onset is the first bad call, inside its bucket, and a rise that goes on has no end", async () => {
  const rise = await refined((minute, nth) => ({ bad: minute + nth / 10 >= 40.5 }));
  expect(rise).toEqual({ fromMs: atMinute(40.5), toMs: Number.POSITIVE_INFINITY });
});

test("a rise that is over ends just after its last bad call", async () => {
  const rise = await refined((minute, nth) => ({ bad: minute >= 20 && minute + nth / 10 <= 30.5 }));
  expect(rise).toEqual({ fromMs: atMinute(20), toMs: atMinute(30.5) + 1 });
});

test("the rise of something new begins with its first call, even a good one", async () => {
  const rise = await refined((minute, nth) => (minute >= 40 && nth >= 5 ? { release: "canary", bad: nth >= 7 } : {}));
  expect(rise.fromMs).toBe(atMinute(40.5));
});
