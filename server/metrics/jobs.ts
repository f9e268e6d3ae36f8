import { Counter, Gauge } from "prom-client";
import type { Job } from "../jobs/scheduler";
import { registry } from "./registry";

// Prometheus keeps the label `job` for itself.
const lastSuccess = new Gauge({
  name: "lastword_task_last_success_timestamp_seconds",
  help: "When the last run of a background task that succeeded in this process began",
  labelNames: ["task"],
  registers: [registry],
});

const failures = new Counter({
  name: "lastword_task_failures_total",
  help: "Runs of a background task that failed",
  labelNames: ["task"],
  registers: [registry],
});

const lastSuccesses = new Map<string, Date>();

/** The start of the job's last good run, else of this process. */
export function lastSuccessOf(name: string): Date {
  return lastSuccesses.get(name) ?? new Date(performance.timeOrigin);
}

export function measured(job: Job): Job {
  const labels = { task: job.name.replaceAll(" ", "_") };
  failures.inc(labels, 0);
  async function run(now: Date, stopping: AbortSignal): Promise<void> {
    try {
      await job.run(now, stopping);
    } catch (error) {
      failures.inc(labels);
      throw error;
    }
    lastSuccesses.set(job.name, now);
    lastSuccess.set(labels, +now / 1000);
  }
  return { ...job, run };
}
