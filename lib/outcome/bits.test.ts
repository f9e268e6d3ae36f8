import { expect, test } from "vitest";
import { outcomeBits, outcomesOf } from "./bits";
import { OUTCOMES } from "./names";

// Databases hold these numbers. Add a line for a new outcome, and change none.
const STORED = {
  ok: 1,
  truncated: 2,
  blocked: 4,
  refusal: 8,
  empty_response: 16,
  stream_cut: 32,
  failed: 64,
  guardrail: 128,
  finish_error: 256,
  incomplete: 512,
  cancelled: 1024,
  likely_truncated: 2048,
  not_reported: 4096,
  tool_after_cutoff: 8192,
  tool_call_dropped: 16384,
  pause_abandoned: 32768,
  declined_retried: 65536,
  step_limit: 131072,
  invalid_output: 262144,
  bad_tool_call: 524288,
  tool_loop: 1048576,
  repetition: 2097152,
};

test.each(Object.entries(STORED))("%s is stored as %i", (outcome, stored) => {
  expect(outcomeBits([outcome])).toBe(stored);
  expect(outcomesOf(stored)).toEqual([outcome]);
});

test("every outcome is pinned, to a bit of its own that fits the column", () => {
  expect(Object.keys(STORED).sort()).toEqual([...OUTCOMES].sort());
  expect(new Set(Object.values(STORED)).size).toBe(OUTCOMES.length);
  expect(Math.max(...Object.values(STORED))).toBeLessThan(2 ** 31);
});
