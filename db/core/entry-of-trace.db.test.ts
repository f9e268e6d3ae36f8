import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base/time";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { settleTraces } from "../ingest/settle";
import { isEntryOfTrace } from "./entry-of-trace";

const { db, newProject } = await createTestIngest();
const [RUNS, CALLS] = [100, 100];

test("a long run's entries are found without reading those of the runs beside it", async () => {
  const scope = await newProject();
  const start = +scope.now - HOUR_MS;
  const runs = Array.from({ length: RUNS }, () => span({ start }));
  const steps = Array.from({ length: CALLS }, (_, step) => start + step * 1000);
  await scope.send([...runs, ...steps.flatMap((at) => runs.map((parent) => call({ parent, start: at })))]);
  await settleTraces(db, new Date(Date.now() + HOUR_MS));
  await db.writer`analyze`;
  const lookUp = db.reader`
    select count(e.input_tokens)
    from traces t, lateral (select * from entries e where ${isEntryOfTrace(db.reader)} offset 0) e
    where t.project_id = ${scope.project.id} and t.trace_id = ${runs[0].traceId}`;
  const plan = JSON.stringify(await db.reader`explain (analyze, format json) ${lookUp}`);
  const rows = [...plan.matchAll(/"(?:Actual Rows|Rows Removed by Filter)":([\d.]+)/g)].map(([, count]) => +count);
  // Its calls, and the entry of the run itself.
  expect(Math.max(...rows)).toBe(CALLS + 1);
});
