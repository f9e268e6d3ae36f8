import { runErasures } from "@/db/deletion/erasure";
import { runSweeps } from "@/db/deletion/sweep";
import type { Job } from "../jobs/scheduler";
import { hasRoomToDelete } from "../runtime/disk";
import type { Runtime } from "../runtime/runtime";

export function deletionJobs({ db, settings }: Runtime): Job[] {
  return [
    {
      name: "erase content",
      everyMs: 1000,
      queues: ["erasures"],
      run: async (now) => {
        if (await hasRoomToDelete(settings)) await runErasures(db, now);
      },
    },
    { name: "sweep names", everyMs: 2000, queues: ["sweeps"], run: (now) => runSweeps(db, now) },
  ];
}
