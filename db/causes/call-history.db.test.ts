import { beforeAll, expect, test } from "vitest";
import { floorTo, MINUTE_MS } from "@/lib/base/time";
import { isCut } from "@/lib/causes/fit/measures";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest, type TestProject } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { countUsersOfCalls } from "../counts/users";
import { overviewCounts } from "../overview/overview";
import { callsAround } from "./call-history";
import { newestCalls } from "./newest-calls";

let project: TestProject;
const minutesAgo = (minutes: number) => new Date(+project.now - minutes * MINUTE_MS);

/** A call each minute for ten hours. For the last four, release v2 has a lower limit and every other call is cut. */
beforeAll(async () => {
  project = await (await createTestIngest()).newProject();
  await project.send(
    Array.from({ length: 600 }, (_, index) => {
      const ago = 600 - index;
      const lowered = ago <= 240;
      return call({
        start: +minutesAgo(ago),
        finish: lowered && ago % 2 ? "length" : "stop",
        resource: { "service.name": "docs", "service.version": lowered ? "v2" : "v1" },
        attributes: {
          "gen_ai.request.max_tokens": lowered ? 256 : 1024,
          ...(ago > 20 && { "user.id": `u${ago % 5}` }),
        },
      });
    }),
  );
  await project.fold();
});

test.each([
  ["outcome=truncated", [5, 3, 1]],
  ["release=v1&range=30d", [243, 242, 241]],
  ["user=u0", [35, 30, 25]],
  ["range=2m", [2, 1]],
  ["model=absent", []],
])("the newest calls of %s", async (query, ages) => {
  const calls = await newestCalls(project, parseFilter(query), 3);
  expect(calls.map(({ start }) => start)).toEqual(ages.map(minutesAgo));
});

test("a few calls from before the rise are read, however many came since", async () => {
  const calls = await callsAround(project, parseFilter(""), minutesAgo(101), 20);
  expect(calls.map(({ limit }) => limit)).toEqual([...Array(20).fill(1024), ...Array(40).fill(256)]);
  expect([calls[39].start, calls[59].start]).toEqual([minutesAgo(101), minutesAgo(1)]);
  expect(calls.filter(isCut)).toHaveLength(20);
});

test("a release is marked before the bar of its first call, and only in a range that holds it", async () => {
  const releasesIn = async (query: string) => (await overviewCounts(project, parseFilter(query))).releases;
  const time = floorTo(minutesAgo(240), 30 * MINUTE_MS);
  expect(await releasesIn("range=24h")).toEqual([{ service: "docs", release: "v2", time }]);
  expect(await releasesIn("range=1h")).toEqual([]);
});

test("users are counted once, and a count that stopped early says so", async () => {
  const filter = parseFilter("outcome=truncated");
  expect(await countUsersOfCalls(project, filter)).toEqual({ users: 5, anonymous: 10, atLeast: false });
  expect(await countUsersOfCalls(project, filter, ["sessions"])).toMatchObject({ users: 5, sessions: 0 });
  expect(await countUsersOfCalls(project, filter, [], 50)).toMatchObject({ atLeast: true });
});
