import fc from "fast-check";
import { expect, test } from "vitest";
import { spansIn, splitterFor } from "./decode";
import { Rejection } from "./errors";
import { parseInSlices } from "./json-slices";

function parsed(text: string, sliceBytes: number): unknown {
  const steps = parseInSlices(Buffer.from(text), sliceBytes);
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

test("gives what JSON.parse does, wherever the slices end", () => {
  fc.assert(
    fc.property(fc.jsonValue({ stringUnit: "binary" }), fc.nat(40), fc.nat(2), (value, sliceBytes, indent) => {
      const text = JSON.stringify({ a: [value, ',"]}\\', value], 0: value, b: [] }, null, indent);
      expect(parsed(text, sliceBytes)).toEqual(JSON.parse(text));
    }),
    { numRuns: 500 },
  );
});

test.each(['{"a":[1,2,3],"1":[4,5,6],"a":[7,8,9]}', '{"__proto__":{"a":[1,2,3]},"b":1}', "[ [      ], {      } ]"])(
  "%s is read as JSON.parse reads it",
  (text) => {
    for (let sliceBytes = 0; sliceBytes < text.length; sliceBytes++)
      expect(JSON.stringify(parsed(text, sliceBytes))).toBe(JSON.stringify(JSON.parse(text)));
  },
);

test.each([
  "[1,2,]",
  "[,1,2]",
  "[1,,2]",
  "[[1,2][3,4]]",
  "[[1,2]3]",
  "[1[2,3]]",
  "[[1,2},3]",
  '{"a"[1,2]}',
  "{[1,2]:3}",
])("%s is refused, wherever the slices end", (text) => {
  for (let sliceBytes = 0; sliceBytes < text.length; sliceBytes++)
    expect(() => parsed(text, sliceBytes)).toThrow("JSON");
});

function decoded(value: string) {
  const ids = `"traceId":"${"1".repeat(32)}","spanId":"${"1".repeat(16)}","startTimeUnixNano":"${Date.now()}000000"`;
  const span = `{${ids},"events":[{"attributes":[{"key":"k","value":${value}}]}]}`;
  const splitter = splitterFor("traces", "json");
  const body = Buffer.from(`{"resourceSpans":[{"scopeSpans":[{"spans":[${span}]}]}]}`);
  const limits = { oldestUs: 0, newestUs: Number.MAX_SAFE_INTEGER };
  return [...splitter.push(body), ...splitter.end()].flatMap((piece) => [...spansIn(piece, limits)]);
}

const NUMBERS = Array.from({ length: 50_000 }, (_, number) => number);
const MANY = JSON.stringify({ arrayValue: { values: NUMBERS.map((intValue) => ({ intValue })) } });

test("a span of very many values lets its reader pause, and keeps them all", () => {
  const items = decoded(MANY);
  expect(items.filter((item) => item === null).length).toBeGreaterThan(10);
  expect(items.at(-1)).toMatchObject({ events: [{ attributes: { k: NUMBERS } }] });
});

test.each([
  [29, false],
  [30, true],
  [5000, true],
])("such a list under %d more levels is too deep: %s", (levels, isTooDeep) => {
  const last = decoded(
    '{"kvlistValue":{"values":[{"key":"k","value":'.repeat(levels) + MANY + "}]}}".repeat(levels),
  ).at(-1);
  expect(last instanceof Rejection && last.reason).toBe(isTooDeep && "too_deep");
});
