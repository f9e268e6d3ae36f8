import { expect, test } from "vitest";
import { floorTo, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { faultsOf, whatChanged } from "./changes";

const ingest = await createTestIngest();
const project = await ingest.newProject(floorTo(Date.now() - HOUR_MS, HOUR_MS));

/** An agent whose calls grow as it goes round. Its new prompt makes half of its runs go round until they are stopped. */
function agentRun(position: number, start: number) {
  const isNew = position >= 120;
  const loops = isNew && position % 2 === 0;
  const attributes = {
    "lastword.prompt_version": isNew ? "p8" : "p7",
    ...(loops && { "lastword.ending": "step_limit" }),
  };
  const parent = span({ name: "research", start, durationMs: 9000, attributes });
  const step = (_, at) =>
    call({
      parent,
      start: start + at * 1000,
      durationMs: 900,
      finish: loops || at === 0 ? "tool_calls" : "stop",
      attributes: { "gen_ai.usage.input_tokens": 900 * (at + 1) },
    });
  return [parent, ...Array.from({ length: loops ? 6 : 2 }, step)];
}

function summary(position: number, start: number) {
  const isLowered = position >= 100;
  const attributes = { "gen_ai.request.max_tokens": isLowered ? 256 : 1024 };
  return call({ name: "summarize", start, attributes, finish: isLowered && position % 4 > 0 ? "length" : "stop" });
}

await project.send(
  Array.from({ length: 180 }).flatMap((_, position) => {
    const start = +project.now - (182 - position) * 0.5 * MINUTE_MS;
    return [...agentRun(position, start), summary(position, start)];
  }),
);

test("a rise in an ending is put down to the prompt, not to the tokens that the loop added, and is told in runs", async () => {
  const change = await whatChanged(project, parseFilter("ending=step_limit"));
  expect(change.findings[0].claim).toBe("On research, the prompt version went from p7 to p8.");
  expect(change.sentence).toMatch(/^Runs that ended as Step limit rose from 0% \(0 of 120\) to 50% \(30 of 60\)/);
  expect((await countTraces(project, change.during.filter)).total).toBe(30);
  expect(change.examples).toMatchObject({
    good: { ending: "answered" },
    bad: { ending: "step_limit", inputTokens: 900 },
  });
});

test("of all bad endings the strongest rise is told, and a fault is not told as both chip and ending", async () => {
  const [calls, runs] = [parseFilter("outcome=truncated,failed"), parseFilter("ending=bad")];
  expect((await whatChanged(project, runs)).findings[0]).toMatchObject({ dimension: "max_tokens", value: "256" });
  const faults = await faultsOf(project, [calls, runs]);
  expect(faults.map(({ label }) => label)).toEqual(["Truncated", "Runs that ended as Step limit"]);
});

test("answered runs have no rise to explain", async () => {
  for (const query of ["ending=answered", "ending=any"])
    expect(await whatChanged(project, parseFilter(query))).toBeNull();
});
