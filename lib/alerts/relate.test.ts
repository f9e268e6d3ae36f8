import { expect, test } from "vitest";
import { isRelated } from "./relate";

const first = { rule_id: "a", filter: "", cause: "output_truncated", fired_at: "2026-03-10T14:00:00Z" };
const LATER = "2026-03-10T18:00:00Z";

test.each([
  ["the same cause, hours later", {}, { fired_at: LATER }, true],
  ["the same cause in another service", { filter: "service=a" }, { filter: "service=b" }, false],
  ["groups of one rule, together", { filter: "service=a" }, { rule_id: "a", filter: "service=b" }, true],
  [
    "groups of one rule, hours apart",
    { filter: "service=a" },
    { rule_id: "a", filter: "service=b", fired_at: LATER },
    false,
  ],
  ["latency at the same time", {}, { cause: null }, true],
  ["latency hours later", {}, { cause: null, fired_at: LATER }, false],
  ["another cause somewhere in the project", {}, { cause: "rate_limit" }, false],
  [
    "another cause in the same service, together",
    { filter: "service=a" },
    { cause: "rate_limit", filter: "service=a&model=m" },
    true,
  ],
])("%s", (_, earlier, later, related) => {
  expect(isRelated({ ...first, ...earlier }, { ...first, rule_id: "b", ...later })).toBe(related);
});
