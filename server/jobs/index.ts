import { heartbeatJob } from "../alerts/heartbeat-job";
import { alertJobs } from "../alerts/jobs";
import { expiryJob } from "../auth/expiry-job";
import { demoJob } from "../demo/load-demo";
import { snapshotExpiryJob } from "../export/expiry-job";
import { ingestJobs } from "../ingest/jobs";
import { issueJobs } from "../issues/jobs";
import { deletionJobs } from "../projects/deletion-jobs";
import { diskJob } from "../projects/disk-job";
import type { Runtime } from "../runtime/runtime";
import type { Job } from "./scheduler";
import { skipIdle } from "./skip-idle";
import { warmCountsJob } from "./warm-counts";

/** Everything that a server does in the background. */
export function backgroundJobs(runtime: Runtime): Job[] {
  return skipIdle(runtime.db, [
    ...ingestJobs(runtime),
    ...deletionJobs(runtime),
    ...issueJobs(runtime),
    ...alertJobs(runtime),
    heartbeatJob(runtime),
    diskJob(runtime),
    demoJob(runtime),
    expiryJob(runtime),
    snapshotExpiryJob(runtime),
    warmCountsJob(runtime),
  ]);
}
