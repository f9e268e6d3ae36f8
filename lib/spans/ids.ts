// Ids in names, told by their shape alone, so that the result is the same whatever else has arrived.
import { remembering } from "@/lib/base/remembering";

/** The same as what stands for a long number with content capture off, so that both give one name. */
const ID = "*";

/** It stands for a whole text, which nothing else tells from another. */
const STAND_IN = /^withheld-\S+$/;
const UUID = /(?<![a-z\d])[\da-f]{8}(?:[-_][\da-f]{4}){3}[-_][\da-f]{12}(?![a-z\d])/gi;
const TIME = /(?<![a-z\d])\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:\d\d)?)?(?![a-z\d])/gi;
const TOKEN = /[A-Za-z\d]+/g;
/** Alone, or of two digits and more in a word: `step-1` and `gpt-4.1` stay. */
const NUMBER = /(?<=^|[\s#:=([])\d+(?=$|[\s,:)\]]|\.(?!\d))|(?<![\p{L}\d]|\d\.)\d{2,}(?![\p{L}\d]|\.\d)/gu;
const ADDRESS = /@[\w.-]+\.\p{L}|%[\dA-F]{2}|^\d+(?:\.\d+){3}/iu;
const API_VERSION = /^v\d+(?:p\d+)?(?:alpha|beta)\d*$/;
/** Of a model, as in `claude-sonnet-4-20250514`. */
const SNAPSHOT = /^20\d\d[01]\d[0-3]\d$/;

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}

/** Words change between cases and digits seldom, and random text all the time. */
function isRandom(token: string): boolean {
  if (token.length < 12) return false;
  const pieces = count(token, /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g);
  const inWords =
    token
      .match(/[A-Z]?[a-z]{2,}/g)
      ?.filter((piece) => /[aeiouy]/i.test(piece))
      .join("").length ?? 0;
  return (
    (token.length / pieces <= 3.5 && inWords < token.length / 2) || (token.length >= 16 && count(token, /\d+/g) >= 3)
  );
}

function isLongId(token: string): boolean {
  if (/^\d+$/.test(token)) return token.length >= 5 && !SNAPSHOT.test(token);
  return /^[\da-f]{8,}$/i.test(token) || isRandom(token);
}

/** A path's own words seldom hold digits, so less will do here. */
function isPathId(token: string): boolean {
  if (API_VERSION.test(token)) return false;
  const numbers = count(token, /\d+/g);
  if (numbers === 0) return false;
  return /^[\da-f]{6,}$|\d{4}/i.test(token) || (token.length >= 8 && numbers >= 2) || token.length >= 20;
}

function dropLongIds(name: string): string {
  return name.replace(UUID, ID).replace(TOKEN, (token) => (isLongId(token) ? ID : token));
}

function dropFromWords(text: string): string {
  return dropLongIds(text).replace(TIME, ID).replace(NUMBER, ID);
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

function dropIds(name: string): string {
  // Splitting by a group leaves the paths at the odd places.
  return name
    .split(/((?<!\S)[^\s/]*\/\S*)/)
    .map((part, at) =>
      at % 2
        ? part
            .replace(/\?[^/?=]*=.*/, "")
            .split("/")
            .map(dropFromSegment)
            .join("/")
        : dropFromWords(part),
    )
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
