import { foldCounts } from "@/db/counts/fold";
import { purgeDeletedProjects } from "@/db/deletion/project";
import { runRetention } from "@/db/deletion/retention";
import { PACES } from "@/db/ingest/pace";
import { settleTraces } from "@/db/ingest/settle";
import { forgetQuietTraces } from "@/db/ingest/trace-memory";
import type { Job } from "../jobs/scheduler";
import { databaseDisk, hasRoomToDelete } from "../runtime/disk";
import type { Runtime } from "../runtime/runtime";
import { reclassifyJob } from "./reclassify-job";

export const FOLD_JOB = "fold counts";

export function ingestJobs({ db, settings }: Runtime): Job[] {
  const mayDelete = (): Promise<boolean> => hasRoomToDelete(settings);
  return [
    // A job for each pace, so that the longest traces do not hold up the others.
    ...PACES.map(
      (pace): Job => ({
        name: `settle ${pace.name} traces`,
        everyMs: pace.everyMs,
        run: (now) => settleTraces(db, now, pace),
      }),
    ),
    { name: "forget quiet traces", everyMs: 30_000, run: async () => forgetQuietTraces(db) },
    {
      name: FOLD_JOB,
      everyMs: 3000,
      // Changes to the same count are netted, so a busy server saves by folding less often. Reads include what waits.
      share: 0.05,
      queues: ["entry_changes", "trace_changes"],
      run: (now) => foldCounts(db, now),
    },
    { name: "retention", everyMs: 30_000, run: (now) => runRetention(db, now, mayDelete) },
    // Deriving history again rewrites every entry, which would eat the reserve.
    reclassifyJob(db, async () => !(await databaseDisk(settings))?.isFull),
    {
      name: "purge deleted projects",
      everyMs: 5000,
      queues: ["deleted_projects"],
      run: (now) => purgeDeletedProjects(db, now, mayDelete),
    },
  ];
}
