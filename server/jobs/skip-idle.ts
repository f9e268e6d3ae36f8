import { LRUCache } from "lru-cache";
import type { Database } from "@/db/core/connect";
import { lookAtQueues, type Queue } from "@/db/jobs/queues";
import type { Job } from "./scheduler";

/** Just under the shortest pause of such a job, so that it never goes by the same look twice. */
const LOOK_STANDS_MS = 450;

/** A job with `queues` runs only while one has rows. They share one look, since a query each would keep an idle server busy. */
export function skipIdle(db: Database, jobs: Job[]): Job[] {
  const looks = new LRUCache<"latest", Record<Queue, boolean>>({
    max: 1,
    ttl: LOOK_STANDS_MS,
    fetchMethod: () => lookAtQueues(db),
  });
  return jobs.map((job) => {
    const { queues } = job;
    if (!queues) return job;
    async function run(now: Date, stopping: AbortSignal): Promise<void> {
      const hasRows = await looks.forceFetch("latest");
      if (queues?.some((queue) => hasRows[queue])) await job.run(now, stopping);
    }
    return { ...job, run };
  });
}
