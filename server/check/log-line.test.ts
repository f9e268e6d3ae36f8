import { expect, test } from "vitest";
import { logLine } from "./log-line";

test.each([
  ["v1\n::error::no\r\u001b[2J\u2028\u202e", "v1\uFFFD::error::no\uFFFD\uFFFD[2J\uFFFD\uFFFD"],
  ["::stop-commands::x", ": :stop-commands::x"],
  [" \u00a0:::error::", " \u00a0: ::error::"],
  ["v1 ##[error]no ###vso[task.complete]", "v1 # #[error]no # # #vso[task.complete]"],
  ["Jobs::Summarize #4, 0.5% (é)", "Jobs::Summarize #4, 0.5% (é)"],
])("%j is printed as %j", (text, line) => {
  expect(logLine(text)).toBe(line);
});
