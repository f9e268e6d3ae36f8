import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { openingSpanId } from "@/lib/traces/opening-span";
import { createTestIngest } from "@/testing/ingest";
import { call, span } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { takeSnapshot } from "./export-snapshots";
import { findElsewhere } from "./found-elsewhere";
import { listTraces } from "./trace-list";

const { newProject } = await createTestIngest();
const search = (q, others = "") => ({ ...parseFilter(others), q });

/** The names that are listed, once the count and the export are seen to agree. */
async function found(scope, q, others) {
  const filter = search(q, others);
  const { traces } = await listTraces(scope, filter, { limit: 50 });
  expect((await countTraces(scope, filter)).total, q).toBe(traces.length);
  expect((await takeSnapshot(scope, filter, { key: "time", descending: true })).traces, q).toBe(traces.length);
  return traces.map(({ name }) => name).sort();
}

test("an id finds its trace outside the range, and in no other project", async () => {
  const [scope, other] = [await newProject(), await newProject()];
  const root = span({ name: "old", start: +scope.now - 9 * DAY_MS });
  const plain = span({ parent: root });
  const answered = call({
    parent: root,
    attributes: { "gen_ai.response.id": "chatcmpl-B9MHDbslfkBeAs8l4bebGdFOJ6PeG" },
  });
  const short = span({ name: "short", traceId: "0000000000000000a3ce929d0e0e4736" });
  // The same digits as far as the index goes.
  const lookalike = span({ spanId: `ffffffffffff${plain.spanId.slice(12)}` });
  await scope.send([root, plain, answered, call({ parent: root, start: root.start + 1 }), short, lookalike]);
  const response = answered.attributes["gen_ai.response.id"];
  for (const q of [plain.spanId, root.traceId.slice(0, 8).toUpperCase(), `trace_id="${root.traceId}"`, response]) {
    expect(await found(scope, q)).toEqual(["old"]);
    expect(await found(other, q)).toEqual([]);
  }
  expect(await found(scope, "a3ce929d0e0e4736")).toEqual(["short"]);
  const [row] = (await listTraces(scope, search(response), { limit: 1 })).traces;
  expect(openingSpanId(row, search(response))).toBe(answered.spanId);
});

test("a user or a session is found in the range, beside the names that hold the same text", async () => {
  const scope = await newProject();
  const session = "3f2b8c1e-9a4d-4e6f-8b1a-7c5d2e9f0a11";
  await scope.send([
    call({ name: "one", attributes: { "user.id": "admin", "session.id": session } }),
    call({ name: "GET /admin" }),
    call({ name: "deadbeef job" }),
    call({ name: "old", start: +scope.now - 3 * DAY_MS, attributes: { "user.id": "admin", "session.id": "gone" } }),
  ]);
  expect(await found(scope, "admin")).toEqual(["GET /admin", "one"]);
  expect(await found(scope, "user.id=admin", "range=7d")).toEqual(["old", "one"]);
  expect(await found(scope, session.toUpperCase())).toEqual(["one"]);
  expect(await found(scope, "deadbeef")).toEqual(["deadbeef job"]);
  expect(await found(scope, "gone")).toEqual([]);
  expect(await findElsewhere(scope, search("gone"))).toMatchObject({
    traces: [{ name: "old" }],
    outOfRange: true,
    filter: { time: { range: "7d" } },
  });
});

test("a trace that a filter hides is found, with the filters that it fails", async () => {
  const scope = await newProject();
  const fine = call({ name: "fine" });
  await scope.send([fine]);
  expect(await findElsewhere(scope, search(fine.traceId, "outcome=truncated&model=gpt-4o"))).toMatchObject({
    traces: [{ name: "fine" }],
    failed: [{ key: "outcome", value: "truncated" }],
    outOfRange: false,
  });
  expect(await findElsewhere(scope, search("f".repeat(32)))).toBeNull();
});
