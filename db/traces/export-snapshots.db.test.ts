import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { NEWEST_FIRST } from "@/lib/traces/list-state";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { callPages, tracePages } from "./export-pages";
import {
  deleteOldSnapshots,
  readSnapshot,
  snapshotCallPages,
  snapshotTracePages,
  takeSnapshot,
} from "./export-snapshots";

const { newProject, db } = await createTestIngest();

async function rowsOf(pages) {
  const rows = [];
  for await (const page of pages) rows.push(...page);
  return rows;
}

const callId = (row) => row.trace_id + row.span_id;

test.each(["range=1h", "range=1h&outcome=truncated", "range=1h&ending=bad"])(
  "with %s, a snapshot keeps its rows while traces arrive, grow and leave the range",
  async (query) => {
    const [scope, filter] = [await newProject(), parseFilter(query)];
    const running = span();
    const many = Array.from({ length: 2010 }, (_, n) =>
      call({ finish: "length", start: +scope.now - 59 * MINUTE_MS + n }),
    );
    await scope.send([...many, call({ parent: running }), call(), call({ start: +scope.now - 2 * HOUR_MS })]);
    const traces = await rowsOf(tracePages(scope, filter, NEWEST_FIRST));
    const calls = await rowsOf(callPages(scope, filter, true));
    const snapshot = await takeSnapshot(scope, filter, NEWEST_FIRST);
    expect(snapshot).toMatchObject({ traces: traces.length, calls: calls.length });

    const late = call({ finish: "length", start: +scope.now - 30 * MINUTE_MS });
    await scope.send([late, running, call({ parent: running, finish: "length", start: running.start + 1 })]);
    const later = { ...scope, now: new Date(+scope.now + 5 * MINUTE_MS) };
    const kept = await rowsOf(snapshotTracePages(later, filter, await readSnapshot(later, snapshot.id, "traces")));
    expect(kept.map(({ traceId }) => traceId)).toEqual(traces.map(({ traceId }) => traceId));
    const keptCalls = await rowsOf(snapshotCallPages(later, await readSnapshot(later, snapshot.id, "calls")));
    expect(keptCalls.map(callId)).toEqual(calls.map(callId));
    expect(keptCalls.at(-1)).toEqual(calls.at(-1));
  },
);

test("a snapshot belongs to its project, and goes after a day or behind twenty newer ones", async () => {
  const scope = await newProject();
  const take = (n) => takeSnapshot({ ...scope, now: new Date(+scope.now + n) }, parseFilter(""), NEWEST_FIRST);
  const ids = [];
  for (let n = 0; n < 21; n++) ids.push((await take(n)).id);
  expect(await readSnapshot(scope, ids[0], "traces")).toBeNull();
  expect(await readSnapshot(scope, ids[1], "traces")).toHaveLength(0);
  expect(await readSnapshot(await newProject(), ids[1], "traces")).toBeNull();
  await deleteOldSnapshots(db, new Date(+scope.now + DAY_MS + MINUTE_MS));
  expect(await readSnapshot(scope, ids[20], "traces")).toBeNull();
});
