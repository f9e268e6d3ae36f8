import { expect, test } from "vitest";
import { failureOf } from "./failure";

const LIBRARY = "/venv/lib/python3.12/site-packages/client/base.py";
const frame = (file: string, source?: string) => `  File "${file}", line 7, in run\n${source ? `    ${source}\n` : ""}`;
const traceback = (frames: string, error: string) => `Traceback (most recent call last):\n${frames}${error}\n`;
const own = (source: string, error: string) => traceback(frame("/app/main.py", source), error);
const inLibrary = (error: string) => traceback(frame("/app/main.py", "ask()") + frame(LIBRARY, "raise error"), error);
const onNone = own("text.strip()", "AttributeError: 'NoneType' object has no attribute 'strip'");
const stack = (head: string, file: string) =>
  `${head}\n    at run (${file}:3:9)\n    at async file:///app/main.js:8:1\n`;

test.each([
  ["raised", own('raise RuntimeError(f"No answer: {action}")', "RuntimeError: No answer: cut_off")],
  ["raised", own("if cut: raise KeyError(reason)", "KeyError: 'length'")],
  ["raised", own('assert reason == "stop"', "AssertionError")],
  ["raised", traceback(frame("<string>"), "CutOff: too long")],
  [
    "raised",
    `${inLibrary("json.decoder.JSONDecodeError: Unterminated")}\nDuring handling\n\n${own("raise Bad(", "app.Bad")}`,
  ],
  ["accident", onNone],
  ["accident", `  + Exception Group ${traceback("", "ExceptionGroup: 1")}${onNone.replace(/^/gm, "    | ")}`],
  ["accident", traceback(frame("<string>"), "IndexError: list index out of range")],
  ["accident", own("int(text)", "ValueError: invalid literal for int() with base 10: ''")],
  ["accident", own("reply['finish_reason']", "KeyError: 'finish_reason'")],
  [
    "accident",
    traceback(
      frame("/usr/lib/python3.12/json/__init__.py", "raise TypeError(f'the JSON object"),
      "TypeError: the JSON object must be str, bytes or bytearray, not NoneType",
    ),
  ],
  ["accident", inLibrary("json.decoder.JSONDecodeError: Unterminated string starting at: line 1")],
  ["accident", inLibrary("pydantic_core._pydantic_core.ValidationError: 1 validation error for Order\n  Invalid JSON")],
  [
    "named",
    inLibrary("openai.LengthFinishReasonError: Could not parse response content as the length limit was reached"),
  ],
  ["named", inLibrary("agents.exceptions.MaxTurnsExceeded: Max turns (10) exceeded")],
  ["library", inLibrary("openai.RateLimitError: Error code: 429")],
  ["raised", stack("Error: No answer: cut_off (max_tokens)", "/app/main.js")],
  ["raised", stack("Failed: CutOff [Error]: too long", "/app/main.js")],
  ["accident", stack("TypeError: reply.content is not iterable", "/app/main.js")],
  [
    "accident",
    stack('ZodError: [\n  {\n    "message": "Invalid input: expected string"\n  }\n]', "/app/node_modules/zod/core.js"),
  ],
  ["library", stack("RateLimitError: 429 Rate limit reached", "/app/node_modules/openai/error.js")],
  [undefined, "Something went wrong\n"],
])("reads %s in %j", (kind, stderr) => {
  expect(failureOf({ exitCode: 1, signal: null, stdout: "", stderr })?.kind).toBe(kind);
});

test("points at the application's own line", () => {
  const placeIn = (stderr: string) => failureOf({ exitCode: 1, signal: null, stdout: "", stderr })?.place;
  expect(placeIn(inLibrary("ValueError: no"))).toBe("/app/main.py:7");
  expect(placeIn(stack("ApiError: 429", "/app/node_modules/client/index.js"))).toBe("/app/main.js:8");
});
