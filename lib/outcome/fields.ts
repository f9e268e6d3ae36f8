import { isIntegerIn, isOneOf } from "../base/values";
import { BLOCK_SOURCES, ERROR_KINDS, FINISHES, type OutcomeFields } from "./names";

const SHORT_CODE = /^[\w.:-]{1,64}$/;

export const MAX_RETRY_AFTER_MS = 86_400_000;
export const MAX_ATTEMPT = 1_000;

export function isShortCode(value: unknown): value is string {
  return typeof value === "string" && SHORT_CODE.test(value);
}

const isFlag = (value: unknown): boolean => value === true;

const FIELD_RULES: Record<keyof OutcomeFields, (value: unknown) => boolean> = {
  finish_normalized: (value) => isOneOf(FINISHES, value),
  finish_raw: isShortCode,
  truncated: isFlag,
  blocked: isFlag,
  block_source: (value) => isOneOf(BLOCK_SOURCES, value),
  refusal: isFlag,
  empty_response: isFlag,
  finish_missing: isFlag,
  incomplete: isFlag,
  finish_error: isFlag,
  error_kind: (value) => isOneOf(ERROR_KINDS, value),
  error_class: isShortCode,
  provider_code: isShortCode,
  http_status: (value) => isIntegerIn(value, 100, 599),
  retryable: isFlag,
  retry_after_ms: (value) => isIntegerIn(value, 0, MAX_RETRY_AFTER_MS),
  attempt: (value) => isIntegerIn(value, 0, MAX_ATTEMPT),
};

export const FIELD_NAMES = Object.keys(FIELD_RULES) as (keyof OutcomeFields)[];

/** A sender states a field as the span attribute of this prefix and the field's name. */
export const STATED_PREFIX = "lastword.";

const STATED_KEYS = FIELD_NAMES.map((name) => ({ name, key: STATED_PREFIX + name }));

export interface StatedFields {
  fields?: OutcomeFields;
  /** Names of the fields whose value broke its rule. */
  dropped?: string[];
}

/** Reads the `lastword.<field>` attributes. A value that breaks its rule is dropped, never repaired. */
export function readStatedFields(attributes: Readonly<Record<string, unknown>>): StatedFields {
  const stated: StatedFields = {};
  for (const { name, key } of STATED_KEYS) {
    const sent = attributes[key];
    if (sent === undefined) continue;
    const rule = FIELD_RULES[name];
    if (sent === false && rule === isFlag) continue;
    const value = name === "block_source" && sent === "guardrail" ? "zespan_guardrail" : sent;
    if (rule(value)) stated.fields = Object.assign(stated.fields ?? {}, { [name]: value });
    else stated.dropped = [...(stated.dropped ?? []), name];
  }
  return stated;
}
