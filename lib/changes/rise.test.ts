import { expect, test } from "vitest";
import { anHour } from "@/testing/change-parts";

test("a step is found at its minute, with the counts on each side", async () => {
  const { rise } = await anHour((minute, nth) => ({ bad: minute >= 40 && nth < 5 }));
  expect(rise).toMatchObject({ from: 40, to: 60, before: { bad: 0, total: 400 }, during: { bad: 100, total: 200 } });
  expect(rise.mix).toBeUndefined();
});

test("a rise that is over has an end", async () => {
  const { rise } = await anHour((minute, nth) => ({ bad: minute >= 20 && minute < 30 && nth < 5 }));
  expect(rise).toMatchObject({ from: 20, to: 30 });
});

test.each([
  ["a steady rate", (_, nth) => ({ bad: nth < 3 })],
  ["a fall", (minute, nth) => ({ bad: minute < 30 && nth < 5 })],
  ["six bad calls", (minute, nth) => ({ bad: minute === 50 && nth < 6 })],
  [
    "one user's burst",
    (minute, nth) => (minute === 30 || minute === 31 ? { bad: true, user: "ada" } : { bad: minute + nth === 0 }),
  ],
])("%s is no rise", async (_, plan) => {
  expect((await anHour(plan)).rise).toBeUndefined();
});

test("a small route's rise is found in that route", async () => {
  const { rise } = await anHour((minute, nth) =>
    nth === 0 ? { operation: "export", bad: minute >= 40 } : { bad: nth < 4 },
  );
  expect(rise.segment.tracks.map(({ cell }) => cell.dimensions.operation)).toEqual(["export"]);
});

test("traffic that moves to a route that was always bad is a change of mix", async () => {
  const { rise } = await anHour((minute, nth) =>
    nth < (minute < 40 ? 1 : 6) ? { operation: "export", bad: true } : {},
  );
  expect(rise.mix).toMatchObject({ cell: { dimensions: { operation: "export" } }, shareBefore: 0.1, shareDuring: 0.6 });
});

// Ada calls once a minute for twenty minutes, always fails, and then leaves.
const withAda = (othersFail) => (minute, nth) => {
  if (minute < 25 || minute >= 45) return {};
  return nth === 0 ? { user: "ada", bad: true } : { bad: othersFail && nth === 1 };
};

test("a user who was busy during a route's outage does not stand for it", async () => {
  const { rise } = await anHour(withAda(true));
  expect(rise.segment.user).toBeUndefined();
  expect(rise).toMatchObject({ from: 25, to: 45, isOver: true, during: { bad: 40, total: 200 } });
});

test("a user whose route stayed well has a rise of their own", async () => {
  const { rise } = await anHour(withAda(false));
  expect(rise.segment.user).toBe("ada");
});
