import { expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { listFix } from "./ending-fix";
import { rowOutcomes } from "./row-chips";

const EMPTY = { chips: [], marks: [], outcomeCounts: {}, failureCounts: {}, deciding: null, errored: false };
const read = (row, query = "") => rowOutcomes({ ...EMPTY, ...row }, parseFilter(query));
const names = ({ chips }) => chips.map(({ outcome, errorKind }) => errorKind ?? outcome);

test("a chip that the ending already says is folded into it", () => {
  const row = { ending: "truncated", chips: ["truncated", "refusal"], outcomeCounts: { truncated: 2 } };
  expect(read(row).lead).toMatchObject({ ending: "truncated", count: 2, cause: "output_truncated" });
  expect(names(read(row))).toEqual(["refusal"]);
  expect(names(read({ ending: "unknown", marks: ["not_reported"] }))).toEqual([]);
  expect(names(read({ ending: "ended_on_tool", marks: ["tool_call_dropped"] }))).toEqual(["tool_call_dropped"]);
});

test("a failed run keeps the failures of other kinds beside its ending", () => {
  const row = {
    ending: "failed",
    marks: ["failed"],
    failureCounts: { timeout: 3, tool_error: 1 },
    deciding: { errorKind: "timeout", cause: "timeout", outcomes: ["failed"] },
  };
  expect(read(row).lead).toMatchObject({ errorKind: "timeout", count: 3, cause: "timeout" });
  expect(names(read(row))).toEqual(["tool_error"]);
  expect(names(read({ ...row, deciding: null }))).toEqual(["timeout", "tool_error"]);
});

test("a run that is running has no ending, and keeps all its chips", () => {
  const outcomes = read({ ending: "truncated", running: true, chips: ["truncated"] });
  expect([outcomes.lead, names(outcomes)]).toEqual([null, ["truncated"]]);
});

test("what the list is filtered by comes first, and what is not known to be wrong last", () => {
  expect(names(read({ ending: "answered", marks: ["not_reported", "tool_loop"] }))).toEqual([
    "tool_loop",
    "not_reported",
  ]);
  const row = { ending: "answered", chips: ["truncated"], marks: ["failed"], failureCounts: { timeout: 1 } };
  expect(names(read(row, "error_kind=timeout"))).toEqual(["timeout", "truncated"]);
});

test("an error status is shown unless the ending explains it", () => {
  const shown = ["answered", null, "failed", "waiting"].map((ending) => read({ ending, errored: true }).unexplained);
  expect(shown).toEqual([true, true, false, false]);
});

test("a run that went in circles does not lead to the page about its limit", () => {
  expect(read({ ending: "step_limit", marks: ["step_limit"] }).lead.cause).toBe("step_limit");
  expect(read({ ending: "step_limit", marks: ["step_limit", "tool_loop"] }).lead.cause).toBe("tool_loop");
  expect(read({ ending: "truncated", deciding: { outcomes: ["repetition"] } }).lead.cause).toBe("repetition");
});

test.each([
  ["ending=step_limit", "step_limit"],
  ["ending=blocked,refusal", "provider_refusal"],
  ["ending=failed&error_kind=timeout", "timeout"],
  ["ending=truncated,failed", null],
  ["ending=bad", null],
  ["ending=answered", null],
])("the list %j leads to the fix %s", (query, cause) => {
  expect(listFix(parseFilter(query))).toBe(cause);
});
