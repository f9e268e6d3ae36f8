import { expect, test } from "vitest";
import { rangeHolding } from "./time-range";

const at = (day: string) => new Date(`2026-${day}Z`);
const now = at("03-31T12:00");

test.each([
  [{ range: "1h" }, "03-31T11:30", { range: "1h" }],
  [{ range: "1h" }, "03-31T09:00", { range: "24h" }],
  [{ range: "24h" }, "03-30T12:01", { range: "7d" }],
  [{ from: at("03-01T00:00"), to: at("03-02T00:00") }, "03-20T00:00", { range: "30d" }],
  [{ range: "24h" }, "01-10T08:00", { from: at("01-09T00:00"), to: at("01-12T00:00") }],
])("%o and a trace of %s give %o", (time, day, holding) => {
  expect(rangeHolding(time, at(day), now)).toEqual(holding);
});
