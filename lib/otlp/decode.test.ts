import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { decodeLogs, decodeSpans } from "./decode";
import { OtlpError } from "./errors";
import { MAX_ATTRIBUTES, MAX_VALUE_DEPTH, MAX_VALUES_PER_RECORD } from "./limits";
import { messageType } from "./schema";

const traceId = "0af7651916cd43dd8448eb211c80319c";
const spanId = "b7ad6b7169203331";
const limits = { oldestUs: 1_700_000_000_000_000, newestUs: 1_800_000_000_000_000 };
const good = { traceId, spanId, startTimeUnixNano: "1750000000000001999", endTimeUnixNano: "1750000002000000123" };

const request = (...spans) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const fromJson = (body) => decodeSpans(["json", Buffer.from(JSON.stringify(body))], limits);
const withValue = (value) => ({ ...good, attributes: [{ key: "k", value }] });

function toProtobuf(span) {
  const ids = { traceId: Buffer.from(span.traceId, "hex"), spanId: Buffer.from(span.spanId, "hex") };
  const type = messageType("TraceRequest");
  return Buffer.from(type.encode(type.fromObject(request({ ...span, ...ids }))).finish());
}
const fromProtobuf = (span) => decodeSpans(["protobuf", toProtobuf(span)], limits);

describe("values", () => {
  test.each([
    [{ stringValue: "" }, ""],
    [{ boolValue: false }, false],
    [{ intValue: "0" }, 0],
    [{ intValue: "-7" }, -7],
    [{ intValue: "4294967296" }, 4294967296],
    [{ intValue: "9223372036854775807" }, "9223372036854775807"],
    [{ doubleValue: 0.5 }, 0.5],
    [{ doubleValue: "NaN" }, Number.NaN],
    [{ doubleValue: "-Infinity" }, Number.NEGATIVE_INFINITY],
    [{ bytesValue: "AQID" }, "AQID"],
    [{ arrayValue: { values: [{ stringValue: "a" }, {}] } }, ["a", null]],
    [{ arrayValue: {} }, []],
    [{ kvlistValue: { values: [{ key: "__proto__", value: { intValue: 1 } }] } }, JSON.parse('{"__proto__":1}')],
    [{}, null],
  ])("%j reads alike in both encodings", (wire, value) => {
    expect(fromJson(request(withValue(wire))).records[0].attributes.k).toEqual(value);
    expect(fromProtobuf(withValue(wire)).records[0].attributes.k).toEqual(value);
  });

  test("broken UTF-8 in protobuf costs no span", () => {
    const body = Buffer.from(toProtobuf({ ...good, name: "a?b" }));
    body[body.indexOf("a?b") + 1] = 0xff;
    expect(decodeSpans(["protobuf", body], limits).records[0].name).toBe("a\uFFFDb");
  });
});

describe("times", () => {
  test("keep their microseconds in both encodings", () => {
    const times = { startUs: 1750000000000001, endUs: 1750000002000000, endNanos: 123 };
    expect(fromJson(request(good)).records[0]).toMatchObject(times);
    expect(fromProtobuf(good).records[0]).toMatchObject(times);
  });

  test.each([
    ["a missing start takes the end", { startTimeUnixNano: undefined }, 1750000002000000, 1750000002000000],
    ["a zero end gives no duration", { endTimeUnixNano: "0" }, 1750000000000001, 1750000000000001],
    ["an early end gives no duration", { endTimeUnixNano: "1740000000000000000" }, 1750000000000001, 1750000000000001],
    [
      "an absurd end gives no duration",
      { endTimeUnixNano: "18446744073709551615" },
      1750000000000001,
      1750000000000001,
    ],
    ["a JSON number is a time too", { startTimeUnixNano: 1.7500000001e18 }, 1750000000100000, 1750000002000000],
  ])("%s", (_, change, startUs, endUs) => {
    expect(fromJson(request({ ...good, ...change })).records[0]).toMatchObject({ startUs, endUs });
  });
});

let tooDeep: object = { stringValue: "x" };
for (let level = 0; level <= MAX_VALUE_DEPTH; level++) tooDeep = { arrayValue: { values: [tooDeep] } };

describe("a bad span is rejected and its neighbour kept", () => {
  test.each([
    ["invalid_id", { ...good, traceId: "0".repeat(32) }],
    ["invalid_id", { ...good, spanId: "t61rcWkgMzE=" }],
    ["invalid_id", { ...good, parentSpanId: "abc" }],
    ["no_time", { traceId, spanId, startTimeUnixNano: "soon" }],
    ["time_in_seconds", { ...good, startTimeUnixNano: "1750000000" }],
    ["time_in_seconds", { ...good, startTimeUnixNano: 1750000000.25 }],
    ["time_in_milliseconds", { ...good, startTimeUnixNano: "1750000000000" }],
    ["time_in_microseconds", { ...good, startTimeUnixNano: "1750000000000000" }],
    ["time_before_2000", { ...good, startTimeUnixNano: "86400000000000" }],
    ["too_old", { ...good, startTimeUnixNano: "1600000000000000000" }],
    ["too_far_ahead", { ...good, startTimeUnixNano: "1900000000000000000" }],
    ["too_deep", withValue(tooDeep)],
    ["too_many_attributes", { ...good, attributes: Array(MAX_ATTRIBUTES + 1).fill({}) }],
    ["malformed", { ...good, attributes: { k: "v" } }],
    ["malformed", "a span"],
  ])("%s", (reason, bad) => {
    const { records, rejections } = fromJson(request(bad, good));
    expect(records).toHaveLength(1);
    expect(rejections).toEqual({ [reason]: 1 });
  });
});

test("ids in upper case, a zero parent and a named status are understood", () => {
  const span = {
    ...good,
    traceId: traceId.toUpperCase(),
    parentSpanId: "0".repeat(16),
    status: { code: "STATUS_CODE_ERROR" },
  };
  expect(fromJson(request(span)).records[0]).toMatchObject({ traceId, parentSpanId: null, statusCode: 2 });
});

test("log records that name no span are left out without a rejection", () => {
  const named = { traceId, spanId, attributes: [{ key: "event.name", value: { stringValue: "gen_ai.choice" } }] };
  const { records, rejections } = decodeLogs({
    resourceLogs: [{ scopeLogs: [{ logRecords: [{ body: {} }, named] }] }],
  });
  expect(records.map((record) => record.eventName)).toEqual(["gen_ai.choice"]);
  expect(rejections).toEqual({});
});

test.each([
  ["invalid_id", { ...good, spanId: "0102" }],
  ["too_deep", withValue(tooDeep)],
  ["too_many_attributes", { ...good, attributes: Array(MAX_ATTRIBUTES + 1).fill({}) }],
  ["too_many_attributes", { ...good, events: Array(MAX_ATTRIBUTES + 1).fill({}) }],
  ["too_large", withValue({ arrayValue: { values: Array(MAX_VALUES_PER_RECORD + 1).fill({}) } })],
])("both encodings reject a span as %s", (reason, bad) => {
  expect(fromJson(request(bad)).rejections).toEqual({ [reason]: 1 });
  expect(fromProtobuf(bad).rejections).toEqual({ [reason]: 1 });
});

describe("what protobufjs encodes reads as its JSON does", () => {
  const text = fc.string({ unit: "grapheme", maxLength: 30 });
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.record({ stringValue: text }),
      fc.record({ boolValue: fc.boolean() }),
      fc.record({ intValue: fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n).map(String) }),
      fc.record({ intValue: fc.nat().map(String) }),
      fc.record({ doubleValue: fc.float({ min: 1, noNaN: true, noDefaultInfinity: true }) }),
      fc.record({ arrayValue: fc.record({ values: fc.array(tie("value"), { maxLength: 3 }) }) }),
      fc.record({
        kvlistValue: fc.record({ values: fc.array(fc.record({ key: text, value: tie("value") }), { maxLength: 3 }) }),
      }),
    ),
  }));
  const attributes = fc.array(fc.record({ key: text, value }), { maxLength: 4 });
  const time = fc.bigInt(17n * 10n ** 17n, 18n * 10n ** 17n).map(String);
  const header = fc.record({ resource: fc.record({ attributes }), scope: fc.record({ name: text, version: text }) });

  function inBoth(name, wrap, record) {
    const type = messageType(name);
    const asBytes = { traceId: Buffer.from(traceId, "hex"), spanId: Buffer.from(spanId, "hex") };
    return [
      ["json", Buffer.from(JSON.stringify(wrap({ ...record, traceId, spanId })))],
      ["protobuf", Buffer.from(type.encode(type.fromObject(wrap({ ...record, ...asBytes }))).finish())],
    ];
  }

  test("spans", () => {
    const span = fc.record({
      name: text,
      kind: fc.nat(5),
      traceState: text,
      startTimeUnixNano: time,
      endTimeUnixNano: time,
      attributes,
      droppedAttributesCount: fc.nat(),
      events: fc.array(fc.record({ name: text, timeUnixNano: time, attributes }), { maxLength: 2 }),
      status: fc.record({ code: fc.nat(2), message: text }),
    });
    fc.assert(
      fc.property(header, span, ({ resource, scope }, sent) => {
        const wrap = (one) => ({ resourceSpans: [{ resource, scopeSpans: [{ scope, spans: [one] }] }] });
        const [json, protobuf] = inBoth("TraceRequest", wrap, sent).map((body) => decodeSpans(body).records);
        expect(json).toHaveLength(1);
        expect(protobuf).toEqual(json);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("log records", () => {
    const fields = { eventName: text, timeUnixNano: time, observedTimeUnixNano: time, body: value, attributes };
    fc.assert(
      fc.property(header, fc.record(fields, { requiredKeys: [] }), ({ scope }, sent) => {
        const wrap = (one) => ({ resourceLogs: [{ scopeLogs: [{ scope, logRecords: [one] }] }] });
        const [json, protobuf] = inBoth("LogsRequest", wrap, sent).map((body) => decodeLogs(body).records);
        expect(json).toHaveLength(1);
        expect(protobuf).toEqual(json);
      }),
      { seed: 1, numRuns: 100 },
    );
  });
});

describe("whatever is sent, decoding gives spans or names the fault", () => {
  function decodes(encoding, body) {
    try {
      for (const span of decodeSpans([encoding, body], limits).records) {
        expect(span.traceId).toMatch(/^[0-9a-f]{32}$/);
        expect(Number.isSafeInteger(span.startUs) && span.endUs >= span.startUs).toBe(true);
      }
    } catch (error) {
      expect(error).toBeInstanceOf(OtlpError);
    }
  }

  test("damaged protobuf", () => {
    const original = toProtobuf(withValue({ arrayValue: { values: [{ intValue: 5 }] } }));
    const damage = fc.array(fc.tuple(fc.nat(original.length - 1), fc.nat(255)), { maxLength: 4 });
    fc.assert(
      fc.property(damage, fc.nat(8), (changes, cut) => {
        const body = Buffer.from(original);
        for (const [at, byte] of changes) body[at] = byte;
        decodes("protobuf", body.subarray(0, body.length - cut));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test("JSON with any value in any place", () => {
    const places = [
      (x) => x,
      (x) => ({ resourceSpans: [x] }),
      (x) => ({ resourceSpans: [{ resource: x, scopeSpans: [{ scope: x, spans: [good] }] }] }),
      (x) => ({ resourceSpans: [{ scopeSpans: [x] }] }),
      ...[...Object.keys(good), "name", "status", "events", "attributes", "kind"].map(
        (key) => (x) => request({ ...good, [key]: x }),
      ),
      ...["intValue", "doubleValue", "arrayValue", "kvlistValue", "bytesValue"].map(
        (key) => (x) => request(withValue({ [key]: x })),
      ),
    ];
    fc.assert(
      fc.property(fc.constantFrom(...places), fc.jsonValue(), (place, value) => {
        decodes("json", Buffer.from(JSON.stringify(place(value))));
      }),
      { seed: 1, numRuns: 2000 },
    );
  });
});
