import { deleteExpiredAccessRows } from "@/db/access/expire";
import { HOUR_MS } from "@/lib/traces/time-range";
import type { Runtime } from "../runtime";
import type { Job } from "../scheduler";

export function expiryJob({ db }: Runtime): Job {
  return { name: "expire sessions and links", everyMs: HOUR_MS, run: (now) => deleteExpiredAccessRows(db, now) };
}
