import ipaddr from "ipaddr.js";
import { countAttempt, forgetAttempts, uncountAttempt } from "@/db/access/attempts";
import type { Database } from "@/db/core/connect";
import { ApiProblem } from "../api/problem";
import { hashSecret } from "./bearer";

const WINDOW_MS = 15 * 60_000;

/** Wrong passwords in a window. One address alone can never use up an email's share and so lock its owner out. */
export const GUESS_LIMITS = { address: 100, emailAtAddress: 10, email: 50 };

export interface Guesser {
  email: string;
  address: string;
}

/** One IPv6 customer has a whole /64. */
function network(address: string): string {
  return ipaddr.IPv6.isValid(address) ? ipaddr.IPv6.parse(address).parts.slice(0, 4).join() : address;
}

function emailKey(email: string): string {
  return hashSecret(`email ${email}`);
}

/** For when a password has been set: the wrong guesses were at another one, and must not keep its owner out. */
export function liftGuessLimit(db: Database, email: string): Promise<void> {
  return forgetAttempts(db, emailKey(email));
}

/** Runs a password check, which gives null for a wrong one. It is counted beforehand, so parallel guesses gain nothing. */
export async function limitGuesses<Result>(
  db: Database,
  { email, address }: Guesser,
  check: () => Promise<Result | null>,
  now = new Date(),
): Promise<Result | null> {
  const addressKey = hashSecret(`address ${network(address)}`);
  const counters = [
    { key: addressKey, limit: GUESS_LIMITS.address },
    { key: `${emailKey(email)} ${addressKey}`, limit: GUESS_LIMITS.emailAtAddress },
    { key: emailKey(email), limit: GUESS_LIMITS.email },
  ];
  for (const { key, limit } of counters) {
    const { attempts, expiresAt } = await countAttempt(db, key, now, WINDOW_MS);
    if (attempts <= limit) continue;
    const seconds = Math.ceil((+expiresAt - +now) / 1000);
    const problem = new ApiProblem(429, `Too many wrong passwords. Try again in ${Math.ceil(seconds / 60)} min.`);
    throw problem.withHeader("retry-after", String(seconds));
  }
  const result = await check();
  if (result !== null) for (const { key } of counters) await uncountAttempt(db, key);
  return result;
}
