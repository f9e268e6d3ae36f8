import { isIntegerIn } from "../base/values";
import { isListedName } from "./error-names";
import { type Phrase, phrasesIn } from "./error-phrases";
import { isShortCode, MAX_RETRY_AFTER_MS } from "./fields";

/** An error as a sender or a provider's client gives it. */
export interface RawError {
  /** Classes and codes, in any mix, the most telling first. */
  names?: readonly unknown[];
  status?: unknown;
  message?: string;
  retryAfterMs?: number;
}

/** What is kept of an error: enough to classify it again, and none of its text. */
export interface ErrorEvidence {
  class?: string;
  codes?: string[];
  /** 400 to 599. */
  status?: number;
  /** The response began with a success status, so the error came while it was being read. */
  afterSuccess?: true;
  phrases?: Phrase[];
  retryAfterMs?: number;
}

export const MAX_MESSAGE_LENGTH = 4_000;
export const MAX_CODES = 4;

/**
 * Where a body quotes the prompt or the answer, to the end of the line: Groq's, OpenRouter's and Pydantic's. Groq puts its
 * own notice of a cut-off in the same place.
 */
export const QUOTED_CONTENT =
  /(?:failed_generation\\*["']:(?! ?\\*["']max completion tokens reached)|flagged_input\\*["']:|["'], ?\\*["']input\\*["']:|input_value=).*/g;

/** The places where clients print the status. A bare number elsewhere may be the prompt's. */
export const STATUS_PATTERNS = [
  /^(?:[\w.]{1,80}: ){0,3}(?:Error code: |status_code: |got status: |HTTP )?([45]\d\d)(?:[ ,:]|$)/,
  /^(?:\w{1,80}: )?\[GoogleGenerativeAI Error\]: [^[]{0,400}\[([45]\d\d) /,
  /^(?:\w{1,80}: )?\{\s*"error":\s*\{\s*"code":\s*([45]\d\d)\b/,
  /^Service request failed\.\s+Status: ([45]\d\d)\b/,
  /^Response status code does not indicate success: ([45]\d\d)\b/,
  /^(?:\w{1,80}:? ?)?\(["'][^\n]{0,400}?, \w{1,64}Error\(["']Error code: ([45]\d\d) - /,
  /^(?:\w{1,80}\(|Error (?:getting|streaming) response: \{["']error["']: )["']Error code: ([45]\d\d)\b/,
  /^\w{1,80}Error\(["']([45]\d\d) /,
  /\(status code: ([45]\d\d)\)$/m,
  /^(?:[\w.]{1,80}: )?API error occurred: Status ([45]\d\d)\b/,
  /^(?:[\w.]{1,80}: )?(?:Client|Server) error '([45]\d\d) /,
];
/** Where a response has no body, the AI SDK's whole message is the reason phrase, and it records no status. */
export const REASON_PHRASES = new Map([
  ["Bad Request", 400],
  ["Unauthorized", 401],
  ["Payment Required", 402],
  ["Forbidden", 403],
  ["Not Found", 404],
  ["Request Timeout", 408],
  ["Payload Too Large", 413],
  ["Request Entity Too Large", 413],
  ["Unprocessable Entity", 422],
  ["Bad Gateway", 502],
  ["Service Unavailable", 503],
  ["Gateway Timeout", 504],
  ["Gateway Time-out", 504],
]);
export const WHOLE_PHRASE =
  /^(?:\w{1,80}: |Failed after \d{1,3} attempts\. Last error: )?([A-Z][A-Za-z -]{5,25})(?:\n|$)/;
/** An everyday word under an everyday key, as in `"status": "cancelled"`, is likelier data than a code. */
export const CODE_IN_BODY =
  /(?:\b(?:code|error_code|error_type|(?:type|status|reason)(?![\\"': ]{1,6}[a-z]{1,64}\b))\\?["']?: ?\\?["']?|error occurred \(|^HTTP \d{3} \(\w{0,64}: )(\w{3,64})/g;
export const LEADING_CLASS = /^(?:\w{1,40}\.){0,4}(\w{1,64}): /;
export const RETRY_WAIT =
  /(?:try again in|retry after|retry in|retryDelay\\?["']: ?\\?["']) ?(\d{1,6}(?:\.\d{1,9})?) ?(ms|s)/i;

/** `RateLimitError` and `httpx.ReadTimeout` are classes; `insufficient_quota` and `ECONNRESET` are codes. */
export const CLASS_NAME = /(?:^|\.|^AI_)[A-Z][A-Z0-9]*[a-z][A-Za-z0-9]*$/;

function statusIn(message: string): number | undefined {
  for (const pattern of STATUS_PATTERNS) {
    const match = pattern.exec(message);
    if (match) return Number(match[1]);
  }
  return REASON_PHRASES.get(WHOLE_PHRASE.exec(message)?.[1] ?? "");
}

function namesIn(message: string): string[] {
  const found = [LEADING_CLASS.exec(message), ...message.matchAll(CODE_IN_BODY)];
  return found.map((match) => match?.[1] ?? "").filter(isListedName);
}

function retryWaitIn(message: string): number | undefined {
  const match = RETRY_WAIT.exec(message);
  return match ? Number(match[1]) * (match[2]?.toLowerCase() === "ms" ? 1 : 1000) : undefined;
}

/** Reads the message for a status, codes, known phrases and a wait, and lets go of it. */
export function errorEvidence(raw: RawError): ErrorEvidence {
  const message = raw.message?.slice(0, MAX_MESSAGE_LENGTH).replace(QUOTED_CONTENT, "") ?? "";
  const evidence: ErrorEvidence = {};
  let status = typeof raw.status === "string" ? Number(raw.status) : raw.status;
  const codes = new Set<string>();
  for (const sent of [...(raw.names ?? []), ...namesIn(message)]) {
    const name = typeof sent === "number" ? String(sent) : sent;
    if (!isShortCode(name) || name === "Error" || name === "_OTHER") continue;
    if (/^[45]\d\d$/.test(name)) status ||= Number(name);
    else if (!evidence.class && CLASS_NAME.test(name)) evidence.class = name;
    else if (!name.endsWith(`.${evidence.class}`) && !`.${evidence.class}`.endsWith(`.${name}`)) codes.add(name);
  }
  if (codes.size) evidence.codes = [...codes].slice(0, MAX_CODES);

  if (isIntegerIn(status, 200, 299)) evidence.afterSuccess = true;
  else if (!isIntegerIn(status, 400, 599)) status = statusIn(message);
  if (isIntegerIn(status, 400, 599)) evidence.status = status;

  const phrases = message ? phrasesIn(message) : [];
  if (phrases.length) evidence.phrases = phrases;
  const wait = Math.round(raw.retryAfterMs ?? retryWaitIn(message) ?? -1);
  if (isIntegerIn(wait, 0, MAX_RETRY_AFTER_MS)) evidence.retryAfterMs = wait;
  return evidence;
}
