import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "@/db/jobs/queues";
import type { Logger } from "../runtime/log";

export interface Job {
  name: string;
  /** The pause between the end of one run and the start of the next. */
  everyMs: number;
  /** The share of the time that it may take. After a slow run it pauses for longer, up to a limit. */
  share?: number;
  /** It has nothing to do while all of these are empty. */
  queues?: Queue[];
  /** `stopping` is for a run that can take longer than a stop should. */
  run(now: Date, stopping: AbortSignal): Promise<void>;
}

export interface Scheduler {
  /** Resolves when the runs in progress have ended. */
  stop(): Promise<void>;
}

/** Runs each job at once and then repeatedly. A job never overlaps itself, and a failure costs only that run. */
export function startScheduler(jobs: Job[], log: Logger): Scheduler {
  const stopping = new AbortController();
  const loops = jobs.map((job) => repeat(job, log, AbortSignal.any([stopping.signal])));
  return {
    stop: async (): Promise<void> => {
      stopping.abort();
      await Promise.all(loops);
    },
  };
}

const LONGEST_REST_MS = 10_000;

export function pauseAfter({ everyMs, share = 1 }: Omit<Job, "name" | "run">, ranMs: number): number {
  return Math.max(everyMs, Math.min(LONGEST_REST_MS, ranMs / share - ranMs));
}

async function repeat(job: Job, log: Logger, signal: AbortSignal): Promise<void> {
  let failures = 0;
  while (!signal.aborted) {
    const began = performance.now();
    try {
      await job.run(new Date(), signal);
      if (failures > 0) log.info({ job: job.name, failures }, "Background job recovered");
      failures = 0;
    } catch (err) {
      failures += 1;
      // The 1st, 2nd, 4th, 8th… failure in a row, so that a night without a database doesn't fill the disk.
      if (Number.isInteger(Math.log2(failures))) log.error({ err, job: job.name, failures }, "Background job failed");
    }
    await sleep(pauseAfter(job, performance.now() - began), undefined, { signal }).catch(() => {});
  }
}
