import type { Database } from "@/db/core/connect";
import { priceOldDay } from "@/db/counts/price-history";
import { listCatchingUp } from "@/db/ingest/catch-up";
import { type Batch, listOutdatedProjects, reclassifyBatch } from "@/db/ingest/reclassify";
import type { Job } from "../jobs/scheduler";

const PAUSE_MS = 250;
/** A run takes no further step after this long. */
const RUN_BUDGET_MS = 100;
const IDLE_MS = 60_000;
const DIMENSIONS_IDLE_MS = 2000;
/** Enough for a small project, which then never shows that it is catching up. */
const HEAD_START_MS = 1500;

/** One short piece of bringing a project's history up to the current rules. Null when it is another copy's turn. */
export async function reclassifyStep(db: Database, projectId: number): Promise<Batch | null> {
  const batch = await reclassifyBatch(db, projectId);
  return batch && { ...batch, finished: batch.finished && !(await priceOldDay(db, projectId)) };
}

/** Begins to bring a new dimension to the stored traces. The job does what is left. */
export async function beginCatchingUp(db: Database, projectId: number): Promise<void> {
  const deadline = performance.now() + HEAD_START_MS;
  while (performance.now() < deadline) if ((await reclassifyBatch(db, projectId))?.finished !== false) return;
}

/** After an upgrade or a new dimension, works through the projects in turn. Afterwards it only looks now and then. */
export function reclassifyJob(db: Database, hasRoom = async (): Promise<boolean> => true): Job {
  let [waiting, lookedAt, askedAt]: [number[], number, number] = [[], 0, 0];
  return {
    name: "reclassify",
    everyMs: PAUSE_MS,
    run: async (now) => {
      if (waiting.length === 0 && Math.abs(+now - lookedAt) >= IDLE_MS)
        [waiting, lookedAt] = [await listOutdatedProjects(db), +now];
      if (Math.abs(+now - askedAt) >= DIMENSIONS_IDLE_MS)
        [waiting, askedAt] = [[...new Set([...waiting, ...(await listCatchingUp(db))])], +now];
      if (waiting.length === 0 || !(await hasRoom())) return;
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
