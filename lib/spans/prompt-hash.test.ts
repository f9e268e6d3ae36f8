import { expect, test } from "vitest";
import { keyedHash, promptHash } from "./prompt-hash";

const hashOf = (...raw) => promptHash({ raw, turns: () => [] }, "key");

test("a prompt's hash is that of its parts on lines of their own, as stored ones are", () => {
  expect(hashOf("Be brief é", { content: "hi" })).toBe(keyedHash('\nBe brief é\n{"content":"hi"}', "key"));
});

test.each(["__REDACTED__", "redacted-by-litellm", "<elided>", "[masked]", "[redacted]"])(
  "%s hides a prompt",
  (mark) => {
    expect(hashOf({ content: "hi" }, { content: mark })).toBeUndefined();
  },
);
