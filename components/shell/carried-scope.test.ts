import { expect, test } from "vitest";
import { scopeAfter } from "./carried-scope";

const BEFORE = "range=7d&service=a&service=b&environment=live&project=shop";
const DAY = "from=2026-01-01&to=2026-01-02";

test.each([
  ["a list sets all three, and nothing else", "shop", "/traces", "service=c&model=m&q=x", "service=c&project=shop"],
  ["a list with none clears them", "shop", "/", "", "project=shop"],
  ["an absolute range replaces a relative one", "shop", "/causes/quota", DAY, `${DAY}&project=shop`],
  ["a page that applies none passes them on", "shop", "/alerts", "range=1h&service=c", BEFORE],
  ["so does a trace", "shop", "/traces/ab", "", BEFORE],
  ["and a session", "shop", "/sessions", "session=s", BEFORE],
  [
    "an issue sets only the range",
    "shop",
    "/issues/x1",
    DAY,
    `service=a&service=b&environment=live&${DAY}&project=shop`,
  ],
  ["another project keeps only the range", "docs", "/settings", "", "range=7d&project=docs"],
  ["a range that cannot be read is not passed on", "shop", "/traces", "range=soon", ""],
])("%s", (_, project, path, query, after) => {
  expect(scopeAfter(BEFORE, project, path, new URLSearchParams(query))).toBe(after);
});
