import { expect, test } from "vitest";
import { HOUR_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { tallyEntries } from "../counts/tally";
import { callSource } from "./call-source";
import { prepareSearches } from "./prepare";

const { db, newProject } = await createTestIngest(0);

async function twoDaysOfCalls() {
  const scope = await newProject();
  const calls = Array.from({ length: 40 }, (_, hours) =>
    call({ start: +scope.now - (hours + 0.1) * HOUR_MS, finish: hours % 4 === 0 ? "length" : "stop" }),
  );
  await scope.send(calls);
  await scope.fold();
  return scope;
}

test("preparing loads the fine counts that a narrowed search reads", async () => {
  const scope = await twoDaysOfCalls();
  await prepareSearches(scope, { range: "24h" });
  // Without a new version, only a read from Postgres would see this.
  await db.writer`delete from entry_counts where project_id = ${scope.project.id}`;
  const source = await callSource(scope, parseFilter("outcome=truncated"));
  const hourAgo = (hours) => new Date((Math.floor(+scope.now / HOUR_MS) - hours) * HOUR_MS);
  const periods = await source.counts({ from: hourAgo(30), to: hourAgo(10) }, HOUR_MS / 4);
  expect(periods.flatMap(({ counts }) => [...counts])).toEqual(Array(20).fill(1));
});

test("blocks without sums give the same counts, and are not mistaken for those with them", async () => {
  const scope = await twoDaysOfCalls();
  const filter = parseFilter("range=30h&outcome=truncated");
  const [bare] = await tallyEntries(scope, filter, { by: [], bare: true });
  const [full] = await tallyEntries(scope, filter, { by: [] });
  expect([bare.count, full.count]).toEqual([8, 8]);
  expect(full.output_tokens).toBeGreaterThan(0);
});
