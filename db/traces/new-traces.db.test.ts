import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { reclassifyBatch, restartReclassifying } from "../ingest/reclassify";
import { settleTraces } from "../ingest/settle";
import { findNewTraces } from "./new-traces";
import { listTraces } from "./trace-list";

const { newProject, db } = await createTestIngest();

/** A moment that is after all that was stored, and before all that will be. */
async function mark() {
  const now = new Date();
  await setTimeout(2);
  return now;
}

/** A run of 40 minutes that ends about now. */
function slowRun(name, finish) {
  const attributes = { "gen_ai.operation.name": "invoke_agent" };
  const root = span({ name, start: Date.now() - 40 * MINUTE_MS, durationMs: 40 * MINUTE_MS, attributes });
  const step = (minutes, ended) =>
    call({ parent: root, finish: ended, start: root.start + minutes * MINUTE_MS, durationMs: 900 });
  return { early: [step(0, "tool_calls"), step(38, "tool_calls")], late: [step(39, finish), root] };
}

async function news(scope, query, since) {
  const filter = { ...parseFilter(query), newSince: since };
  const { traces } = await listTraces({ ...scope }, filter, { limit: 50 });
  expect((await findNewTraces({ ...scope }, parseFilter(query), since)).count, query).toBe(traces.length);
  expect((await countTraces({ ...scope }, filter)).total, query).toBe(traces.length);
  return traces.map(({ name }) => name).sort();
}

test("a trace is new when it arrives or ends badly, however long ago it began", async () => {
  const scope = await newProject();
  const [cut, fine, whole] = [slowRun("cut", "length"), slowRun("fine", "stop"), slowRun("whole", "stop")];
  await scope.send([...cut.early, ...fine.early, call({ name: "listed", finish: "length" })]);
  const since = await mark();
  expect(await news(scope, "", since)).toEqual([]);

  const imported = call({ name: "imported", start: Date.now() - 3 * DAY_MS });
  await scope.send([...cut.late, ...fine.late, ...whole.early, ...whole.late, imported]);
  expect(await news(scope, "", since)).toEqual(["cut", "whole"]);
  expect(await news(scope, "range=15m", since)).toEqual(["cut", "whole"]);
  expect(await news(scope, "outcome=truncated", since)).toEqual(["cut"]);
  expect(await news(scope, "ending=bad&range=15m", since)).toEqual(["cut"]);
  expect(await news(scope, "ending=answered", since)).toEqual(["fine", "whole"]);
  expect(await news(scope, "", await mark())).toEqual([]);
});

test("a run that never gets its root is new once it counts as finished, but not for being derived again", async () => {
  const scope = await newProject();
  await scope.send([call({ name: "rootless", parent: span(), finish: "length" })]);
  const since = await mark();
  await settleTraces(db, new Date(Date.now() + 10 * MINUTE_MS));
  expect(await news(scope, "", since)).toEqual(["rootless"]);

  const later = await mark();
  await db.writer`update traces set outcomes = 0, ending = null where project_id = ${scope.project.id}`;
  await restartReclassifying(db.writer, scope.project.id);
  while (!(await reclassifyBatch(db, scope.project.id))?.finished);
  expect(await news(scope, "outcome=truncated", later)).toEqual([]);
});
