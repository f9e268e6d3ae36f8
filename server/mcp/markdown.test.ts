import fc from "fast-check";
import { expect, test } from "vitest";
import { data, escaped } from "./markdown";

const pieces = fc.oneof(
  fc.constantFrom("`", "```", "«", "»", "\n# ", "\r", "\u2028", "\u202e", "\u{e0041}", "</x>", "[a](b)", "\\", '"'),
  fc.string({ unit: "binary", maxLength: 3 }),
);
const text = fc.array(pieces).map((some) => some.join(""));

test("no text leaves its marking, its line or its code span", () => {
  const marked = /^`«[^`«»\p{C}\p{Zl}\p{Zp}]*»`$/u;
  fc.assert(
    fc.property(text, (sent) => marked.test(data(sent, 20)) && !/<\/|\]\(/.test(data(sent))),
    { seed: 1 },
  );
});

test("escaped JSON keeps its meaning", () => {
  fc.assert(
    fc.property(text, (sent) => JSON.parse(escaped(JSON.stringify(sent))) === sent),
    { seed: 1 },
  );
});

test("ordinary text stays as it is, and long text says that it was cut", () => {
  expect(data("résumé 高级 <0.1% (1 of 2,000)")).toBe("`«résumé 高级 <0.1% (1 of 2,000)»`");
  expect(data("abcdef", 3)).toBe("`«abc…»`");
});
