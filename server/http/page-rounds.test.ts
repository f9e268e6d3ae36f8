import { setImmediate as nextTurn } from "node:timers/promises";
import { afterEach, expect, test, vi } from "vitest";
import { PAGES_A_ROUND, pageRounds } from "./page-rounds";

const [HOUR, IDLE] = [3_600_000, Number.POSITIVE_INFINITY];
afterEach(() => vi.restoreAllMocks());

/** One more page than a round takes. */
function crowd(inTurn: ReturnType<typeof pageRounds>) {
  const begun: { end(): void; fail(error: Error): void }[] = [];
  const page = () => new Promise<void>((end, fail) => begun.push({ end, fail }));
  const pages = Array.from({ length: PAGES_A_ROUND + 1 }, () => inTurn(page).catch(({ message }) => message));
  return { begun, pages, last: () => vi.waitUntil(() => begun[PAGES_A_ROUND], { timeout: 20_000 }) };
}

test("a page behind a full round begins when that has ended, however it did", async () => {
  const { begun, pages, last } = crowd(pageRounds(() => IDLE, HOUR));
  for (const { end } of begun.slice(1)) end();
  await nextTurn();
  expect(begun).toHaveLength(PAGES_A_ROUND);
  begun[0].fail(new Error("broke"));
  expect(await pages[0]).toBe("broke");
  await last();
});

test("pages that hang do not hold up the next", async () => {
  await crowd(pageRounds(() => IDLE, 1)).last();
});

test.each(["ingest is done", "ingest has had its share"])("the next round waits until %s", async (until) => {
  let [now, idleMs] = [0, 0];
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const looks = vi.fn(() => idleMs);
  const { begun, last } = crowd(pageRounds(looks, HOUR));
  now = 1000;
  for (const { end } of begun) end();
  await vi.waitUntil(() => looks.mock.calls.length > 1, { timeout: 20_000 });
  expect(begun).toHaveLength(PAGES_A_ROUND);
  if (until === "ingest is done") idleMs = IDLE;
  else now = 2000;
  await last();
});
