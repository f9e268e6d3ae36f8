import { expect, test } from "vitest";
import { DAY_MS, floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { judge } from "@/lib/compare/judge";
import { cellsOf, type RunTally, usualValue } from "@/lib/compare/sides";
import { decodeSpans } from "@/lib/otlp/decode";
import { derive } from "@/testing/read-spans";
import { exportRequest } from "./export-request";
import { demoTraces, incidentStart } from "./traffic";

const now = new Date("2026-03-10T17:42:31Z");
const incident = incidentStart(now);
const hoursAgo = (hours: number) => new Date(+now - hours * HOUR_MS);

function summaries(from: Date, to: Date) {
  return demoTraces({ from, to }, incident)
    .filter(({ spans }) => spans.at(-1)?.name === "summarize")
    .flatMap(({ resource, spans }) => spans.map(({ attributes }) => ({ ...resource, ...attributes })))
    .filter((attributes) => attributes["gen_ai.usage.output_tokens"] !== undefined);
}

test("the incident starts at a round time about three hours earlier", () => {
  expect(incident.toISOString()).toBe("2026-03-10T14:40:00.000Z");
});

test("a window gives the same traces wherever it is cut", () => {
  const whole = demoTraces({ from: hoursAgo(2), to: now }, incident);
  const cuts = [2, 1.501, 1.5, 0.7337, 0].map(hoursAgo);
  const parts = cuts.slice(1).flatMap((to, index) => demoTraces({ from: cuts[index], to }, incident));
  expect(whole.length).toBeGreaterThan(300);
  expect(parts.toSorted((a, b) => a.endMs - b.endMs)).toEqual(whole.toSorted((a, b) => a.endMs - b.endMs));
  expect(new Set(whole.map(({ traceId }) => traceId)).size).toBe(whole.length);
  expect(Math.max(...whole.flatMap(({ spans }) => spans.map(({ endMs }) => endMs)))).toBeLessThan(+now);
});

test.each([
  { from: hoursAgo(14), to: incident, release: "v41", limit: 1024, least: 0, most: 0.03 },
  { from: hoursAgo(2.9), to: now, release: "v42", limit: 256, least: 0.6, most: 0.85 },
])("summaries of $release are cut off exactly where they reach $limit", ({ from, to, release, limit, least, most }) => {
  const calls = summaries(from, to);
  const cut = calls.filter((call) => `${call["gen_ai.response.finish_reasons"]}` === "length");
  expect(new Set(calls.map((call) => `${call["service.version"]} ${call["gen_ai.request.max_tokens"]}`))).toEqual(
    new Set([`${release} ${limit}`]),
  );
  expect(cut).toEqual(calls.filter((call) => call["gen_ai.usage.output_tokens"] === limit));
  expect(cut.length / calls.length).toBeGreaterThan(least);
  expect(cut.length / calls.length).toBeLessThan(most);
});

function returnsRuns(from: Date, to: Date) {
  return demoTraces({ from, to }, incident)
    .filter(({ resource }) => resource["service.name"] === "returns-agent")
    .map((trace) => ["json", Buffer.from(exportRequest([trace]))] as const)
    .map((request) => derive(decodeSpans(request, { oldestUs: 0, newestUs: +now * 1000 }).records));
}

test("the returns agent loops under its new prompt, and only then", () => {
  const marksOf = (runs) => runs.flat().flatMap(({ marks }) => marks);
  const before = returnsRuns(hoursAgo(10), hoursAgo(2.4));
  expect(marksOf(before)).toEqual(expect.arrayContaining(["bad_tool_call", "repetition"]));
  expect(marksOf(before)).not.toContain("tool_loop");

  const after = returnsRuns(hoursAgo(2), now);
  const loops = marksOf(after).filter((mark) => mark === "tool_loop");
  expect(loops.length / after.length).toBeGreaterThan(0.3);
  expect(loops.length / after.length).toBeLessThan(0.6);

  const deciding = (runs) => runs.flat().filter(({ decides }) => decides);
  const stopped = deciding(after).filter(({ decides }) => decides.ending === "step_limit");
  expect(stopped.map(({ cause, tools }) => [cause, tools])).toEqual(loops.map(() => ["tool_loop", ["search_policy"]]));
  expect(new Set(deciding(before).map(({ decides }) => decides.ending))).toEqual(
    new Set(["answered", "waiting", "invalid_output", "truncated"]),
  );
});

test("a demo that starts at another hour has the same traces", () => {
  const story = (start: Date) =>
    demoTraces({ from: new Date(+start - HOUR_MS), to: new Date(+start + HOUR_MS) }, start).map(
      ({ traceId, spans, endMs }) => [traceId, spans.length, Math.round((endMs - +start) / 1000)],
    );
  expect(story(new Date("2027-01-01T05:35:00Z"))).toEqual(story(incident));
});

test("v41 passes and v42 fails", () => {
  const runs = demoTraces({ from: new Date(+now - DAY_MS), to: now }, incident)
    .filter(({ resource }) => resource["service.name"] === "docs-api")
    .map((trace): RunTally => {
      const request = ["json", Buffer.from(exportRequest([trace]))] as const;
      const spans = derive(decodeSpans(request, { oldestUs: 0, newestUs: +now * 1000 }).records);
      const { name, startMs } = trace.spans.at(-1);
      return {
        value: `${trace.resource["service.version"]}`,
        service: "docs-api",
        operation: name,
        ending: spans.find(({ decides }) => decides).decides.ending,
        bucket: floorTo(startMs, MINUTE_MS),
        count: 1,
      };
    });
  const verdicts = ["v41", "v42"].map((candidate) => {
    const sides = [candidate, usualValue(runs, candidate)];
    const compared = runs.filter(({ value }) => sides.includes(value));
    return [...sides, judge(cellsOf(compared, candidate), 0.02).verdict];
  });
  expect(verdicts).toEqual([
    ["v41", "v40", "pass"],
    ["v42", "v41", "fail"],
  ]);
});
