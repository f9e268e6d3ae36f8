import fc from "fast-check";
import { expect, test } from "vitest";
import { filterParams, filterWith, parseFilter } from "./filter";
import { tracesHref } from "./links";
import { resolveTime } from "./time-range";

test("commas separate enums but not names", () => {
  const filter = parseFilter("outcome=refusal,truncated&outcome=ok&model=a,b&model=c");
  expect(filter.outcome).toEqual(["ok", "truncated", "refusal"]);
  expect(filter.model).toEqual(["a,b", "c"]);
});

test.each([
  ["outcome=truncate", /"truncate" is not a valid outcome. Use one of: ok, truncated/],
  ["cause=constructor", /not a valid cause/],
  ["range=1w", /whole number and m, h or d/],
  ["range=0h", /not a range/],
  ["from=yesterday", /ISO 8601/],
  ["from=2026-02-30", /not a valid from/],
  ["from=01/02/2026", /not a valid from/],
  ["from=2026-02-02&to=2026-02-01", /later than from/],
  ["to=2026-02-01", /needs a from/],
  ["range=1h&from=2026-02-01", /not both/],
  ["user=a%00b", /NUL/],
])("%s is an error that names the cause", (query, message) => {
  expect(() => parseFilter(query)).toThrow(message);
});

test.each([
  ["2026-03-01T14:00:00Z", "2026-03-01T14:00:00.000Z"],
  ["2026-03-01T14:00:00+02:00", "2026-03-01T12:00:00.000Z"],
  ["2026-03-01T14:00:00.123456%2B0200", "2026-03-01T12:00:00.123Z"],
  ["2026-03-01 14:00", "2026-03-01T14:00:00.000Z"],
  ["2026-03-01", "2026-03-01T00:00:00.000Z"],
])("from=%s", (text, instant) => {
  expect(resolveTime(parseFilter(`from=${text}`).time, new Date()).from.toISOString()).toBe(instant);
});

test("links are readable and leave defaults out", () => {
  expect(tracesHref("default")).toBe("/traces");
  expect(tracesHref("demo", { outcome: ["truncated", "refusal"], time: { range: "7d" } })).toBe(
    "/traces?outcome=truncated,refusal&range=7d&project=demo",
  );
});

test("any name survives a link", () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !text.includes("\0"));
  fc.assert(
    fc.property(name, name, (service, key) => {
      const filter = filterWith({ service: [service], attributes: [[key, [service]]] });
      expect(parseFilter(filterParams(filter))).toEqual(filter);
      expect(parseFilter(new URL(tracesHref("default", filter), "http://localhost").searchParams)).toEqual(filter);
    }),
    { seed: 1 },
  );
});
