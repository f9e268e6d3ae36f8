import { expect, test } from "vitest";
import { INCIDENT_KINDS } from "@/testing/simulation/incidents";
import { incidentDay, isTrueCause, planOf, quietDay } from "@/testing/simulation/scenarios";
import { changeIn } from "@/testing/simulation/trial";
import { SHAPES } from "@/testing/simulation/world";

// A slice of e2e/bench/changes.ts, with less traffic.
const plans = (count: number) => Array.from({ length: count }, (_, number) => planOf("slice", number, 6000));

test("the true cause comes first in at least 90% of planted incidents", async () => {
  const missed: string[] = [];
  const incidents = plans(5 * INCIDENT_KINDS.length);
  for (const plan of incidents) {
    const { calls, incident } = incidentDay(plan);
    if (!isTrueCause(incident, (await changeIn(calls, plan.nowMs))?.findings[0])) missed.push(incident.kind);
  }
  expect(missed.length, missed.join()).toBeLessThanOrEqual(0.1 * incidents.length);
});

test.each(SHAPES.slice(1))("with %s, a lowered limit is named with its old value and its release", async (shape) => {
  const missed: string[] = [];
  for (let round = 0; round < 6; round++) {
    const plan = planOf("slice", round * INCIDENT_KINDS.length, 3000, shape);
    const { calls, incident } = incidentDay(plan);
    const first = (await changeIn(calls, plan.nowMs))?.findings[0];
    if (!isTrueCause(incident, first)) missed.push(`${incident.says}: ${first?.claim}`);
  }
  expect(missed.length, missed.join()).toBeLessThanOrEqual(1);
});

test.each([15, 39])("runs that always stop on a step's model are no rise, on quiet day %i", async (number) => {
  const plan = planOf("benchmark", number, 10_000, "agent-runs");
  expect(await changeIn(quietDay(plan), plan.nowMs)).toBeNull();
});

test.each([10, 44])(
  "figures such as 1 of 1, or 5.7 to 7 in 100, are not told as a rise, in incident %i",
  async (number) => {
    const plan = planOf("extra", number, 10_000, "agent-runs");
    const { before, during } = await changeIn(incidentDay(plan).calls, plan.nowMs);
    expect(during.bad).toBeGreaterThan(6);
    expect(during.bad / during.total).toBeGreaterThan((1.5 * before.bad) / before.total);
  },
);

test("at most 2% of quiet days have a rise", async () => {
  const said: string[] = [];
  for (const plan of plans(50)) {
    const change = await changeIn(quietDay(plan), plan.nowMs);
    if (change) said.push(change.sentence);
  }
  expect(said.length, said.join()).toBeLessThanOrEqual(1);
});
