import { expect, test } from "vitest";
import { findProject, updateProject } from "@/db/projects/projects";
import { DAY_MS } from "@/lib/base/time";
import { createTestDatabase } from "@/testing/database";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { ingestJobs } from "../ingest/jobs";
import { createLog } from "../runtime/log";
import { readSettings } from "../runtime/settings";
import { adoptRetention } from "./retention";

async function start(db, environment = {}) {
  const runtime = { db, log: createLog("silent"), settings: readSettings(environment) };
  await adoptRetention(runtime);
  const job = ingestJobs(runtime).find(({ name }) => name === "retention");
  return { sweep: () => job.run(new Date()) };
}

test("a new database keeps 30 days", async () => {
  const db = await createTestDatabase();
  await start(db);
  expect((await findProject(db, "default")).retentionDays).toBe(30);
});

test.each(["0", "90"])("after RETENTION_DAYS=%s, only a start that asks for less deletes more", async (days) => {
  const { db, newProject } = await createTestIngest();
  const earlierCopy = await start(db);
  await start(db, { RETENTION_DAYS: days });
  await (await newProject()).send([call({ start: Date.now() - 60 * DAY_MS }), call()]);
  const stored = async () => (await db.reader`select from spans`).count;

  await earlierCopy.sweep();
  await (await start(db)).sweep();
  expect(await stored()).toBe(2);

  await start(db, { RETENTION_DAYS: "7" });
  await earlierCopy.sweep();
  expect(await stored()).toBe(1);
});

test("a project's own retention holds over the server's", async () => {
  const db = await createTestDatabase();
  await start(db, { RETENTION_DAYS: "90" });
  const { id } = await findProject(db, "default");
  expect(await updateProject(db, id, { retentionDays: 7 })).toMatchObject({ effectiveRetentionDays: 7 });
  expect(await updateProject(db, id, { retentionDays: null })).toMatchObject({ effectiveRetentionDays: 90 });
});
