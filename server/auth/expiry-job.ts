import { deleteExpiredAccessRows } from "@/db/access/expire";
import { HOUR_MS } from "@/lib/base/time";
import type { Job } from "../jobs/scheduler";
import type { Runtime } from "../runtime/runtime";

export function expiryJob({ db }: Runtime): Job {
  return { name: "expire sessions and links", everyMs: HOUR_MS, run: (now) => deleteExpiredAccessRows(db, now) };
}
