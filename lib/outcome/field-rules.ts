import { MAX_ATTEMPT, MAX_RETRY_AFTER_MS } from "./fields";
import { BLOCK_SOURCES, ERROR_KINDS, FINISHES, type OutcomeFields } from "./names";

const oneOf = (values: readonly string[]): string => `one of ${values.join(", ")}`;
const integer = (min: number, max: number): string => `an integer from ${min} to ${max.toLocaleString("en-US")}`;
const CODE = "1 to 64 ASCII letters, digits and `_.:-`";

const RULES: Partial<Record<keyof OutcomeFields, string>> = {
  finish_normalized: oneOf(FINISHES),
  finish_raw: CODE,
  block_source: oneOf(BLOCK_SOURCES),
  error_kind: oneOf(ERROR_KINDS),
  error_class: CODE,
  provider_code: CODE,
  http_status: integer(100, 599),
  retry_after_ms: integer(0, MAX_RETRY_AFTER_MS),
  attempt: integer(0, MAX_ATTEMPT),
};

/** Completes "The value must be…". Backticks mark code. */
export function describeRule(field: keyof OutcomeFields): string {
  return RULES[field] ?? "a boolean";
}
