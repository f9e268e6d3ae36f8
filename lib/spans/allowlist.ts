import { remembering } from "@/lib/base/remembering";
import { cleanText, toText } from "@/lib/base/text";
import { asList, asStructure, MAX_LABEL_LENGTH } from "@/lib/base/values";
import type { Attributes, AttributeValue, OtlpSpan } from "@/lib/otlp/types";
import { isShortCode } from "@/lib/outcome/fields";
import { listedRule, ruleOfKey } from "./allowed-keys";
import { isPlainKey, keptId, keptName } from "./names";
import { unquoted } from "./quoted";
import type { KeyRule } from "./senders/sender";
import type { ContentPolicy, StoredAttributes, StoredEvent, StoredValue } from "./types";

const MAX_ATTRIBUTES = 128;
const MAX_LIST_LENGTH = 32;
const MAX_EVENTS = 32;
const MAX_CAPTURED_VALUE_LENGTH = 1_000;

function codesOf(value: AttributeValue): StoredValue | undefined {
  if (isShortCode(value)) return value;
  const list = asList(asStructure(value));
  const wellFormed = list.every((item) => isShortCode(item) || Number.isFinite(item));
  return wellFormed && (list.length || Array.isArray(value))
    ? (list.slice(0, MAX_LIST_LENGTH) as StoredValue)
    : undefined;
}

function storedValue(value: AttributeValue, rule: KeyRule | "kept", policy: ContentPolicy): StoredValue | undefined {
  const capture = policy.captureContent;
  if (value === null || rule === "message" || ((rule === "content" || rule === "input") && !capture)) return undefined;
  if (typeof value === "boolean") return value;
  if (typeof value === "number") return Number.isFinite(value) ? value : undefined;
  if (rule === "code") return codesOf(value);
  if ((rule === "name" || rule === "label") && typeof value === "string") {
    return value ? (rule === "name" ? keptName : keptId)(cleanText(value, MAX_LABEL_LENGTH), policy) : undefined;
  }
  return capture || rule === "kept" ? cleanText(toText(value), MAX_CAPTURED_VALUE_LENGTH) : undefined;
}

const aboutKey = remembering((key) => {
  const isListed = listedRule(key) !== undefined;
  const storedKey = isListed ? key : cleanText(key, MAX_LABEL_LENGTH);
  return { rule: ruleOfKey(key), storedKey, isSafe: isListed || isPlainKey(storedKey) };
});

/** Numbers, booleans, strings known to be free of content, and the project's own keys. With capture on, the rest too. */
export function keptAttributes(attributes: Attributes, policy: ContentPolicy): StoredAttributes {
  const kept: StoredAttributes = {};
  let room = MAX_ATTRIBUTES;
  for (const key of Object.keys(attributes)) {
    const isProjectKey = policy.keptAttributes.includes(key);
    if ((room <= 0 && !isProjectKey) || key === "__proto__") continue;
    const { rule, storedKey, isSafe } = aboutKey(key);
    if (!isSafe && !isProjectKey && !policy.captureContent) continue;
    const value = storedValue(unquoted(attributes, key) ?? null, isProjectKey ? "kept" : rule, policy);
    if (value === undefined) continue;
    kept[storedKey] = value;
    room--;
  }
  return kept;
}

/** Logging bridges use the log's text as the event's name, so a name is kept only if it is a code. */
export function keptEventName(name: string, policy: ContentPolicy): string {
  const isSafe = policy.captureContent || isShortCode(name) || name === "First Token Stream Event";
  return isSafe ? cleanText(name, MAX_LABEL_LENGTH) : "event";
}

export function keptEvents({ events, startUs }: OtlpSpan, policy: ContentPolicy): StoredEvent[] {
  const kept: StoredEvent[] = [];
  for (const event of events) {
    const name = keptEventName(event.name, policy);
    if (name.endsWith(".chunk") && kept.at(-1)?.name === name) continue;
    const offsetMs = Math.max(0, Math.round(event.timeUs - startUs) / 1000) || 0;
    if (kept.push({ name, offsetMs }) === MAX_EVENTS) break;
  }
  return kept;
}
