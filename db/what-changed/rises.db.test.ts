import { expect, test } from "vitest";
import { floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { summaryOf } from "@/lib/changes/sentences";
import { filterParams, parseFilter } from "@/lib/model/filter";
import { BAD_OUTCOMES } from "@/lib/overview/outcomes";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { callMetrics } from "../counts/call-counts";
import { faultsOf } from "./changes";

const ingest = await createTestIngest();
const OVERVIEW = `outcome=${BAD_OUTCOMES}`;

interface Plan {
  route?: string;
  release?: string;
  finish?: string;
  error?: string;
}

/** Evenly spaced calls to Anthropic. `plan` is told how many minutes ago each began, and may leave it out. */
async function traffic(minutes: number, calls: number, plan: (ago: number, nth: number) => Plan | false) {
  const project = await ingest.newProject(floorTo(Date.now() - HOUR_MS, HOUR_MS));
  const spans = Array.from({ length: calls }).flatMap((_, nth) => {
    const ago = minutes - (nth * minutes) / calls;
    const planned = plan(ago, nth);
    if (!planned) return [];
    const { route = "summarize", release = "v1", finish, error } = planned;
    return call({
      name: route,
      model: "claude-haiku-4-5",
      start: +project.now - ago * MINUTE_MS,
      finish,
      failed: Boolean(error),
      resource: { "service.name": "docs", "service.version": release },
      attributes: { "gen_ai.provider.name": "anthropic", ...(error && { "lastword.error_kind": error }) },
    });
  });
  await project.send(spans);
  const ask = (...queries: string[]) =>
    faultsOf(
      project,
      queries.map((query) => parseFilter(query)),
    );
  return { project, ask, ago: (time: Date | null) => time && Math.round((+project.now - +time) / MINUTE_MS) };
}

const cutIf = (isCut: boolean): Plan => ({ finish: isCut ? "length" : "stop" });
const figures = ({ onset, before, during }) => [onset, before.bad, before.total, during.bad, during.total];

test("an overload is named, with one set of figures wherever it is told", async () => {
  const { ask, project } = await traffic(180, 720, (ago, nth) => {
    if (nth % 45 === 44) return { error: "timeout" };
    return ago <= 45 && nth % 3 < 2 ? { error: "overloaded" } : {};
  });
  const [rise, ...others] = await ask(OVERVIEW, "ending=bad");
  expect(others).toEqual([]);
  expect(rise.sentence).toMatch(
    /^Anthropic overloaded since .*\d\d:15 UTC\. Calls that failed this way rose from 0% \(0 of 540\) to 66.7% \(120 of 180\)\.$/,
  );
  expect((await callMetrics(project, rise.causes[0].filter)).matching).toBe(120);
  for (const query of [
    "outcome=failed",
    "cause=overloaded&service=docs&operation=summarize",
    `${filterParams(rise.during.filter)}`,
  ])
    expect((await ask(query)).map(figures), query).toEqual([figures(rise)]);
  expect((await ask("ending=failed"))[0].sentence).toMatch(/^Anthropic overloaded since .* Runs that failed this way/);
});

test("each cause of a mixed rise is named, and a stronger rise of another outcome hides none", async () => {
  const { ask } = await traffic(180, 720, (ago, nth) => {
    if (nth % 2) return { route: "title", ...cutIf(ago <= 90) };
    return { error: ago <= 45 ? ["overloaded", "rate_limit", "overloaded"][(nth / 2) % 5] : undefined };
  });
  const [cut, ...failed] = await ask(OVERVIEW, "ending=bad");
  expect(cut.label).toBe("Truncated");
  expect(failed.map(({ causes }) => causes)).toMatchObject([
    [{ phrase: "Anthropic overloaded", count: 36 }],
    [{ phrase: "Rate limited by Anthropic", count: 18 }],
  ]);
  expect((await ask(`${filterParams(failed[1].causes[0].filter)}`)).map(figures)).toEqual([figures(failed[1])]);
});

test.each([OVERVIEW, "outcome=failed", "ending=bad"])(
  "a cause that comes on top of another has its own onset under %s",
  async (query) => {
    const { ask, ago } = await traffic(240, 960, (ago, nth) => {
      if (nth % 4 === 1) return { error: ago <= 120 ? "rate_limit" : undefined };
      return { error: ago <= 45 && nth % 2 === 0 ? "overloaded" : undefined };
    });
    const rises = (await ask(query)).map(({ causes, onset, end }) => [
      causes.map(({ cause }) => cause),
      ago(onset),
      end,
    ]);
    expect(rises.sort()).toEqual([
      [["overloaded"], 45, null],
      [["rate_limit"], 120, null],
    ]);
  },
);

test("causes too rare to rise alone are named together", async () => {
  const kinds = ["overloaded", "timeout", "network"];
  const { ask } = await traffic(180, 720, (_, nth) => ({ error: nth >= 702 ? kinds[nth % 3] : undefined }));
  const rises = await ask(OVERVIEW);
  expect(rises.map(({ causes }) => causes.map(({ cause, count }) => `${cause} ${count}`))).toEqual([
    ["network 6", "overloaded 6", "timeout 6"],
  ]);
});

test("a link that names the new release still finds the rise that it came from", async () => {
  const { ask } = await traffic(180, 720, (ago, nth) =>
    ago <= 60 && nth % 2 === 0 ? { release: "v2", ...cutIf(nth % 8 > 0) } : {},
  );
  const [rise] = await ask(OVERVIEW);
  expect(rise.during.filter.release).toEqual(["v2"]);
  for (const query of [`${filterParams(rise.during.filter)}`, "cause=output_truncated&operation=summarize"])
    expect((await ask(query)).map(figures), query).toEqual([figures(rise)]);
});

test("a page narrowed to all of the calls has the overview's rise, and one narrowed to others has none", async () => {
  const { ask } = await traffic(180, 720, (ago, nth) => (nth % 2 ? { route: "chat" } : cutIf(ago <= 60)));
  const under = async (place: string) => (await ask(`${OVERVIEW}&${place}`, `ending=bad&${place}`)).map(figures);
  const rises = await under("");
  expect(rises).toHaveLength(1);
  for (const place of ["service=docs", "operation=summarize"]) expect(await under(place), place).toEqual(rises);
  for (const place of ["service=absent", "operation=chat"]) expect(await under(place), place).toEqual([]);
});

test.each<[string, (nth: number) => Plan | false, number | null]>([
  ["goes quiet", () => false, null],
  ["has one good call", (nth) => nth === 700 && {}, null],
  ["only fails", () => ({ error: "invalid_request" }), null],
  ["stops reporting endings", () => ({ finish: "unknown" }), null],
  ["is less bad, but not well", (nth) => cutIf(nth % 8 === 0), null],
  ["answers well", () => ({}), 60],
  ["is rolled back", () => ({ release: "v1" }), 60],
])("a route that %s after a rise", async (_, after, end) => {
  const { ask, ago } = await traffic(180, 720, (ago, nth) => {
    if (nth % 2) return { route: "chat" };
    if (ago > 100) return {};
    if (ago > 60) return { release: "v2", ...cutIf(true) };
    const planned = after(nth);
    return planned && { release: "v2", ...planned };
  });
  const rises = await ask("outcome=truncated");
  expect(rises.map((rise) => [ago(rise.onset), ago(rise.end)])).toEqual([[100, end]]);
});

test("a route that went quiet is said to have", async () => {
  const { ask } = await traffic(180, 720, (ago, nth) => (nth % 2 ? { route: "chat" } : ago > 60 && cutIf(ago <= 100)));
  expect((await ask("outcome=truncated"))[0].sentence).toMatch(/None since .*:00 UTC, but too few good calls to say/);
});

test.each([false, true])(
  "an onset after a gap is not dated by a stray call before it (other traffic: %s)",
  async (others) => {
    const { ask, ago } = await traffic(420, 840, (ago, nth) => {
      if (nth % 2) return others && { route: "chat" };
      return (ago >= 300 || ago <= 60) && cutIf(ago === 300 || (ago <= 60 && nth % 8 < 6));
    });
    const [rise] = await ask("outcome=truncated");
    expect(ago(rise.onset)).toBe(60);
    expect(ago(rise.gapFrom)).toBeGreaterThanOrEqual(295);
    expect(rise.sentence).toContain("so it may have begun earlier");
  },
);

test.each([
  ["7d", 6 * 24, [120, 70, 20]],
  ["24h", 24, [14, 9, 4]],
])("each of three rises in %s is listed", async (range, hours, starts) => {
  const { ask, ago } = await traffic(hours * 60, 2880, (ago, nth) =>
    cutIf(nth % 200 === 7 || (nth % 4 < 3 && starts.some((start) => ago <= start * 60 && ago > (start - 2) * 60))),
  );
  const rises = await ask(`${OVERVIEW}&range=${range}`, `ending=bad&range=${range}`);
  const inHours = rises.map(({ onset, end }) => [onset, end].map((time) => Math.round(ago(time) / 60)));
  expect(inHours.sort(([one], [other]) => other - one)).toEqual(starts.map((start) => [start, start - 2]));
  expect(summaryOf(rises).match(/^- Truncated rose .* between /gm)).toHaveLength(3);
});
