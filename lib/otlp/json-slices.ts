import type { Json } from "@/lib/base/values";
import { Rejection, undecodable } from "./errors";
import { MAX_VALUE_DEPTH } from "./limits";
import { BYTES, parseJson } from "./split-json";

const { QUOTE, COMMA, BACKSLASH, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT } = BYTES;

const SLICE_BYTES = 64 * 1024;
/** A level of a value takes up to four brackets, and a few more lie around the outermost. */
const MAX_BRACKETS = 4 * MAX_VALUE_DEPTH + 16;

/** A list or an object whose end has not been reached. */
interface Open {
  start: number;
  /** Where its items begin that are not parsed yet, and where the latest of them does. */
  sliceStart: number;
  itemStart: number;
  /** Its earlier slices. */
  parsed?: unknown[] | Json;
  /** The latest item's value, if that was itself parsed in slices. */
  inner?: { start: number; end: number; value: unknown };
}

/** The offset of the closing quote. */
function endOfString(bytes: Buffer, start: number): number {
  let at = start + 1;
  while (at < bytes.length && bytes[at] !== QUOTE) at += bytes[at] === BACKSLASH ? 2 : 1;
  return at;
}

/** Parses the items before the comma or bracket at `end`, and adds them to the earlier ones. */
function addSlice(bytes: Buffer, open: Open, end: number): void {
  const { start, sliceStart, itemStart, inner, parsed } = open;
  const isList = bytes[start] === OPEN_LIST;
  const closer = bytes[end] === COMMA ? (isList ? "]" : "}") : bytes.toString("latin1", end, end + 1);
  // A null holds the inner value's place, so that `JSON.parse` still judges all that is around it.
  const parseFrom = (from: number): unknown[] | Json => {
    const items = inner
      ? `${bytes.toString("utf8", from, inner.start)} null ${bytes.toString("utf8", inner.end, end)}`
      : bytes.toString("utf8", from, end);
    if (!items.trim() && (parsed || bytes[end] === COMMA)) throw undecodable("json", "a comma is out of place");
    return parseJson((isList ? "[" : "{") + items + closer) as unknown[] | Json;
  };
  const slice = parseFrom(sliceStart);
  if (Array.isArray(slice)) {
    if (inner) slice[slice.length - 1] = inner.value;
    if (parsed) (parsed as unknown[]).push(...slice);
    else open.parsed = slice;
  } else {
    // Without a prototype, `__proto__` is a key like any other.
    const all: Json = Object.assign(parsed ?? Object.create(null), slice);
    open.parsed = inner ? Object.assign(all, { [Object.keys(parseFrom(itemStart))[0] as string]: inner.value }) : all;
  }
  [open.sliceStart, open.inner] = [end + 1, undefined];
}

/** `JSON.parse` for a list or an object of very many values, which pauses after each slice of them. */
export function* parseInSlices(bytes: Buffer, sliceBytes: number = SLICE_BYTES): Generator<null, unknown> {
  const stack: Open[] = [];
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = endOfString(bytes, at);
    else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
      if (stack.length === MAX_BRACKETS) return new Rejection("too_deep");
      stack.push({ start: at, sliceStart: at + 1, itemStart: at + 1, parsed: undefined, inner: undefined });
    } else if (byte === COMMA || byte === CLOSE_LIST || byte === CLOSE_OBJECT) {
      const open = (byte === COMMA ? stack[stack.length - 1] : stack.pop()) as Open;
      const endsSlices = byte !== COMMA && (open.parsed || stack.length === 0);
      if (endsSlices || at - open.sliceStart > sliceBytes) {
        addSlice(bytes, open, at);
        yield null;
      }
      open.itemStart = at + 1;
      if (byte === COMMA || !open.parsed) continue;
      const outer = stack.at(-1);
      if (!outer) return open.parsed;
      outer.inner = { start: open.start, end: at + 1, value: open.parsed };
    }
  }
  throw undecodable("json", "it ends too early");
}
