import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { summarizeTrace } from "@/lib/model/summarize";
import type { DerivedSpan } from "@/lib/spans/types";
import { openingSpan } from "./choose-span";
import { ancestorsOf, visibleRows, waterfallRows } from "./waterfall";

function span(spanId: string, parentSpanId: string | null, more: Partial<DerivedSpan> = {}): DerivedSpan {
  return {
    span: {
      spanId,
      parentSpanId,
      name: spanId,
      startUs: 0,
      endUs: 1000,
      errored: false,
      facts: {},
      attributes: {},
      events: [],
    },
    role: "other",
    usage: {},
    tools: [],
    dimensions: {},
    outcome: {},
    chips: [],
    marks: [],
    cause: null,
    reasons: [],
    mishandlings: [],
    ...more,
  };
}

const cutOff: Partial<DerivedSpan> = { role: "call", chips: ["truncated"], cause: "output_truncated" };
const ids = (rows: { spanId: string }[]) => rows.map(({ spanId }) => spanId);

describe("waterfall rows", () => {
  const rows = waterfallRows([span("root", null), span("a", "root"), span("b", "root"), span("a1", "a", cutOff)]);

  test("run depth first, and know what lies under them", () => {
    expect(rows.map((row) => [row.spanId, row.depth, row.descendants, row.problemBelow])).toEqual([
      ["root", 0, 3, true],
      ["a", 1, 1, true],
      ["a1", 2, 0, undefined],
      ["b", 1, 0, undefined],
    ]);
    expect(ids(ancestorsOf(rows, "a1"))).toEqual(["a", "root"]);
  });

  test("fold away exactly the descendants", () => {
    expect(ids(visibleRows(rows, new Set(["a"])))).toEqual(["root", "a", "b"]);
    expect(ids(visibleRows(rows, new Set(["root", "a"])))).toEqual(["root"]);
  });

  test("stand in once for a parent that never arrived", () => {
    const orphans = waterfallRows([span("x", "gone"), span("y", "gone")]);
    expect(orphans.map((row) => [row.spanId, row.role, row.depth])).toEqual([
      ["gone", "missing", 0],
      ["x", "other", 1],
      ["y", "other", 1],
    ]);
  });

  test("hold every span once, whatever the parents say", () => {
    const parents = fc.array(fc.option(fc.nat(14)), { maxLength: 12 });
    const property = fc.property(parents, (list) => {
      const spans = list.map((parent, id) => span(`${id}`, parent === null ? null : `${parent}`));
      const drawn = waterfallRows(spans).filter(({ role }) => role !== "missing");
      expect(ids(drawn).sort()).toEqual(list.map((_, id) => `${id}`).sort());
    });
    fc.assert(property, { seed: 7 });
  });

  test("take a chain 20,000 deep", () => {
    const chain = Array.from({ length: 20_000 }, (_, id) => span(`${id}`, id === 0 ? null : `${id - 1}`));
    expect(waterfallRows(chain).at(-1)?.depth).toBe(19_999);
  });
});

test.each([
  ["", "last"],
  ["outcome=ok", "last"],
  ["ending=answered&model=a", "last"],
  ["ending=answered&outcome=truncated", "cut"],
  ["outcome=truncated", "cut"],
  ["model=a", "cut"],
])("under the filter %j a run that got past a cut-off opens on the span %s", (query, expected) => {
  const spans = [
    span("root", null),
    span("cut", "root", { ...cutOff, model: "a", impact: "final" }),
    span("last", "root", { role: "call", model: "a", decides: { ending: "answered", why: "", lastWordId: "last" } }),
  ];
  expect(openingSpan({ ...summarizeTrace("t", spans), spans }, parseFilter(query))?.span.spanId).toBe(expected);
});

test.each([
  ["", "final"],
  ["impact=repaired", "repaired"],
  ["outcome=truncated&model=a", "repaired"],
  ["outcome=ok", "final"],
  ["model=absent", "final"],
  ["q=00000000000000aa", "00000000000000aa"],
])("under the filter %j a trace opens on the span %s", (query, expected) => {
  const spans = [
    span("00000000000000aa", null),
    span("fine", null, { role: "call", model: "a" }),
    span("repaired", null, { ...cutOff, model: "a", impact: "repaired" }),
    span("final", null, { ...cutOff, model: "b", impact: "final" }),
  ];
  expect(openingSpan({ ...summarizeTrace("t", spans), spans }, parseFilter(query))?.span.spanId).toBe(expected);
});
