// Below a client, its retries are separate requests. So a call that may go on is held back until the next one is due.
import { trace } from "@opentelemetry/api";
import { asText } from "../../../../lib/base/values";
import type { RecordedCall } from "../call";
import { activeContext } from "../context";
import { keyedHash } from "../hashes";
import type { Try } from "./request";

const SLACK_MS = 2_000;
const LONGEST_WAIT_MS = 65_000;

export interface Held {
  call: RecordedCall;
  /** Ends the call as its last try ended. */
  end(): void;
  /** The call goes on in another request. */
  resume(): void;
}

interface Entry extends Held {
  attempt: number;
  headers: unknown;
  timer: NodeJS.Timeout;
}

const entries = new Map<string, Set<Entry>>();

function forget(key: string, entry: Entry): void {
  clearTimeout(entry.timer);
  const alike = entries.get(key);
  if (alike?.delete(entry) && alike.size === 0) entries.delete(key);
}

function keep(key: string, held: Held, headers: unknown, waitMs: number): void {
  const expire = (): void => {
    forget(key, entry);
    held.end();
  };
  const timer = setTimeout(expire, Math.min(waitMs, LONGEST_WAIT_MS) + SLACK_MS).unref();
  const entry = { ...held, attempt: held.call.attempt ?? 1, headers, timer };
  entries.set(key, (entries.get(key) ?? new Set<Entry>()).add(entry));
}

function take(key: string, fits: (entry: Entry) => boolean): Entry | undefined {
  for (const entry of entries.get(key) ?? []) {
    if (!fits(entry)) continue;
    forget(key, entry);
    return entry;
  }
  return undefined;
}

function keyOf({ url, text }: Try): string {
  return keyedHash(`${trace.getSpan(activeContext())?.spanContext().traceId} ${url} ${text}`);
}

/** Google's client sends every try of a call with one and the same object. A `Request` has its own copy. */
const sharesHeaders = ({ target, isRequest }: Try): boolean => target.client === "google-genai" && !isRequest;

/** Whether a retry by this client can be told from the application's next call. */
export const marksRetries = (sent: Try): boolean => sent.retries !== undefined || sharesHeaders(sent);

/** The clients' pauses double. OpenAI's and Anthropic's stop at 8 seconds, and the others add as much again by chance. */
export function holdForRetry(sent: Try, held: Held, askedMs: number | undefined): void {
  const doubled = 2 ** (held.call.attempt ?? 1);
  const pauseMs = sent.retries === undefined ? 1_000 * doubled : Math.min(250 * doubled, 8_000);
  keep(keyOf(sent), held, sent.headers, Math.max(askedMs ?? 0, pauseMs));
}

/** Gemini gives a long answer in parts, and its client asks for the next with this token. */
export function holdForNextPart(token: string, held: Held): void {
  keep(token, held, undefined, 0);
}

/** The call that this request goes on with. Otherwise it is a new call, and this is its attempt. */
export function placeOf(sent: Try): RecordedCall | number {
  const { retries, headers, body } = sent;
  const attempt = (retries ?? 0) + 1;
  if (entries.size === 0) return attempt;
  const token = asText(body.continuationToken ?? body.continuation_token);
  const part = token && take(token, () => true);
  if (part) part.call.continued();
  const fits = (entry: Entry): boolean =>
    retries === undefined ? !sharesHeaders(sent) || entry.headers === headers : entry.attempt === retries;
  const earlier = part || (retries === 0 ? undefined : take(keyOf(sent), fits));
  if (!earlier) return attempt;
  if (!earlier.call.isOpen || (!part && !marksRetries(sent))) return earlier.attempt + Number(!part);
  earlier.resume();
  earlier.call.trying();
  return earlier.call;
}

export function endHeldCalls(): void {
  for (const alike of entries.values()) for (const entry of alike) entry.end();
}
