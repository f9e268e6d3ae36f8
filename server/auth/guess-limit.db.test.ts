import { expect, test } from "vitest";
import { createTestDatabase } from "@/testing/database";
import { GUESS_LIMITS, limitGuesses } from "./guess-limit";

const db = await createTestDatabase();
const now = new Date();

/** How many of the guesses reached the password check. */
async function checked(count, guesser, result = null, at = now) {
  const guesses = Array.from({ length: count }, (_, n) => limitGuesses(db, guesser(n), async () => result, at));
  const outcomes = await Promise.allSettled(guesses);
  for (const { reason } of outcomes) if (reason) expect(reason.status).toBe(429);
  return outcomes.filter(({ status }) => status === "fulfilled").length;
}

test("one address cannot lock an email out, and its own block ends", async () => {
  const email = "a@example.com";
  expect(await checked(80, () => ({ email, address: "192.0.2.1" }))).toBe(GUESS_LIMITS.emailAtAddress);
  expect(await checked(1, () => ({ email, address: "192.0.2.2" }))).toBe(1);
  expect(await checked(1, () => ({ email, address: "192.0.2.1" }), null, new Date(+now + 15 * 60_000))).toBe(1);
});

test("many addresses share an email's limit, and many emails an address's", async () => {
  expect(await checked(60, (n) => ({ email: "b@example.com", address: `198.51.100.${n}` }))).toBe(GUESS_LIMITS.email);
  expect(await checked(110, (n) => ({ email: `${n}@example.com`, address: "192.0.2.3" }))).toBe(GUESS_LIMITS.address);
});

test("an IPv6 network is one address", async () => {
  const guesser = (n) => ({ email: "c@example.com", address: `2001:db8::${n + 1}` });
  expect(await checked(20, guesser)).toBe(GUESS_LIMITS.emailAtAddress);
});

test("a right password costs nothing, and earns no further guess", async () => {
  const guesser = () => ({ email: "d@example.com", address: "192.0.2.4" });
  expect(await checked(5, guesser)).toBe(5);
  for (let turn = 0; turn < 12; turn++) expect(await checked(1, guesser, "session")).toBe(1);
  expect(await checked(20, guesser)).toBe(GUESS_LIMITS.emailAtAddress - 5);
});
