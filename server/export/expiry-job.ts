import { deleteOldSnapshots } from "@/db/traces/export-snapshots";
import { HOUR_MS } from "@/lib/base/time";
import type { Job } from "../jobs/scheduler";
import type { Runtime } from "../runtime/runtime";

export function snapshotExpiryJob({ db }: Runtime): Job {
  return { name: "expire export snapshots", everyMs: HOUR_MS, run: (now) => deleteOldSnapshots(db, now) };
}
