import { asObject, asText, isObject, type Json } from "../../../lib/base/values";
import { type ErrorEvidence, errorEvidence } from "../../../lib/outcome/error-evidence";
import { isShortCode } from "../../../lib/outcome/fields";

const MAX_CAUSES = 4;

/** OpenAI's errors are all named "Error", and a DOMException's class says nothing. */
export function classOf(error: unknown): string | undefined {
  if (!isObject(error) || typeof error.stack !== "string") return undefined;
  const name = error.name === "Error" ? error.constructor?.name : error.name;
  return isShortCode(name) ? name : undefined;
}

function header(headers: unknown, name: string): string | undefined {
  const { get, [name]: value } = asObject(headers);
  return asText(typeof get === "function" ? get.call(headers, name) : value);
}

/** The wait that a response asks for: `retry-after-ms`, else `retry-after` in seconds or as a date. */
export function retryAfterMs(headers: unknown): number | undefined {
  const exact = Number(header(headers, "retry-after-ms"));
  if (exact >= 0) return Math.round(exact);
  const sent = header(headers, "retry-after");
  if (sent === undefined) return undefined;
  const wait = Number.isNaN(Number(sent)) ? Math.max(0, Date.parse(sent) - Date.now()) : Number(sent) * 1000;
  return wait >= 0 ? Math.round(wait) : undefined;
}

/** The provider's own account, which each client keeps somewhere else and at another depth. */
function bodyOf(error: Json): Json {
  const sent = asObject(error.error ?? error.responseBody ?? error.data ?? error.message);
  return isObject(sent.error) ? sent.error : sent;
}

function codesOf(source: Json): unknown[] {
  return [
    asObject(source.details).error_code,
    asObject(source.metadata).error_type,
    source.code,
    asObject(source.innererror).code,
    source.type,
    source.status,
  ].filter((code) => code !== "error" && (typeof code === "string" || (typeof code === "number" && code >= 400)));
}

/** Reads what a client threw, or an error that a provider sent in a reply. No text is left in the result. */
export function evidenceOf(sent: unknown): ErrorEvidence {
  if (!isObject(sent)) return errorEvidence({ message: asText(sent) });
  // The AI SDK's RetryError holds the error of each try.
  const error = isObject(sent.lastError) ? sent.lastError : sent;
  const names = [classOf(error), ...codesOf(bodyOf(error)), ...codesOf(error)];
  for (let cause = error.cause, depth = 0; isObject(cause) && depth < MAX_CAUSES; cause = cause.cause, depth++) {
    names.push(asText(cause.code), cause.name === "TimeoutError" ? cause.name : undefined);
  }
  // OpenAI's client leaves Groq's notice of a cut-off out of its message.
  const { failed_generation } = bodyOf(error);
  const notice = typeof failed_generation === "string" ? JSON.stringify({ failed_generation }) : "";
  return errorEvidence({
    names,
    status: typeof error.status === "number" ? error.status : (error.statusCode ?? error.status_code),
    message: `${asText(error.message) ?? ""}\n${asText(error.responseBody ?? error.body) ?? notice}`,
    retryAfterMs: retryAfterMs(error.headers ?? error.responseHeaders),
  });
}
