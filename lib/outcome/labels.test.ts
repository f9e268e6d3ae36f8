import { expect, test } from "vitest";
import { ENDING_INFO, RUN_ENDINGS } from "./endings";
import { CAUSE_LABELS } from "./labels";
import { CAUSE_KEYS, OUTCOME_INFO } from "./names";

test("every fix has a name of its own", () => {
  const labels = new Set(CAUSE_KEYS.map((cause) => CAUSE_LABELS[cause]).filter(Boolean));
  expect(labels.size).toBe(CAUSE_KEYS.length);
  expect(CAUSE_LABELS).toMatchObject({ output_truncated: "Truncated", provider_refusal: "Blocked or Refusal" });
});

test("an ending that is also an outcome has that outcome's name", () => {
  const shared = RUN_ENDINGS.filter((ending) => ending in OUTCOME_INFO);
  expect(shared.map((ending) => ENDING_INFO[ending].label)).toEqual(shared.map((name) => OUTCOME_INFO[name].label));
  expect(ENDING_INFO.waiting.label).toBe("Waiting");
});
