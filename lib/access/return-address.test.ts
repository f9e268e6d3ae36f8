import fc from "fast-check";
import { expect, test } from "vitest";
import { returnAddress, signInHref } from "./return-address";

test.each([
  "https://example.com/",
  "//example.com",
  "/\\example.com",
  "/\t/example.com",
  "/.//example.com",
  "/a/..//example.com",
  "/%2e//example.com",
  "javascript:alert(1)",
  "traces",
  "",
  undefined,
])("%j leads to the start page", (given) => expect(returnAddress(given)).toBe("/"));

test("no mix of slashes, dots and controls leaves the site", () => {
  const piece = fc.constantFrom(
    "/",
    "\\",
    ".",
    "..",
    "%2e",
    "%2f",
    "\t",
    "\n",
    " ",
    "@",
    ":",
    "?",
    "#",
    "site.invalid",
  );
  const leavesFrom = (pieces: string[]) => new URL(returnAddress(`/${pieces.join("")}`), "https://ours.test/a").origin;
  fc.assert(
    fc.property(fc.array(piece), (pieces) => leavesFrom(pieces) === "https://ours.test"),
    { seed: 7, numRuns: 5000 },
  );
});

test("a filter passes through the sign-in page unchanged", () => {
  const link = "/traces?outcome=truncated,refusal&model=a%26b+c&from=2026-01-01T00:00:00.000Z&project=shop";
  expect(returnAddress(new URL(signInHref(link), "https://ours.test").searchParams.get("next"))).toBe(link);
});
