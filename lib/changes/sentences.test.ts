import { expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { claimOf, inUtc, labelOf, mixClaim, riseSentence, whereOf } from "./sentences";

const of = (bad, total) => ({ bad, total });

test("the label is the narrowest ending in the filter", () => {
  expect(labelOf(parseFilter("outcome=truncated,blocked&model=o3"))).toBe("Truncated or Blocked");
  expect(labelOf(parseFilter("outcome=failed&error_kind=rate_limit"))).toBe("Rate limit");
  expect(labelOf(parseFilter("ending=failed&error_kind=rate_limit"))).toBe("Runs that ended as Failed (Rate limit)");
  expect(labelOf(parseFilter("ending=bad"))).toBe("Runs that ended badly");
  expect(labelOf(parseFilter("ending=any&outcome=tool_loop"))).toBe("Runs with Tool loop");
});

test("a place reads from the route to its settings", () => {
  const place = { prompt_version: ["b"], environment: ["staging"], operation: ["export", "summarize"] };
  expect(whereOf(place)).toBe("on export and summarize in staging for prompt version b");
});

test("a rise says its rates and its time", () => {
  const comparison = {
    where: "on export",
    before: of(20, 1000),
    during: { ...of(250, 1000), filter: parseFilter("") },
  };
  const at = (hour) => new Date(Date.UTC(2026, 0, 5, hour));
  const sentence = (end) =>
    riseSentence({ label: "Truncated", causes: [], ...comparison, onset: at(9), end }, inUtc(at(12)));
  expect(sentence(null)).toMatch(/^Truncated rose from 2.*1,000.* to 25.* on export at 09:00 UTC\.$/);
  expect(sentence(at(10))).toMatch(/ on export between 09:00 UTC and 10:00 UTC\.$/);
});

const limit = { dimension: "max_tokens", value: "256", previous: 1024 };
const input = { dimension: "input_tokens", value: "4000", previous: 500 };

test.each([
  [
    limit,
    { place: { operation: ["export"] }, release: "v2" },
    "On export, max_tokens went from 1024 to 256 with release v2.",
  ],
  [{ ...limit, previous: undefined }, { hasTakenOver: false }, "max_tokens was set to 256 for some calls."],
  [input, {}, "The typical input grew from 500 to 4,000 tokens."],
  [input, { hasTakenOver: false }, "Inputs of about 4,000 tokens became common, where 500 was typical."],
  [{ dimension: "model", value: "o3" }, { replaced: "gpt-4o" }, "The model went from gpt-4o to o3."],
  [
    { dimension: "user", value: "ada" },
    {},
    "User ada began to send calls, and has 75% of these calls, from 20% of all calls.",
  ],
  [{ dimension: "model", value: "o3", arrived: false }, {}, "Model o3 has 75% of these calls, from 20% of all calls."],
])("claim %#", (suspect, facts, claim) => {
  const usual = { place: {}, hasTakenOver: true, own: of(30, 200), all: of(40, 1000) };
  expect(claimOf({ unit: "call", ...usual, ...facts, suspect: { arrived: true, ...suspect } })).toBe(claim);
});

test.each([
  [of(0, 0), "Operation export is new, and its rate is 50%. It now has 60% of the calls."],
  [of(40, 100), "Operation export grew from 10% to 60% of the calls. Its own rate was already 40%, and is 50%."],
])("a change of mix, from %o", (before, claim) => {
  const shift = { shareBefore: 0.1, shareDuring: 0.6 };
  expect(mixClaim("operation", "export", shift, { before, during: { ...of(50, 100), filter: parseFilter("") } })).toBe(
    claim,
  );
});
