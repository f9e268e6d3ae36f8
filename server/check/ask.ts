import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { UserError } from "@/lib/base/user-error";
import { parseReply, type Reply } from "./reply";

/** Longer than the server lets a query run, so that its own answer about that comes first. */
const TIMEOUT_MS = 20_000;
const MAX_REPLY_BYTES = 4 * 1024 * 1024;
const PAUSE_MS = 5000;

/** What a restart or an overload looks like. A wrong certificate or protocol is not among them. */
const PASSING_FAULT = /^(ECONN|EPIPE|ETIMEDOUT|ENOTFOUND|EAI_AGAIN|EHOST|ENET|UND_ERR_)/;

/** Asking again may help. */
class Unavailable extends UserError {}

export interface Question {
  url: URL;
  token?: string;
  signal: AbortSignal;
  timeoutMs?: number;
}

async function readJson({ body }: Response): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}

async function exchange({ url, token, signal, timeoutMs = TIMEOUT_MS }: Question): Promise<[Response, unknown]> {
  const timeout = AbortSignal.timeout(timeoutMs);
  const headers = { accept: "application/json", ...(token && { authorization: `Bearer ${token}` }) };
  try {
    const response = await fetch(url, { headers, redirect: "manual", signal: AbortSignal.any([signal, timeout]) });
    return [response, await readJson(response)];
  } catch (error) {
    if (timeout.aborted) throw new Unavailable(`${url.origin} did not answer within ${timeoutMs / 1000} s.`);
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    const Fault = PASSING_FAULT.test(code ?? "") ? Unavailable : UserError;
    throw new Fault(`Could not reach ${url.origin} (${code ?? message}).`);
  }
}

function refusal({ url, token }: Question, { status, headers }: Response, body: unknown): UserError {
  const location = headers.get("location");
  if (status < 400 && location) {
    const target = location.split("?")[0]?.slice(0, 200);
    return new UserError(`${url.origin} redirects to ${target}. Give --url an address that reaches Lastword directly.`);
  }
  if (status < 400)
    return new UserError(`${url.origin} answered ${status} without a verdict. Is it a sign-in page, or not Lastword?`);
  const detail = z.object({ detail: z.string() }).safeParse(body).data?.detail.slice(0, 1000);
  const advice = token ? " Check LASTWORD_TOKEN." : " Put an API token in LASTWORD_TOKEN.";
  const Fault = status >= 500 || status === 408 || status === 429 ? Unavailable : UserError;
  return new Fault(`${url.origin} answered ${status}${detail ? `: ${detail}` : "."}${status === 401 ? advice : ""}`);
}

async function ask(question: Question): Promise<Reply> {
  const [response, body] = await exchange(question);
  const reply = parseReply(body);
  if (response.status === 200 && reply) return reply;
  throw refusal(question, response, body);
}

export interface Patience {
  waitMs: number;
  pauseMs?: number;
  /** Told why there will be another look. */
  onWaiting(reason: string): void;
}

/** Asks until the verdict is pass or fail. The last look comes when the time is up, and its outcome stands. */
export async function askUntilDecided(
  question: Question,
  { waitMs, pauseMs = PAUSE_MS, onWaiting }: Patience,
): Promise<Reply> {
  const deadline = performance.now() + waitMs;
  const timeLeft = (): number => deadline - performance.now();
  for (;;) {
    try {
      const reply = await ask(question);
      if (reply.verdict !== "wait" || timeLeft() <= 0) return reply;
      onWaiting(reply.sentence);
    } catch (error) {
      if (!(error instanceof Unavailable) || timeLeft() <= 0) throw error;
      onWaiting(error.message);
    }
    await sleep(Math.max(0, Math.min(pauseMs, timeLeft())), undefined, { signal: question.signal });
  }
}
