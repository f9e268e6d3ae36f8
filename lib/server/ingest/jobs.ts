import { foldCounts } from "@/db/counts/fold";
import { settleTraces } from "@/db/ingest/settle";
import type { Runtime } from "../runtime";
import type { Job } from "../scheduler";

export function ingestJobs({ db }: Runtime): Job[] {
  return [
    { name: "settle long traces", everyMs: 3000, run: () => settleTraces(db, db.writer) },
    { name: "fold counts", everyMs: 3000, run: (now) => foldCounts(db, now) },
  ];
}
