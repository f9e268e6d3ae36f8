import { alertJobs } from "./alerts/jobs";
import { expiryJob } from "./auth/expiry-job";
import { deletionJobs } from "./deletion-jobs";
import { demoJob } from "./demo";
import { ingestJobs } from "./ingest/jobs";
import { issueJobs } from "./issues/jobs";
import type { Runtime } from "./runtime";
import type { Job } from "./scheduler";

/** Everything that a server does in the background. */
export function backgroundJobs(runtime: Runtime): Job[] {
  return [
    ...ingestJobs(runtime),
    ...deletionJobs(runtime),
    ...issueJobs(runtime),
    ...alertJobs(runtime),
    demoJob(runtime),
    expiryJob(runtime),
  ];
}
