import { isObject, type Json } from "@/lib/base/values";
import { attempt, countRejection, Rejection, type RejectionCounts } from "./errors";
import { JSON_RECORDS } from "./json-records";
import { parseInSlices } from "./json-slices";
import { PROTOBUF_RECORDS } from "./protobuf-records";
import { ENVELOPE_KEYS, type RecordReader } from "./records";
import { JsonSplitter, notAList, parseJson } from "./split-json";
import { ProtobufSplitter } from "./split-protobuf";
import type { Header, Piece, Splitter } from "./splitter";
import type { Attributes, Encoding, OtlpLog, OtlpSpan, Scope, Signal, TimeLimits } from "./types";

/** A request in OTLP/JSON that is already parsed, as a file's are. */
export interface Parsed {
  request: Json;
}

/** Decodes each record only when it is asked for, so that the caller can drop its content, and pause, in between. Null is only a place to pause. */
export type Decoding<Item> = Iterable<Item | Rejection | null>;

export interface Decoded<Item> {
  records: Item[];
  rejections: RejectionCounts;
}

const ANY_TIME: TimeLimits = { oldestUs: 0, newestUs: Number.MAX_SAFE_INTEGER };

type ReadRecord<Item> = <Wire>(
  reader: RecordReader<Wire>,
  wire: Wire,
  scope: Scope,
  resource: Attributes,
) => Item | null;

export function splitterFor(signal: Signal, encoding: Encoding): Splitter {
  return encoding === "json" ? new JsonSplitter(signal) : new ProtobufSplitter(signal);
}

/** Equal headers give one object, so that what follows from it is worked out once: a Collector repeats them. */
function headerReader<Value>(read: (bytes: Buffer) => Value): (header: Header) => Value | Rejection {
  const byBytes = new Map<string, Value | Rejection>();
  let latest: { header: Header; value: Value | Rejection } | undefined;
  return (header) => {
    if (latest?.header === header) return latest.value;
    const { bytes } = header;
    if (!bytes) return new Rejection("too_large");
    const key = bytes.toString("latin1");
    latest = { header, value: byBytes.get(key) ?? attempt(() => read(bytes)) };
    byBytes.set(key, latest.value);
    return latest.value;
  };
}

function* decodeRaw<Wire, Item>(
  { records }: Piece,
  reader: RecordReader<Wire>,
  parse: (bytes: Buffer) => Wire,
  read: ReadRecord<Item>,
): Decoding<Item> {
  const resourceOf = headerReader((bytes) => reader.resource(parse(bytes)));
  const scopeOf = headerReader((bytes) => reader.scope(parse(bytes)));
  for (const record of records) {
    const [{ bytes }, resource, scope] = [record, resourceOf(record.resource), scopeOf(record.scope)];
    if (!bytes) yield new Rejection("too_large");
    else if (resource instanceof Rejection) yield resource;
    else if (scope instanceof Rejection) yield scope;
    else if (record.isDense) {
      const wire = yield* parseInSlices(bytes);
      yield wire instanceof Rejection ? wire : attempt(() => read(reader, wire as Wire, scope, resource));
    } else yield attempt(() => read(reader, parse(bytes), scope, resource));
  }
}

function envelopes(parent: unknown, key: string): Json[] {
  const children = isObject(parent) ? (parent[key] ?? []) : undefined;
  if (Array.isArray(children)) return children;
  throw notAList(key);
}

/** Checks every envelope before it gives a record, so that nothing is stored of a request that is refused. */
function* decodeParsed<Item>({ request }: Parsed, signal: Signal, read: ReadRecord<Item>): Decoding<Item> {
  const [resourcesKey, scopesKey, recordsKey] = ENVELOPE_KEYS[signal];
  const lists = envelopes(request, resourcesKey).flatMap((outer) => {
    const scopes = envelopes(outer, scopesKey);
    const resource = attempt(() => JSON_RECORDS.resource(outer.resource));
    return scopes.map((inner) => ({
      records: envelopes(inner, recordsKey),
      scope: JSON_RECORDS.scope(inner.scope),
      resource,
    }));
  });
  for (const { records, scope, resource } of lists) {
    for (const wire of records)
      yield resource instanceof Rejection ? resource : attempt(() => read(JSON_RECORDS, wire, scope, resource));
  }
}

function decode<Item>(source: Piece | Parsed, signal: Signal, read: ReadRecord<Item>): Decoding<Item> {
  if ("request" in source) return decodeParsed(source, signal, read);
  return source.encoding === "json"
    ? decodeRaw(source, JSON_RECORDS, (bytes) => (bytes.length > 0 ? parseJson(bytes) : null), read)
    : decodeRaw(source, PROTOBUF_RECORDS, (bytes) => bytes, read);
}

export function spansIn(source: Piece | Parsed, limits: TimeLimits): Decoding<OtlpSpan> {
  return decode(source, "traces", (reader, wire, scope, resource) => reader.span(wire, scope, resource, limits));
}

export function logsIn(source: Piece | Parsed): Decoding<OtlpLog> {
  return decode(source, "logs", (reader, wire, scope) => reader.log(wire, scope));
}

/** A whole request, for callers that have no other work to keep waiting. */
export type Whole = Json | readonly [encoding: Encoding, body: Buffer];

function decodeWhole<Item>(
  whole: Whole,
  signal: Signal,
  itemsIn: (source: Piece | Parsed) => Decoding<Item>,
): Decoded<Item> {
  const split = ([encoding, body]: Exclude<Whole, Json>): Piece[] => {
    const splitter = splitterFor(signal, encoding);
    return [...splitter.push(body), ...splitter.end()];
  };
  const decoded: Decoded<Item> = { records: [], rejections: {} };
  for (const source of isObject(whole) ? [{ request: whole }] : split(whole)) {
    for (const item of itemsIn(source)) {
      if (item instanceof Rejection) countRejection(decoded.rejections, item.reason);
      else if (item) decoded.records.push(item);
    }
  }
  return decoded;
}

export function decodeSpans(whole: Whole, limits: TimeLimits = ANY_TIME): Decoded<OtlpSpan> {
  return decodeWhole(whole, "traces", (source) => spansIn(source, limits));
}

export function decodeLogs(whole: Whole): Decoded<OtlpLog> {
  return decodeWhole(whole, "logs", logsIn);
}
