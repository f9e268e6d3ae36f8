import { expect, test } from "vitest";
import { isSlug, suggestSlug } from "./project";

test.each([
  ["Support Bot", "support-bot"],
  ["  Café / EU (v2) ", "cafe-eu-v2"],
  ["x".repeat(60), "x".repeat(48)],
])("the name %j suggests the slug %s", (name, slug) => {
  expect([suggestSlug(name), isSlug(slug)]).toEqual([slug, true]);
});

test("a name with no Latin letter suggests nothing", () => {
  expect(suggestSlug("支援")).toBe("");
});
