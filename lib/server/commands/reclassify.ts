import type { Command } from "commander";
import { foldCounts } from "@/db/counts/fold";
import { recount } from "@/db/counts/recount";
import { finishReclassify, reclassifyBatch } from "@/db/ingest/reclassify";
import { listProjects } from "@/db/queries/projects";
import type { Runtime } from "../runtime";
import { readSettings } from "../settings";
import { withRuntime } from "../with-runtime";
import { startProgress } from "./progress";

async function reclassify({ db }: Runtime): Promise<void> {
  const progress = startProgress();
  let traces = 0;
  for (const project of await listProjects(db)) {
    for (let done = -1; done !== 0; traces += done) {
      progress.update(`${traces} traces so far, in the project ${project.slug}`);
      done = await reclassifyBatch(db, project.id);
      await foldCounts(db, new Date());
    }
    progress.update(`Rebuilding the counts of the project ${project.slug}`);
    await recount(db, project, new Date());
  }
  await finishReclassify(db);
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
