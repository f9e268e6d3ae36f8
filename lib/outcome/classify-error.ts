import type { ErrorEvidence } from "./error-evidence";
import { type ErrorMeaning, meaningOfName, plainName, statusOfName } from "./error-names";
import { firstFittingPhrase, type Phrase } from "./error-phrases";
import type { BlockSource, ErrorKind } from "./names";

interface Decision {
  meaning: ErrorMeaning;
  /** The code, class, phrase family or status that decided. */
  value?: string;
  rule: string;
}

export interface ErrorVerdict extends Decision {
  retryable: boolean;
  /** The most telling of the provider's codes. */
  code?: string;
  /** Set for `content_filter`. */
  blockSource?: BlockSource;
}

export const KIND_BY_STATUS: Record<number, ErrorKind> = {
  401: "auth",
  402: "quota",
  403: "auth",
  404: "not_found",
  408: "timeout",
  424: "server_error",
  429: "rate_limit",
  499: "cancelled",
  503: "overloaded",
  504: "timeout",
  524: "timeout",
  529: "overloaded",
};

export const RETRYABLE = new Set<ErrorMeaning>([
  "rate_limit",
  "overloaded",
  "timeout",
  "network",
  "server_error",
  "finish_missing",
  "finish_error",
]);

/** These come only once the model has begun to answer. */
const OUTPUT_BLOCKS = new Set(["contentfilterfinishreasonerror", "safety", "recitation", "spii"]);

export function isRetryableKind(kind: ErrorKind): boolean {
  return RETRYABLE.has(kind);
}

function kindOfStatus(status: number, provider: string | undefined): ErrorKind {
  if (status === 498) return provider === "cohere" ? "auth" : "overloaded";
  return KIND_BY_STATUS[status] ?? (status >= 500 ? "server_error" : "invalid_request");
}

/** Gemini words its per-minute limit as OpenAI words spent credit. */
function tellingPhrases({ phrases = [], codes }: ErrorEvidence, provider: string | undefined): Phrase[] {
  const google = provider === "gemini" || provider === "vertex" || codes?.includes("RESOURCE_EXHAUSTED");
  if (!google && !phrases.includes("per_minute")) return phrases;
  return phrases.map((phrase) => (phrase === "current_quota" ? "rate_limit" : phrase));
}

function decide(error: ErrorEvidence, names: string[], provider: string | undefined): Decision {
  const generic = names.find((name) => statusOfName(name));
  const status = error.status ?? (generic ? statusOfName(generic) : undefined);
  const worded = firstFittingPhrase(tellingPhrases(error, provider), status);
  const byWording = worded && {
    meaning: worded.meaning,
    value: worded.phrase,
    rule: "The wording of the error message belongs to this family of phrases.",
  };
  if (byWording?.meaning === "truncated" || byWording?.meaning === "finish_missing") return byWording;

  const specific = names.find((name) => meaningOfName(name) === "truncated") ?? names.find(meaningOfName);
  const meaning = specific && meaningOfName(specific);
  if (meaning) return { meaning, value: specific, rule: "This error code or class has one meaning." };
  if (byWording) return byWording;
  if (status === undefined) {
    return {
      meaning: "unknown",
      value: names[0],
      rule: "The error has no code, class, wording or status that we know.",
    };
  }
  const rule = "Nothing more exact was recorded, so the HTTP status decides.";
  return { meaning: kindOfStatus(status, provider), value: error.status ? String(status) : generic, rule };
}

function isRetryable(meaning: ErrorMeaning, error: ErrorEvidence, plainNames: string[]): boolean {
  // One request bigger than the whole allowance will never pass, nor will an expired certificate.
  if (meaning === "rate_limit" && error.phrases?.includes("oversized")) return false;
  if (plainNames.includes("cert_has_expired")) return false;
  return RETRYABLE.has(meaning) || error.status === 409 || plainNames.includes("servicequotaexceededexception");
}

function blockSourceOf(error: ErrorEvidence, plainNames: string[]): BlockSource {
  const inStream = error.afterSuccess || (!error.status && plainNames.includes("content_policy_violation"));
  const onOutput = error.phrases?.includes("output_blocked") || plainNames.some((name) => OUTPUT_BLOCKS.has(name));
  return inStream || onOutput ? "provider_output" : "provider_prompt";
}

/** Decides by a thrown ending, then a specific code, a specific class, a phrase, and last the status. */
export function classifyError(error: ErrorEvidence, provider?: string): ErrorVerdict {
  const codes = error.codes ?? [];
  const names = error.class ? [...codes, error.class] : codes;
  const plainNames = names.map(plainName);
  const decision = decide(error, names, provider);
  return {
    ...decision,
    retryable: isRetryable(decision.meaning, error, plainNames),
    code: codes.find(meaningOfName) ?? codes[0],
    blockSource: decision.meaning === "content_filter" ? blockSourceOf(error, plainNames) : undefined,
  };
}
