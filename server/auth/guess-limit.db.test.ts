import { expect, test } from "vitest";
import { createTestDatabase } from "@/testing/database";
import { GUESS_LIMITS, liftGuessLimit, limitGuesses } from "./guess-limit";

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

test("a new password lifts its email's locks at every address, and no other email's", async () => {
  const [own, other] = ["e@example.com", "f@example.com"].map((email) => (n) => ({
    email,
    address: `203.0.113.${n % 6}`,
  }));
  for (const guesser of [own, other]) await checked(66, guesser);
  expect(await checked(6, own)).toBe(0);
  await liftGuessLimit(db, "e@example.com");
  expect([await checked(6, own), await checked(6, other)]).toEqual([6, 0]);
});

test("a new password gives an address back its guesses at that email, and none at others", async () => {
  const address = "192.0.2.5";
  const [own, others] = [() => ({ email: "g@example.com", address }), (n) => ({ email: `x${n}@example.com`, address })];
  await checked(30, others);
  await checked(70, own);
  await liftGuessLimit(db, "g@example.com");
  expect(await checked(100, others)).toBe(GUESS_LIMITS.address - 30);
});
