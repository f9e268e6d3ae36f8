import { expect, test } from "vitest";
import { DAY_MS, floorTo, HOUR_MS } from "@/lib/base/time";
import type { Change } from "@/lib/changes/types";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { incidentDay, isTrueCause, planOf, spanOf } from "@/testing/simulation/scenarios";
import { changeIn } from "@/testing/simulation/trial";
import { whatChanged } from "./changes";

const withoutIds = (change: Change | null) => change && { ...change, examples: change.examples?.bad.startMs };

// Yesterday afternoon: the traffic depends on the time of day, and must be recent enough to be accepted.
const nowMs = +floorTo(Date.now(), DAY_MS) - 9 * HOUR_MS;

test.each([0, 3, 8, 9])("simulated incident %i gives the same answer through ingest as from memory", async (number) => {
  const { calls, incident } = incidentDay({ ...planOf("both ways", number, 2000), nowMs });
  const project = await (await createTestIngest()).newProject(new Date(nowMs));
  for (let sent = 0; sent < calls.length; sent += 2000) await project.send(calls.slice(sent, sent + 2000).map(spanOf));
  await project.fold();

  const stored = await whatChanged(project, parseFilter("outcome=truncated"));
  expect(isTrueCause(incident, stored?.findings[0])).toBe(true);
  expect(withoutIds(stored)).toEqual(withoutIds(await changeIn(calls, nowMs)));
});
