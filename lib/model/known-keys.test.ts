import { expect, test } from "vitest";
import { filterParams, parseFilter } from "./filter";
import { FILTER_QUERY_KEYS, refuseUnknownKeys } from "./known-keys";

const check =
  (query: string, filters = true, own: string[] = []) =>
  () =>
    refuseUnknownKeys(new URLSearchParams(query), { filters, own });

test.each([
  ["servce=x", "service"],
  ["Service=x", "service"],
  ["outcomes=truncated", "outcome"],
  ["service.name=x", "service"],
  ["user_id=7", "user"],
  ["env=production", "environment"],
  ["error-kind=auth", "error_kind"],
  ["model[]=a", "model"],
  ["model=a&amp;range=7d", "range"],
  ["projet=shop", "project"],
])("%s is refused, and %s suggested", (query, near) => {
  expect(check(query)).toThrow(`Did you mean ${near}?`);
});

test("a key like no other gets the list of valid ones", () => {
  expect(check("tenant=acme")).toThrow(/"tenant" is not a parameter here\. Use one of: outcome, cause/);
});

test("a filter is refused where nothing filters", () => {
  expect(check("service=a", false, ["state"])).toThrow("Use one of: state, project.");
  expect(check("attr.tenant=a", false)).toThrow('"attr.tenant"');
});

test("a page's address with tracking parameters is taken", () => {
  expect(check("attr.tenant=a&sort=tokens&trace=1&span=2&utm_source=slack&fbclid=1&gclid=2&_=3")).not.toThrow();
});

test("every key that a filter writes is known", () => {
  const filter = parseFilter("outcome=ok&model=a&q=b&from=2026-01-01&to=2026-01-02");
  expect(FILTER_QUERY_KEYS).toEqual(expect.arrayContaining([...filterParams(filter).keys()]));
});
