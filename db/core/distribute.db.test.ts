import { cp, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import fc from "fast-check";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { parseFilter } from "@/lib/model/filter";
import { createIngest } from "@/server/ingest/ingest";
import { createEmptyDatabase, ON_CITUS } from "@/testing/database";
import { randomTraces } from "@/testing/random-traces";
import { call, otlpJson } from "@/testing/spans";
import { countTraces } from "../counts/trace-counts";
import { listTraces } from "../traces/trace-list";
import { distribute } from "./distribute";
import { migrate } from "./migrate";
import { inSnapshotOfAllShards } from "./shard-snapshot";

const MIGRATIONS = path.join(import.meta.dirname, "..", "migrations");
const db = await createEmptyDatabase();
await migrate(db, MIGRATIONS);
const ingest = createIngest({ db, log: pino({ level: "silent" }) });
const scope = { db, project: await ingest.project("default"), now: new Date() };
const send = (spans) => ingest.accept(scope.project, "traces", "json", Buffer.from(otlpJson(spans)));

if (!ON_CITUS) {
  const notice = "NOT TESTED ON CITUS: TEST_DATABASE_URL names no coordinator with workers. See CONTRIBUTING.md.";
  if (process.env.REQUIRE_CITUS) throw new Error(notice);
  // Past the reporter, which may hide what a passing file logs.
  process.stderr.write(`\n${notice}\n\n`);
}

test.runIf(ON_CITUS)(
  "distributing moves what is stored to the workers, where ingest and later migrations go on",
  async () => {
    const [spans] = fc.sample(randomTraces(+scope.now, 3 * DAY_MS, { minLength: 40, maxLength: 40 }), {
      seed: 3,
      numRuns: 1,
    });
    await send(spans);
    const week = parseFilter("range=7d");
    const seen = async () => [await listTraces(scope, week, { limit: 500 }), await countTraces(scope, week)];
    const before = await seen();

    expect(await distribute(db, 4)).toMatchObject({ changed: true });
    expect(await distribute(db, 4)).toMatchObject({ changed: false });
    expect(await seen()).toEqual(before);
    const shards = await db.writer`select result::int from run_command_on_shards('traces', 'select count(*) from %s')`;
    expect(shards.map(({ result }) => result > 0)).toEqual([true, true, true, true]);

    const later = await mkdtemp(path.join(tmpdir(), "lastword-migrations-"));
    onTestFinished(() => rm(later, { recursive: true }));
    await cp(MIGRATIONS, later, { recursive: true });
    await writeFile(
      path.join(later, "9999_later.sql"),
      "alter table entries add note text;\ncreate index entries_by_note on entries (note);\nalter table series add note text;",
    );
    await migrate(db, later);
    expect(await send([...spans, call({ start: +scope.now - 6 * DAY_MS })])).toMatchObject({
      stored: 1,
      duplicate: spans.length,
    });
    expect((await countTraces(scope, week)).total).toBe(41);
  },
);

test.runIf(!ON_CITUS)("a database without Citus is refused with what to do", async () => {
  await expect(distribute(db, 4)).rejects.toThrow(/no Citus extension.*CREATE EXTENSION citus/);
});

test("a snapshot lets ingest go on, and sees none of it", async () => {
  const count = async (sql) => (await sql`select count(*)::int as spans from spans`)[0].spans;
  const before = await count(db.writer);
  await inSnapshotOfAllShards(
    db,
    async (sql) => void (await sql`select 1`),
    async (sql) => {
      await send(Array.from({ length: 40 }, () => call()));
      expect([await count(sql), await count(db.writer)]).toEqual([before, before + 40]);
    },
  );
});
