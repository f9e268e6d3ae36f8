import { expect, test } from "vitest";
import { outcomeBits } from "@/lib/outcome/bits";
import { isRelated } from "./relate";

const CUT = { metric: "truncated_rate", filter: "", cause: "output_truncated" };
const SLOW = { metric: "p95_latency", cause: null };
const EMPTY = { metric: "empty_response_rate" };
const RUNS = { metric: "bad_run_rate" };
const inService = (name: string) => ({ filter: `service=${name}` });
const calls = [
  { service: "a", model: "m", outcomes: outcomeBits(["truncated"]), count: 200 },
  { service: "a", model: "m", outcomes: outcomeBits(["truncated", "empty_response"]), count: 50 },
  { service: "b", model: "n", outcomes: outcomeBits(["truncated"]), count: 30 },
];

test.each([
  ["another threshold on the same calls", {}, {}, true],
  ["the runs of those calls", {}, RUNS, true],
  ["the calls of those runs", RUNS, {}, true],
  ["a second chip on some of those calls", EMPTY, {}, true],
  ["the service that the project's rule fires for", {}, inService("a"), true],
  ["the model of that service", inService("a"), { filter: "model=m" }, true],
  ["a service with little part in it", {}, inService("b"), false],
  ["the project, mostly for another service", inService("b"), {}, false],
  ["another service", inService("a"), inService("b"), false],
  ["another service's model", inService("a"), { filter: "model=n" }, false],
  ["one user", {}, { filter: "user=u1" }, false],
  ["another cause in the same service", inService("a"), { ...inService("a"), cause: "rate_limit" }, false],
  ["cut-offs during latency", SLOW, {}, false],
  ["latency during cut-offs", {}, SLOW, false],
  ["cost during latency", SLOW, { ...SLOW, metric: "cost" }, false],
  ["the same latency", SLOW, SLOW, true],
  ["latency elsewhere", SLOW, { ...SLOW, ...inService("a") }, false],
])("%s", (_, incident, alert, related) => {
  expect(isRelated({ ...CUT, ...incident }, { ...CUT, ...alert }, calls)).toBe(related);
});

test("a cause that no call has goes by the filters", () => {
  const limit = { ...RUNS, filter: "service=a", cause: "step_limit" };
  expect(isRelated(limit, { ...limit, metric: "matching_rate", filter: "service=a&ending=step_limit" }, [])).toBe(true);
  expect(isRelated(limit, { ...limit, filter: "service=b" }, [])).toBe(false);
});
