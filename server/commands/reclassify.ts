import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { foldCounts } from "@/db/counts/fold";
import { recount } from "@/db/counts/recount";
import { outdateEveryTrace } from "@/db/ingest/reclassify";
import { listProjects } from "@/db/projects/projects";
import { reclassifyStep } from "../ingest/reclassify-job";
import type { Runtime } from "../runtime/runtime";
import { readSettings } from "../runtime/settings";
import { withRuntime } from "../start/with-runtime";
import { startProgress } from "./progress";

/** A server beside this takes batches of the same run. */
const WAIT_FOR_TURN_MS = 50;

async function reclassify({ db }: Runtime): Promise<void> {
  const progress = startProgress();
  let traces = 0;
  for (const project of await listProjects(db)) {
    await outdateEveryTrace(db, project.id);
    for (let finished = false; !finished; ) {
      progress.update(`${traces} traces so far, in the project ${project.slug}`);
      const step = await reclassifyStep(db, project.id);
      if (!step) await sleep(WAIT_FOR_TURN_MS);
      traces += step?.traces ?? 0;
      finished = step?.finished ?? false;
      await foldCounts(db, new Date());
    }
    progress.update(`Rebuilding the counts of the project ${project.slug}`);
    await recount(db, project, new Date());
  }
  progress.clear();
  console.log(`Reclassified ${traces} traces and rebuilt the counts.`);
}

export function reclassifyCommand(program: Command): void {
  program
    .command("reclassify")
    .description(
      "apply the current rules to the stored spans and rebuild the counts; safe beside a server, and resumes if stopped",
    )
    .action(() => withRuntime(readSettings(), reclassify));
}
