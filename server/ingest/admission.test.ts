import { afterEach, expect, test, vi } from "vitest";
import { Admission, MAX_HELD_BYTES } from "./admission";

afterEach(() => vi.useRealTimers());

const small = (admission, work) => admission.admit((ticket) => ticket.inTurn(work, true));
const taking = (ms: number) => () => new Promise((resolve) => setTimeout(resolve, ms));

test("bytes past the budget are refused until their request ends", async () => {
  const admission = new Admission();
  const oneByte = () => admission.admit(async (ticket) => ticket.hold(1));
  await admission.admit(async (ticket) => {
    ticket.hold(MAX_HELD_BYTES / 2);
    ticket.hold(MAX_HELD_BYTES);
    await expect(oneByte()).rejects.toThrow(/more than it can store/);
  });
  await expect(oneByte()).resolves.toBeUndefined();
});

test("the end of a burst is refused as soon as the pace is known, and not after its wait", async () => {
  vi.useFakeTimers();
  const admission = new Admission();
  const began = performance.now();
  const refusedAfter: number[] = [];
  const burst = Array.from({ length: 240 }, () =>
    small(admission, taking(200)).catch(() => refusedAfter.push(performance.now() - began)),
  );
  await vi.runAllTimersAsync();
  await Promise.all(burst);
  expect(refusedAfter.length).toBeGreaterThan(150);
  expect(refusedAfter.length).toBeLessThan(200);
  expect(Math.max(...refusedAfter)).toBeLessThan(1500);
});

test("large requests leave a turn to small ones, and those that began end in order", async () => {
  vi.useFakeTimers();
  const admission = new Admission();
  const ended: unknown[] = [];
  async function large(name: number) {
    await admission.admit(async (ticket) => {
      for (let piece = 1; piece <= 20; piece++) await ticket.inTurn(taking(500), piece === 20);
    });
    ended.push(name);
  }
  const all = [1, 2, 3, 4].map(large);
  await vi.advanceTimersByTimeAsync(750);
  expect(await small(admission, async () => "ran")).toBe("ran");
  await vi.runAllTimersAsync();
  await Promise.all(all);
  expect(ended).toEqual([1, 2, 3, 4]);
});

test("behind stuck work, a request waits a while, newcomers are refused at once, and all recovers", async () => {
  vi.useFakeTimers();
  const admission = new Admission();
  let unstick: () => void;
  const stuck = new Promise<void>((resolve) => {
    unstick = resolve;
  });
  const working = [1, 2, 3, 4].map(() => small(admission, () => stuck));
  const waiting = small(admission, async () => "ran").catch((refusal) => refusal.kind);
  expect(() => admission.checkRoom()).not.toThrow();
  await vi.advanceTimersByTimeAsync(2500);
  expect(() => admission.checkRoom()).toThrow(/again shortly/);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await waiting).toBe("unavailable");

  const next = small(admission, async () => "ran");
  unstick();
  await Promise.all(working);
  expect(await next).toBe("ran");
});

test.each([
  [20, false],
  [200, true],
])("behind 100 requests of %i ms each, a newcomer is refused at once: %s", async (turnMs, refused) => {
  vi.useFakeTimers();
  const admission = new Admission();
  const queue = (length: number, ms: number) => Promise.all(Array.from({ length }, () => small(admission, taking(ms))));
  const slowAndOver = queue(16, 1000);
  await vi.advanceTimersByTimeAsync(4000);
  await slowAndOver;

  const turns = queue(100, turnMs).catch(() => {});
  expect(() => admission.checkRoom()).not.toThrow();
  await vi.advanceTimersByTimeAsync(3 * turnMs);
  if (refused) expect(() => admission.checkRoom()).toThrow(/again shortly/);
  else expect(() => admission.checkRoom()).not.toThrow();
  await vi.runAllTimersAsync();
  await turns;
});
