import { remembering } from "@/lib/base/remembering";
import { cleanText } from "@/lib/base/text";
import { MAX_LABEL_LENGTH } from "@/lib/base/values";
import type { SpanKind } from "./facts";
import { keyedHash } from "./prompt-hash";
import { hasSentenceWord, readsAsSentence } from "./sentences";
import type { ContentPolicy } from "./types";

/** Most names, keys and ids are one such word, and need no closer look. */
const PLAIN_WORD = /^[A-Za-z_][\w.:-]*$/;
const OPERATION =
  /^(?:chat|text_completion|generate_content|embeddings|execute_tool|invoke_agent|create_agent|invoke_workflow|retrieval|GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)(?= )/;
/** OpenLLMetry ends a name with what it names. */
const ENTITY_SUFFIX = /\.(task|agent|workflow|tool)$/;
const KIND_NOUNS: Record<SpanKind, string> = {
  call: "model call",
  detail: "model call",
  wrapper: "model call",
  embedding: "embedding",
  tool: "tool",
  agent: "agent",
  guardrail: "guardrail",
};

const SQL_STATEMENT = /^((?:[a-z][\w.]*(?:: ?| ))?)(select|insert|update|delete|merge|with)\s/i;
const SQL_SIGNS = /[*=(]|\s(?:FROM|INTO|SET|WHERE)\s|\swhere\s|^\S+\s+['\d]/;
const SQL_LITERAL_START = /'|--|\/\*|\$\w*\$|"[\w.]+\s/;
const SQL_TABLE = /(?:\bfrom|\binto|^update)\s+(["`[]?[\p{L}_][\p{L}\w."`[\]]*)/iu;

/** Where a name ends and its data begins: a query string, a fragment, a value, a quotation or JSON. */
const DATA_START = /(?<=\/\S{0,200})[?#;]|\?[^\s=?]{0,200}=|=|[\s([{:]{0,8}(?:["“„«「『`]|(?<![\p{L}\p{N}])['‘])/u;
/** The signs of a declared route that would read as data. */
const PATTERN_SIGNS = new RegExp(
  [
    // Django's `^docs/(?P<pk>\d+)/?$`
    /(?<=\()\?(?=P<)|(?<=(?:(?:^|[ /])\^|\(\?P<)\S{0,200})[?+]/,
    // `/:lang?/`, `/{page:int?}` and `/{id:[0-9]+}`
    /(?<=\/:\w{1,40})\?(?=\/|$)|(?<=\/\{[^\s/}]{1,60})[?+](?=\})/,
    // `/{name=users/*}`
    /(?<=\/\{[\w.]{1,40})=(?=[\w/]{0,60}\*)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
/** They are hidden behind noncharacters while a name is judged. */
const [MASKED, MASKS] = ["?+=", "\uFDD0\uFDD1\uFDD2"];
const MASK = new RegExp(`[${MASKS}]`, "g");
/** Words and path segments that are somebody's: an address, encoded text, or a long number. */
const PERSONAL_PART =
  /(?<=^|[\s/])(?:(?=[^\s/]{0,200}(?:@[\w.-]{1,200}\.\p{L}|%[\dA-Fa-f]{2}))[^\s/]+|[+#]?\d[\d-]{4,}(?=$|[\s/]))/gu;
/** A plus before a bracket or a backslash is a route's regular expression. */
const WORDS_IN_PATH = /(?<=\/)[^\s/+]+\+(?![)\\[$])[^\s/]*/g;
/** Routes such as `/ask-the-doctor` are shorter. */
const LONG_SLUG = /(?<=\/)[\p{L}\d]+(?:-[\p{L}\d]+){5,}(?=$|[\s/])/gu;
/** Of Flask's `/<int(min=1):page>`. */
const CONVERTER_ARGUMENTS = /(?<=<\w{1,40})\([^<>]{0,200}\)(?=:\w+>)/g;

/** "SELECT users", as OpenTelemetry names a query. */
function querySummary(name: string): string | undefined {
  const [, prefix = "", verb] = SQL_STATEMENT.exec(name) ?? [];
  const statement = name.slice(prefix.length);
  if (!verb || /^\S+ (?:\/(?!\*)|https?:)/.test(statement) || !SQL_SIGNS.test(statement)) return undefined;
  const table = SQL_TABLE.exec(statement.split(SQL_LITERAL_START, 1)[0] ?? "")?.[1]?.replace(/["`[\]]/g, "");
  return `${prefix}${verb.toUpperCase()}${table ? ` ${table}` : ""}`;
}

/** Empty if nothing is left, or if what is left reads as a sentence. */
function stripData(name: string): string {
  const summary = querySummary(name.trim());
  if (summary) return summary;
  const masked = name
    .replace(CONVERTER_ARGUMENTS, "")
    .replace(PATTERN_SIGNS, (sign) => MASKS.charAt(MASKED.indexOf(sign)));
  const bare = (masked.split(DATA_START, 1)[0] ?? "")
    .replace(PERSONAL_PART, "*")
    .replace(WORDS_IN_PATH, "*")
    .replace(LONG_SLUG, (slug) => (hasSentenceWord(slug.split("-")) ? "*" : slug))
    .trim();
  if (readsAsSentence(bare.replace(OPERATION, ""))) return "";
  return querySummary(bare) ?? bare.replace(MASK, (mask) => MASKED.charAt(MASKS.indexOf(mask)));
}

const withoutData = remembering((name) => (PLAIN_WORD.test(name) ? name : stripData(name)));

/** Equal texts get the same one, so tools still match and calls still group. */
export function standIn(text: string, { hashKey }: ContentPolicy): string {
  return `withheld-${keyedHash(text, hashKey)}`;
}

/** A span's name as it may be stored. One that is replaced still says what kind of span it was. */
export function keptSpanName(sent: string, kind: SpanKind | undefined, policy: ContentPolicy): string {
  const name = cleanText(sent, MAX_LABEL_LENGTH);
  if (policy.captureContent || !name) return name;
  const kept = withoutData(name);
  if (kept) return kept;
  const noun = OPERATION.exec(name)?.[0] ?? ENTITY_SUFFIX.exec(sent)?.[1] ?? (kind ? KIND_NOUNS[kind] : "span");
  return `${noun} (name withheld)`;
}

/** The name of a tool, an agent or a route as it may be stored. */
export function keptName(name: string, policy: ContentPolicy): string {
  return policy.captureContent ? name : withoutData(name) || standIn(name, policy);
}

/** An id, a model or a version is whole or replaced: a part of one would be mistaken for another. */
export function keptId(id: string, policy: ContentPolicy): string {
  if (policy.captureContent || /^[\w.:/@|=-]+$/.test(id)) return id;
  const isText = /\?[^\s=?]*=/.test(id) || querySummary(id) !== undefined || readsAsSentence(id);
  return isText ? standIn(id, policy) : id;
}

/** A key that was built from somebody's words is content, whatever its value. */
export function isPlainKey(key: string): boolean {
  return PLAIN_WORD.test(key) || (/^[\p{L}\p{M}\p{N}_.:/$[\]-]+$/u.test(key) && withoutData(key) === key);
}
