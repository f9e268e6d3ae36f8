import fc from "fast-check";
import protobuf from "protobufjs";
import { describe, expect, test } from "vitest";
import { decodeSpans, spansIn, splitterFor } from "./decode";
import { MAX_BODY_BYTES, MAX_ENVELOPE_FIELDS, MAX_HEADER_BYTES, MAX_RECORD_BYTES, MIB } from "./limits";
import { allMessageTypes } from "./schema";
import { PIECE_BYTES, PIECE_RECORDS } from "./splitter";

const limits = { oldestUs: 0, newestUs: Number.MAX_SAFE_INTEGER };
const ids = { traceId: "ab".repeat(16), spanId: "cd".repeat(8) };
const resourceOf = (name) => ({ attributes: [{ key: "service.name", value: { stringValue: name } }] });

const field = (number, bytes) =>
  protobuf.Writer.create()
    .uint32(number * 8 + 2)
    .bytes(bytes)
    .finish();

function message(name, fields) {
  const type = allMessageTypes().find((candidate) => candidate.name === name);
  return type.encode(type.fromObject(fields)).finish();
}

/** Each group is a resource with one scope. With `headersLast`, those two follow their spans. */
const ENCODERS = {
  json(groups, headersLast = false) {
    const ordered = (header, list) => (headersLast ? { ...list, ...header } : { ...header, ...list });
    const resourceSpans = groups.map(({ service, names }) => {
      const spans = names.map((name) => ({ ...ids, name, startTimeUnixNano: "1000000" }));
      const scopeSpans = [ordered({ scope: { name: service } }, { spans, schemaUrl: "]}" })];
      return ordered({ resource: resourceOf(service) }, { scopeSpans, unknown: [1.5, { a: null }], number: -1 });
    });
    return Buffer.from(JSON.stringify({ resourceSpans }, null, headersLast ? 1 : 0));
  },
  protobuf(groups, headersLast = false) {
    const unknown = Buffer.from([0x1a, 1, 65, 0x20, 0xff, 1, 0x29, ...Buffer.alloc(8), 0x35, ...Buffer.alloc(4)]);
    const ordered = (header, list) =>
      Buffer.concat(headersLast ? [...list, unknown, header] : [header, ...list, unknown]);
    const bytes = { traceId: Buffer.from(ids.traceId, "hex"), spanId: Buffer.from(ids.spanId, "hex") };
    const resources = groups.map(({ service, names }) => {
      const spans = names.map((name) =>
        field(2, Buffer.concat([unknown.subarray(3, 6), message("Span", { ...bytes, name, startTimeUnixNano: 1e6 })])),
      );
      const scope = field(2, ordered(field(1, message("Scope", { name: service })), spans));
      return field(1, ordered(field(1, message("Resource", resourceOf(service))), [scope]));
    });
    return Buffer.concat(resources);
  },
};

function split(encoding, body, chunkSize = 64 * 1024) {
  const splitter = splitterFor("traces", encoding);
  const pieces = [];
  let mostHeld = 0;
  for (let at = 0; at < body.length; at += chunkSize) {
    pieces.push(...splitter.push(body.subarray(at, at + chunkSize)));
    mostHeld = Math.max(mostHeld, splitter.heldBytes);
  }
  pieces.push(...splitter.end());
  const spans = pieces.flatMap((piece) => [...spansIn(piece, limits)]);
  return { sizes: pieces.map(({ records }) => records.length), spans, mostHeld };
}

describe.each(["json", "protobuf"])("%s", (encoding) => {
  const encode = ENCODERS[encoding];

  test("spans keep their resource and scope, however the body is cut and its fields are ordered", () => {
    const text = fc.string({ unit: fc.constantFrom(...'"\\{}[],: aé😀'), maxLength: 200 });
    const groups = fc.array(fc.record({ service: text, names: fc.array(text, { maxLength: 3 }) }), { maxLength: 3 });
    fc.assert(
      fc.property(groups, fc.boolean(), fc.integer({ min: 1, max: 50 }), (sent, headersLast, chunkSize) => {
        const { spans } = split(encoding, encode(sent, headersLast), chunkSize);
        expect(spans.map(({ resource, scope, name }) => [resource["service.name"], scope.name, name])).toEqual(
          sent.flatMap(({ service, names }) => names.map((name) => [service, service, name])),
        );
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  test("a body that is cut short is refused, wherever the cut falls", () => {
    const body = encode([{ service: "a", names: ["b", "c"] }]);
    for (let length = 1; length < body.length; length++)
      expect(() => split(encoding, body.subarray(0, length))).toThrow(/not valid OTLP/);
  });

  test("pieces are bounded by count and by size, and so is what is held", () => {
    const many = split(encoding, encode([{ service: "a", names: Array(2 * PIECE_RECORDS + 1).fill("b") }]));
    expect(many.sizes).toEqual([PIECE_RECORDS, PIECE_RECORDS, 1]);
    const long = split(encoding, encode([{ service: "a", names: Array(50).fill("b".repeat(200_000)) }]));
    expect(long.sizes).toEqual([10, 10, 10, 10, 10]);
    expect(long.mostHeld).toBeLessThanOrEqual(PIECE_BYTES);
  });

  test("spans wait for a resource that comes pieces later", () => {
    const { spans } = split(encoding, encode([{ service: "late", names: Array(30).fill("b".repeat(200_000)) }], true));
    expect(spans.map(({ resource }) => resource["service.name"])).toEqual(Array(30).fill("late"));
  });

  test("a span or a resource that is too large costs only its own spans", () => {
    const groups = [
      { service: "a", names: ["before", "x".repeat(MAX_RECORD_BYTES), "after"] },
      { service: "x".repeat(MAX_HEADER_BYTES), names: ["lost"] },
    ];
    const { spans } = split(encoding, encode(groups));
    expect(spans.map(({ name, reason }) => name ?? reason)).toEqual(["before", "too_large", "after", "too_large"]);
  });
});

test("a body is refused once it passes the limit, though it holds no record", () => {
  const [splitter, chunk] = [splitterFor("traces", "protobuf"), Buffer.alloc(MIB)];
  splitter.push(Buffer.from(protobuf.Writer.create().uint32(0x1a).uint32(MAX_BODY_BYTES).finish()));
  for (let sent = MIB; sent < MAX_BODY_BYTES; sent += MIB) splitter.push(chunk);
  expect(splitter.heldBytes).toBe(0);
  expect(() => splitter.push(chunk)).toThrow(/512 MiB.*OTEL_BSP_MAX_EXPORT_BATCH_SIZE/);
});

test("log records wait for no resource", () => {
  const logRecords = Array(PIECE_RECORDS + 1).fill({});
  const unfinished = JSON.stringify({ resourceLogs: [{ scopeLogs: [{ scope: {}, logRecords }] }] }).slice(0, -4);
  expect(splitterFor("logs", "json").push(Buffer.from(unfinished))).toHaveLength(1);
});

test("empty envelopes cannot make work without end", () => {
  const body = Buffer.alloc(2 * MAX_ENVELOPE_FIELDS + 2, "\x0a\0");
  expect(() => split("protobuf", body)).toThrow(/fields around its records/);
});

test.each(["", " \n", "\uFEFF{}", '{"resourceSpans":null}', '{"resource\\u0053pans":[{"scopeSpans":[{}]}]}'])(
  "%j is an empty request",
  (body) => expect(decodeSpans(["json", Buffer.from(body)])).toEqual({ records: [], rejections: {} }),
);

test.each([
  "[]",
  "{}{}",
  '{"a":tru}',
  '{"a":}',
  '{"a" 1}',
  '{"a":1,}',
  '{"resourceSpans":[{}}',
  '{"resourceSpans":[{"scopeSpans":[{"spans":[{},]}]}]}',
  '{"resourceSpans":[{"scopeSpans":[{"spans":[{"a":[}]]}]}]}',
])("%s is not JSON of a request", (body) => {
  expect(() => decodeSpans(["json", Buffer.from(body)])).toThrow(/not valid OTLP\/JSON/);
});
