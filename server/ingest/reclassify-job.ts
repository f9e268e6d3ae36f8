import type { Database } from "@/db/core/connect";
import { priceOldDay } from "@/db/counts/price-history";
import { type Batch, listOutdatedProjects, reclassifyBatch } from "@/db/ingest/reclassify";
import type { Job } from "../jobs/scheduler";

const PAUSE_MS = 250;
/** A run takes no further step after this long. */
const RUN_BUDGET_MS = 100;
const IDLE_MS = 60_000;

/** One short piece of bringing a project's history up to the current rules. Null when it is another copy's turn. */
export async function reclassifyStep(db: Database, projectId: number): Promise<Batch | null> {
  const batch = await reclassifyBatch(db, projectId);
  return batch && { ...batch, finished: batch.finished && !(await priceOldDay(db, projectId)) };
}

/** After an upgrade, works through the projects in turn. Afterwards it only looks now and then. */
export function reclassifyJob(db: Database): Job {
  let [waiting, lookedAt]: [number[], number] = [[], 0];
  return {
    name: "reclassify",
    everyMs: PAUSE_MS,
    run: async (now) => {
      if (waiting.length === 0 && Math.abs(+now - lookedAt) >= IDLE_MS)
        [waiting, lookedAt] = [await listOutdatedProjects(db), +now];
      const deadline = performance.now() + RUN_BUDGET_MS;
      while (performance.now() < deadline) {
        // A project that fails is out of the line until the next look, and holds up no other.
        const projectId = waiting.shift();
        if (projectId === undefined) return;
        const step = await reclassifyStep(db, projectId);
        if (!step?.finished) waiting.push(projectId);
        if (!step) return;
      }
    },
  };
}
