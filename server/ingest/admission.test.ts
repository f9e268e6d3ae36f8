import { afterEach, expect, test, vi } from "vitest";
import { MAX_BODY_BYTES } from "@/lib/otlp/limits";
import { Admission } from "./admission";

afterEach(() => vi.useRealTimers());

test("bytes past the budget are refused until some are released", () => {
  const admission = new Admission();
  admission.hold(2 * MAX_BODY_BYTES);
  expect(() => admission.hold(1)).toThrow(/more than it can store/);
  admission.release(1);
  expect(() => admission.hold(1)).not.toThrow();
});

test("behind stuck work, a request waits a while, newcomers are refused at once, and all recovers", async () => {
  vi.useFakeTimers();
  const admission = new Admission();
  let unstick: () => void;
  const stuck = new Promise<void>((resolve) => {
    unstick = resolve;
  });
  const working = [1, 2, 3, 4].map(() => admission.inTurn(() => stuck));
  const waiting = admission.inTurn(async () => "ran").catch((refusal) => refusal.kind);
  expect(() => admission.checkRoom()).not.toThrow();
  await vi.advanceTimersByTimeAsync(2500);
  expect(() => admission.checkRoom()).toThrow(/again shortly/);
  await vi.advanceTimersByTimeAsync(2000);
  expect(await waiting).toBe("unavailable");

  const next = admission.inTurn(async () => "ran");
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
  const queue = (length: number, ms: number) =>
    Promise.all(
      Array.from({ length }, () => admission.inTurn(() => new Promise((resolve) => setTimeout(resolve, ms)))),
    );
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
