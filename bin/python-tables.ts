import path from "node:path";
import { KIND_BY_STATUS, RETRYABLE } from "../lib/outcome/classify-error";
import { RUN_ENDINGS } from "../lib/outcome/endings";
import * as messages from "../lib/outcome/error-evidence";
import * as names from "../lib/outcome/error-names";
import { FAMILIES } from "../lib/outcome/error-phrases";
import { MAX_RETRY_AFTER_MS } from "../lib/outcome/fields";
import { BY_WORD, type FinishMeaning, MEANINGS } from "../lib/outcome/finish-words";
import { OLLAMA_PORT, PROVIDER_BY_HOST } from "../lib/outcome/provider-hosts";
import * as repetition from "../lib/outcome/repetition";
import { MAX_OPENING_LENGTH, SIGNAL_ENTRIES } from "../lib/outcome/signals";

export const PYTHON_TABLES = path.join(import.meta.dirname, "../sdk/python/src/lastword/_tables.py");

const HEADER = `"""The vocabulary of endings. Generated from lib/outcome by \`npm run generate:python\`: do not edit."""

# ruff: noqa: E501
# fmt: off

from typing import Literal`;

/** Stands for an error with no HTTP status. */
const NO_STATUS = 0;
const STATUSES = [NO_STATUS, ...Array.from({ length: 200 }, (_, index) => 400 + index)];

/** Arrays become tuples, and patterns carry their flags. Without `a`, Python's `\w` and `\d` would match beyond ASCII. */
function literal(value: unknown): string {
  if (value === undefined) return "None";
  if (value instanceof RegExp) return literal(`(?a${value.flags.replace("g", "")})${value.source}`);
  if (Array.isArray(value)) return `(${value.map(literal).join(", ")}${value.length === 1 ? "," : ""})`;
  return JSON.stringify(value);
}

function constant(name: string, value: unknown): string {
  return `${name} = ${literal(value)}`;
}

function table(name: string, type: string, entries: Iterable<readonly [unknown, unknown]>): string {
  const rows = [...entries].map(([key, value]) => `    ${literal(key)}: ${literal(value)},\n`);
  return `\n${name}: dict[${type}] = {\n${rows.join("")}}\n`;
}

function statusRanges(fits?: (status: number | undefined) => boolean): [number, number][] {
  const ranges: [number, number][] = [];
  for (const status of STATUSES.filter((status) => fits?.(status || undefined))) {
    const last = ranges.at(-1);
    if (last?.[1] === status - 1) last[1] = status;
    else ranges.push([status, status]);
  }
  return ranges;
}

/** What the Python SDK needs of lib/outcome, as the source of a module. */
export function pythonTables(): string {
  const meanings: [string, FinishMeaning][] = Object.entries(MEANINGS);
  const nameOf = new Map(meanings.map(([name, meaning]) => [meaning, name]));
  const lines = [
    HEADER,
    table(
      "FINISH_MEANINGS",
      "str, tuple[int, tuple[str, ...]]",
      meanings.map(([name, { severity, flags }]) => [name, [severity, Object.keys(flags)]]),
    ),
    table(
      "MEANING_BY_WORD",
      "str, str",
      [...BY_WORD].map(([word, meaning]) => [word, nameOf.get(meaning)]),
    ),
    table("MEANING_BY_NAME", "str, str", names.MEANING_BY_NAME),
    table("STATUS_BY_NAME", "str, int", names.STATUS_BY_NAME),
    table(
      "KIND_BY_STATUS",
      "int, str",
      Object.entries(KIND_BY_STATUS).map(([status, kind]) => [Number(status), kind]),
    ),
    table("REASON_PHRASES", "str, int", messages.REASON_PHRASES),
    table(
      "PHRASE_FAMILIES",
      "str, tuple[str, str | None, tuple[tuple[int, int], ...]]",
      FAMILIES.map(([name, { pattern, meaning, fits }]) => [name, [pattern, meaning, statusRanges(fits)]]),
    ),
    table(
      "SIGNAL_BY_CLASS",
      "str, str",
      SIGNAL_ENTRIES.flatMap(
        ([signal, { classes }]) => classes?.split(/\s+/).map((name) => [name, signal] as const) ?? [],
      ),
    ),
    table(
      "SIGNAL_OPENINGS",
      "str, str",
      SIGNAL_ENTRIES.flatMap(([signal, { message }]) => (message ? [[signal, message] as const] : [])),
    ),
    constant("MAX_OPENING_LENGTH", MAX_OPENING_LENGTH),
    `Ending = Literal[${RUN_ENDINGS.map(literal).join(", ")}]`,
    constant("NO_STATUS", NO_STATUS),
    constant("RETRYABLE", [...RETRYABLE]),
    constant("THROWN_ENDINGS", names.THROWN_ENDINGS),
    constant("SPEND_LIMIT", names.SPEND_LIMIT),
    constant("LISTED_SPEND_LIMIT", names.LISTED_SPEND_LIMIT),
    constant("MAX_RETRY_AFTER_MS", MAX_RETRY_AFTER_MS),
    constant("MAX_MESSAGE_LENGTH", messages.MAX_MESSAGE_LENGTH),
    constant("MAX_CODES", messages.MAX_CODES),
    constant("QUOTED_CONTENT", messages.QUOTED_CONTENT),
    constant("STATUS_PATTERNS", messages.STATUS_PATTERNS),
    constant("WHOLE_PHRASE", messages.WHOLE_PHRASE),
    constant("CODE_IN_BODY", messages.CODE_IN_BODY),
    constant("LEADING_CLASS", messages.LEADING_CLASS),
    constant("CLASS_NAME", messages.CLASS_NAME),
    constant("RETRY_WAIT", messages.RETRY_WAIT),
    constant("OLLAMA_PORT", OLLAMA_PORT),
    constant("PROVIDER_BY_HOST", PROVIDER_BY_HOST),
    constant("REPETITION_WINDOW", repetition.WINDOW),
    constant("PROSE_TIMES, PROSE_LENGTH", [repetition.PROSE.times, repetition.PROSE.length]),
    constant("DATA_TIMES, DATA_LENGTH", [repetition.DATA.times, repetition.DATA.length]),
    constant("MARKUP", repetition.MARKUP),
    constant("WORD_BREAK", repetition.WORD_BREAK),
    constant("LITERALS", repetition.LITERALS),
  ];
  return `${lines.join("\n").replaceAll("\n\n\n", "\n\n")}\n`;
}
