import { expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { bodyOf, changesOf, draftOf, percentError, proposedRule, withMetric } from "./draft";
import { completeRule, patchRule, ruleBody } from "./schemas/rule";
import { describeMeasurement, ruleSentence } from "./wording";

const parse = (fields: object) =>
  completeRule(ruleBody.parse({ name: "Rule", metric: "truncated_rate", threshold: 0.05, ...fields }));

function wrongFields(fields: object): string[] {
  try {
    parse(fields);
    return [];
  } catch (error) {
    return error.issues.map(({ path, keys }) => (keys ?? path).join("."));
  }
}

test.each([
  [{ threshold: 0.0025 }, "Fires when the truncated rate is above 0.25% over 5 minutes, with at least 20 calls."],
  [
    { metric: "p95_latency", threshold: 2500, group_by: "model", for_minutes: 10, min_calls: 1 },
    "Fires when the p95 latency in any one model is above 2.5 s over 5 minutes, for 10 minutes running.",
  ],
  [
    { metric: "cost", threshold: 1500, window_minutes: 1440, filter: "service=a&service=b" },
    "Fires when the cost for service a or b is above $1,500 over 1 day.",
  ],
  [{ metric: "silence", window_minutes: 120 }, "Fires when no calls arrive in 2 hours."],
])("%j reads as a sentence", (fields, sentence) => {
  expect(ruleSentence(parse(fields))).toBe(sentence);
});

test.each([
  [{ threshold: 5 }, "threshold"],
  [{ threshold: undefined }, "threshold"],
  [{ threshold: "0.1" }, "threshold"],
  [{ metric: "truncated" }, "metric"],
  [{ window_minutes: 0 }, "window_minutes"],
  [{ filter: "outcome=cut" }, "filter"],
  [{ filter: "servce=checkout" }, "filter"],
  [{ filter: "outcome=blocked" }, "filter"],
  [{ metric: "matching_rate" }, "filter"],
  [{ direction: "below" }, "direction"],
  [{ name: "two\nlines" }, "name"],
  [{ treshold: 1 }, "treshold"],
])("%j is refused, naming %s", (fields, field) => {
  expect(wrongFields(fields)).toEqual([field]);
});

test.each([
  "service=a",
  "?service=a",
  " service=a&range=7d&project=p ",
  "http://localhost:4318/traces?service=a&sort=duration&order=asc",
])("the filter %j is service=a", (filter) => {
  expect(parse({ filter }).filter).toBe("service=a");
});

test.each([
  "",
  "model=a%2Cb",
  "outcome=truncated",
  "outcome=refusal,blocked",
  "cause=rate_limit&attr.tenant=x",
  `q=${"ab".repeat(16)}`,
])("the list %j proposes a rule that passes through the editor unchanged", (query) => {
  const rule = proposedRule(parseFilter(query), []);
  expect(parse(bodyOf(draftOf(rule)))).toEqual({ ...rule, name: expect.stringMatching(/rate/) });
});

test.each([
  ["truncated_rate", " 7 %", 0.07],
  ["truncated_rate", ".5", 0.005],
  ["p95_latency", "1.1", 1100],
  ["cost", "$1,250.50", 1250.5],
  ["cost", "0,500", "0,500"],
  ["cost", "", ""],
])("a threshold of %s typed as %j is sent as %j", (metric, threshold, sent) => {
  expect(bodyOf({ ...withMetric(draftOf(parse({})), metric), threshold }).threshold).toBe(sent);
});

test.each([
  ["14:05:00", "12 calls in 5 minutes"],
  ["17:00:43", "12 calls in 3 h 01 m"],
])("a count from 14:00:00 to %s reads %s", (end, text) => {
  const measurement = { from: "2026-03-10T14:00:00Z", to: `2026-03-10T${end}Z`, value: 12, count: 12, calls: 12 };
  expect(describeMeasurement({ metric: "call_count", filter: "" }, measurement)).toBe(text);
});

test("saving an editor that was opened earlier keeps what others changed meanwhile", () => {
  const opened = parse({ channel_ids: ["old", "kept"] });
  const changes = changesOf(opened, { ...draftOf(opened), threshold: "7" });
  const saved = { ...opened, severity: "critical", channel_ids: ["old", "kept", "added"] };
  expect(patchRule(saved, { ...changes, channel_changes: { old: false, ticked: true } })).toEqual({
    ...saved,
    threshold: 0.07,
    channel_ids: ["kept", "added", "ticked"],
  });
});

test("a percentage above 100 is refused as a percentage", () => {
  const errors = ["150%", "100"].map((threshold) => percentError({ ...draftOf(parse({})), threshold }));
  expect(errors).toEqual(["Use a value from 0% to 100%.", undefined]);
});
