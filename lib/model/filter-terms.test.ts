import { expect, test } from "vitest";
import { listHref, parseListState } from "@/lib/traces/list-state";
import { filterParams, parseFilter } from "./filter";
import { soleCause, toggleTerm } from "./filter-terms";

test("toggling a term leaves the rest of the filter alone", () => {
  const filter = parseFilter("outcome=truncated,refusal&model=a,b&attr.tenant=acme&q=chat&range=7d");
  const without = toggleTerm(filter, { key: "outcome", value: "refusal" });
  expect(`${filterParams(without)}`).toBe("outcome=truncated&model=a%2Cb&attr.tenant=acme&q=chat&range=7d");
  expect(toggleTerm(without, { key: "outcome", value: "refusal" })).toEqual(filter);
  expect(toggleTerm(filter, { key: "attr.tenant", value: "acme" }).attributes).toEqual([]);
});

test.each([
  ["bad", "failed", ["failed"]],
  ["truncated,waiting", "bad", ["bad", "waiting"]],
  ["any", "bad", ["bad"]],
  ["bad", "unknown", ["bad", "unknown"]],
  ["bad,failed", "failed", ["bad"]],
])("with the endings %s, toggling %s leaves %j", (chosen, value, expected) => {
  expect(toggleTerm(parseFilter(`ending=${chosen}`), { key: "ending", value }).ending).toEqual(expected);
});

test.each([
  ["outcome=truncated", "output_truncated"],
  ["outcome=blocked,refusal", "provider_refusal"],
  ["outcome=failed&error_kind=rate_limit", "rate_limit"],
  ["outcome=failed", null],
  ["outcome=truncated,ok", null],
  ["", null],
])("the filter %j leads to the cause %s", (query, cause) => {
  expect(soleCause(parseFilter(query))).toBe(cause);
});

test("the list's state survives its own link, which leaves defaults out", () => {
  const link = (query: string) => listHref(parseListState("default", new URLSearchParams(query)));
  expect(link("sort=time&order=desc&range=24h")).toBe("/traces");
  expect(link("cursor=c&order=asc&sort=tokens&outcome=blocked")).toBe(
    "/traces?outcome=blocked&sort=tokens&order=asc&cursor=c",
  );
  expect(() => link("sort=cost")).toThrow("Use one of: time, duration, tokens");
});
