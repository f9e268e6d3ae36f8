import { stripVTControlCharacters } from "node:util";
import { expect, test } from "vitest";
import { stepsFor } from "./advice";
import { DRILL_NAMES, DRILLS } from "./drills";
import type { Report } from "./rehearse";
import { formatReport } from "./report";

const failure = {
  kind: "accident",
  type: "TypeError",
  message: "null\x1b]0;title\x07",
  preamble: "",
  place: "/app/main.js:3",
} as const;
const REPORT: Report = {
  calls: 2,
  drills: [
    {
      name: "cut_off",
      seen: true,
      handling: "used_cut_text",
      detail: "Printed the cut text as an answer",
      exitCode: 0,
      call: 2,
    },
    {
      name: "refused",
      seen: false,
      reveal: "Set `it`.",
      handling: "crashed",
      detail: "Crashed with TypeError",
      failure,
      exitCode: 1,
      call: 2,
    },
    {
      name: "empty",
      seen: true,
      handling: "cant_tell",
      detail: "Printed no answer and no reason",
      exitCode: 0,
      call: 2,
    },
  ],
  skipped: [{ name: "cut_off_in_tool_call", reason: "Needs --tools, which runs real tools" }],
};

test("a log gets plain ASCII, with the crash, the fix and the step that would reveal an ending", () => {
  const text = formatReport(REPORT, { fancy: false, columns: 120 }, "/app");
  expect(text).toMatch(/^[\n -~]+$/);
  expect(text).toMatch(/Refusal +Missed +Mishandled +Crashed with TypeError/);
  for (const part of ["(main.js:3)", "Check the stop reason", "Set `it`.", "2 mishandled, 1 can't tell.", "call 2"]) {
    expect(text).toContain(part);
  }
});

test.each([60, 80, 200])("a terminal of %i columns gets colour, and no line that overflows", (columns) => {
  const text = formatReport(REPORT, { fancy: true, columns }, "/app");
  expect(text).toContain("\x1b[31m✗ Mishandled");
  expect(
    stripVTControlCharacters(text)
      .split("\n")
      .filter((line) => line.length > columns),
  ).toEqual([]);
});

test.each(DRILL_NAMES)("every fix step that %s names is on its page", (name) => {
  expect(stepsFor(name, "crashed")?.fixes).toHaveLength(DRILLS[name].advice.length - 1);
});
