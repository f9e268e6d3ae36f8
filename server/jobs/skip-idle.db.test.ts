import { expect, test } from "vitest";
import { lookAtQueues } from "@/db/jobs/queues";
import { startAlertingTest } from "@/testing/alerting";
import { createTestIngest } from "@/testing/ingest";
import { evaluateRules } from "../alerts/evaluate";
import { alertJobs } from "../alerts/jobs";
import { ingestJobs } from "../ingest/jobs";
import { issueJobs } from "../issues/jobs";
import { skipIdle } from "./skip-idle";

const ingest = await createTestIngest();

test("jobs rest while their queues are empty, and work until they are", async () => {
  const t = await startAlertingTest(ingest);
  const runtime = { ...t.context, ingest: ingest.ingest };
  const jobs = [ingestJobs, issueJobs, alertJobs].flatMap((of) => of(runtime)).filter(({ queues }) => queues);
  async function round(): Promise<string[]> {
    const ran: string[] = [];
    const noted = jobs.map((job) => ({ ...job, run: (now) => job.run(now).then(() => void ran.push(job.name)) }));
    for (const job of skipIdle(ingest.db, noted)) await job.run(t.scope.now);
    return ran;
  }
  expect(await round()).toEqual([]);

  await t.addRule();
  await t.send(20, { finish: "length" });
  await evaluateRules(t.context, t.scope.now);
  expect(await round()).toEqual([
    "fold counts",
    "open issues",
    "explain alerts",
    "deliver notifications",
    "refresh incidents",
  ]);
  expect(t.types()).toEqual(["firing"]);
  expect(await ingest.db.writer`select from issues`).toHaveLength(1);
  // Only the open incident's next refresh still waits.
  expect(Object.entries(await lookAtQueues(ingest.db)).filter(([, hasRows]) => hasRows)).toEqual([["incidents", true]]);
});
