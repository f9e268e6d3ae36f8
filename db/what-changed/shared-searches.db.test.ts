import { expect, test, vi } from "vitest";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { foldCounts } from "../counts/fold";
import { MOST_WAITING, shareSearches, TOO_MANY_SEARCHES } from "./shared-searches";

const ingest = await createTestIngest();

/** Searches that end when the test lets them, each with its own number in place of a rise. */
async function heldSearches() {
  const project = await ingest.newProject();
  const begun: { end(): void; fail(error: Error): void }[] = [];
  const search = shareSearches(
    () =>
      new Promise((resolve, fail) => {
        const nth = begun.length;
        begun.push({ end: () => resolve([nth] as never), fail });
      }),
  );
  const nth = (position: number) => vi.waitUntil(() => begun[position], { timeout: 20_000, interval: 5 });
  return {
    project,
    begun,
    nth,
    end: async (position: number) => (await nth(position)).end(),
    ask: (query = "", scope = project) => search(scope, [parseFilter(`outcome=failed&${query}`)]),
    sendCall: () => project.send([call({ start: +project.now - 1000 })]),
  };
}

test("equal searches run once, until a call comes, whether or not it has been folded", async () => {
  const { project, ask, end, sendCall } = await heldSearches();
  expect(await Promise.all([ask(), ask(), ask(), end(0)])).toEqual([[0], [0], [0], undefined]);
  expect(await ask()).toEqual([0]);
  await sendCall();
  expect((await Promise.all([ask(), end(1)]))[0]).toEqual([1]);
  await foldCounts(project.db, project.now);
  expect((await Promise.all([ask(), end(2)]))[0]).toEqual([2]);
});

test("another filter or project is given a search of its own", async () => {
  const { ask, end } = await heldSearches();
  await Promise.all([ask(), end(0)]);
  expect((await Promise.all([ask("range=7d"), end(1)]))[0]).toEqual([1]);
  expect((await Promise.all([ask("", await ingest.newProject()), end(2)]))[0]).toEqual([2]);
});

test("those who ask after a new call share the next search, and not the one under way", async () => {
  const { ask, nth, end, sendCall } = await heldSearches();
  const first = ask();
  await nth(0);
  await sendCall();
  const found = await Promise.all([first, ask(), ask(), end(0), end(1)]);
  expect(found.slice(0, 3)).toEqual([[0], [1], [1]]);
});

test("a search that failed is tried again", async () => {
  const { ask, nth, end } = await heldSearches();
  const failing = ask();
  (await nth(0)).fail(new Error("away"));
  await expect(failing).rejects.toThrow("away");
  expect((await Promise.all([ask(), end(1)]))[0]).toEqual([1]);
});

test("two run at a time, and those past the queue's end are refused", async () => {
  const { ask, nth, end, begun } = await heldSearches();
  const running = [ask("user=a"), ask("user=b")];
  await nth(1);
  const others = Array.from({ length: MOST_WAITING + 1 }, (_, at) => ask(`user=${at}`).catch(({ code }) => code));
  expect(await Promise.race(others)).toBe(TOO_MANY_SEARCHES);
  expect(begun).toHaveLength(2);
  for (let at = 0; at < MOST_WAITING + 2; at++) await end(at);
  expect((await Promise.all([...running, ...others])).filter(Array.isArray)).toHaveLength(MOST_WAITING + 2);
});
