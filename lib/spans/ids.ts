// Ids in names, told by their shape alone, so that the result is the same whatever else has arrived.
import { remembering } from "@/lib/base/remembering";

/** The same as what stands for a long number with content capture off, so that both give one name. */
const ID = "*";

/** It stands for a whole text, which nothing else tells from another. */
const STAND_IN = /^withheld-\S+$/;
const UUID = /(?<![a-z\d])[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}(?![a-z\d])/gi;
const DATE = /(?<![a-z\d])\d{4}-\d\d-\d\d(?![a-z\d])/gi;
/** With a time of day, which no model's snapshot has. */
const MOMENT =
  /(?<![a-z\d])(?:\d{4}-\d\d-\d\d[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?|\d{8}T\d{4,6})(?:Z|[+-]\d\d:?\d\d)?(?![a-z\d])/gi;
const IP_ADDRESS = /(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w.])/g;
const HEX = /^(?:[\da-f]{8,}|(?=.*\d)[\da-f]{6,7})$/i;
/** What Kubernetes puts after the id in a pod's name. */
const POD_SUFFIX = /(?<=\*-)[b-df-hj-np-tv-xz24-9]{5}(?![A-Za-z\d])/g;
const TOKEN = /[A-Za-z\d]+/g;
/** Alone, or of two digits and more in a word: `step-1` and `gpt-4.1` stay. */
const NUMBER = /(?<=^|[\s#:=([])\d+(?=$|[\s,:)\]]|\.(?!\d))|(?<![\p{L}\d]|\d\.)\d{2,}(?![\p{L}\d]|\.\d)/gu;
const ADDRESS = /@[\w.-]+\.\p{L}|%[\dA-F]{2}|^\d+(?:\.\d+){3}/iu;
const API_VERSION = /^v\d+(?:p\d+)?(?:alpha|beta)\d*$/;
/** A Celery task or a gRPC method, which has a slash but is no path. */
const FUNCTION = /^(?:(?:run|apply_async)\/|\/?[a-z][\w.]*\.[A-Z]\w*\/[A-Z]\w*$)/;
/** Of a model, as in `claude-sonnet-4-20250514`. */
const SNAPSHOT = /^20\d\d[01]\d[0-3]\d$/;

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

function isWord(piece: string): boolean {
  return /[aeiouy]/i.test(piece) && !/[^aeiouy]{5}|q[^u]|j[^aeiouy]/i.test(piece);
}

/** Words change between cases and digits seldom, and random text all the time. */
function isRandom(token: string): boolean {
  if (token.length < 12) return false;
  const pieces = count(token, /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g);
  const inWords =
    token
      .match(/[A-Z]?[a-z]{2,}/g)
      ?.filter(isWord)
      .join("").length ?? 0;
  const numbers = count(token, /\d+/g);
  return (token.length / pieces <= 3.5 && inWords < token.length / 2) || numbers >= (token.length >= 16 ? 3 : 4);
}

/** A number needs a digit more on the end of a word, so that `iso27001` stays. */
function dropFromToken(token: string): string {
  const [, word = "", number = ""] = /^([A-Za-z]*)(\d+)$/.exec(token) ?? [];
  if (number && !word) return number.length >= 5 && !SNAPSHOT.test(number) ? ID : token;
  if (HEX.test(token) || isRandom(token)) return ID;
  return number.length >= 6 && !SNAPSHOT.test(number) ? word + ID : token;
}

/** Such as a nanoid, which holds the signs that part words. Names with many of those seldom change case within a word. */
function dropSignedId(word: string): string {
  const id = word.replace(/^(?:[a-z]{3,}[-_])*/, "");
  const isId = id.length >= 20 && /[a-z][A-Z]/.test(id) && isRandom(id.replace(/[-_]/g, ""));
  return isId ? word.slice(0, -id.length) + ID : word;
}

/** A path's own words seldom hold digits, so less will do here. */
function isPathId(token: string): boolean {
  if (API_VERSION.test(token)) return false;
  const numbers = count(token, /\d+/g);
  if (numbers === 0) return false;
  return /^[\da-f]{6,}$|\d{4}/i.test(token) || (token.length >= 8 && numbers >= 2) || token.length >= 20;
}

function dropLongIds(name: string): string {
  return [UUID, MOMENT, IP_ADDRESS]
    .reduce((text, pattern) => text.replace(pattern, ID), name)
    .replace(/[\w-]{20,}/g, dropSignedId)
    .replace(TOKEN, dropFromToken)
    .replace(POD_SUFFIX, ID);
}

function dropFromWords(text: string): string {
  return dropLongIds(text).replace(DATE, ID).replace(NUMBER, ID);
}

/** A segment goes whole, since an id may hold the signs that part words. */
function dropFromSegment(segment: string): string {
  if (/^[:{<[]/.test(segment)) return segment;
  const isId =
    dropFromWords(segment) !== segment ||
    ADDRESS.test(segment) ||
    segment.match(TOKEN)?.some(isPathId) ||
    (/[A-Z]/.test(segment) && isRandom(segment.replace(/[-_]/g, "")));
  return isId ? ID : segment;
}

function dropFromPath(path: string): string {
  if (FUNCTION.test(path)) return dropLongIds(path);
  return path
    .replace(/\?[^/?=]*=.*/, "")
    .split("/")
    .map(dropFromSegment)
    .join("/");
}

function dropIds(name: string): string {
  // Splitting by a group leaves the paths at the odd places.
  return name
    .split(/((?<!\S)[^\s/]*\/\S*)/)
    .map((part, at) => (at % 2 ? dropFromPath(part) : dropFromWords(part)))
    .join("");
}

function remembered(drop: (name: string) => string): (name: string) => string {
  return remembering((name) => (STAND_IN.test(name) ? name : drop(name)));
}

/** For a span's name: `GET /orders/17` and `import 2026-05-01` give `GET /orders/*` and `import *`. */
export const withoutIds: (name: string) => string = remembered(dropIds);

/** For a name that someone chose, where a short number means something: `tier-2` and `agent 12` stay. */
export const withoutLongIds: (name: string) => string = remembered(dropLongIds);

/** For a declared route, where `/step-10` is a word. Some senders declare the path itself, with its whole ids. */
export const withoutPlainIds: (route: string) => string = remembered((route) =>
  route
    .split("/")
    .map((segment) =>
      /^\d+$/.test(segment) || ADDRESS.test(segment) || dropLongIds(segment) !== segment
        ? dropFromSegment(segment)
        : segment,
    )
    .join("/"),
);
