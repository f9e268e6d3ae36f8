import { reclassifyBatch } from "@/db/ingest/reclassify";
import { type AttributeChanges, changeAttributes } from "@/db/projects/dimensions";
import { findProject } from "@/db/projects/projects";
import type { Project } from "@/lib/model/project";
import type { TestProject } from "./ingest";

export async function reloadProject(scope: TestProject): Promise<void> {
  scope.project = (await findProject(scope.db, scope.project.slug)) as Project;
}

/** As a change of the settings does, without the job that follows it. */
export async function setAttributes(scope: TestProject, changes: AttributeChanges): Promise<void> {
  await changeAttributes(scope.db, scope.project.id, changes, new Date());
  await reloadProject(scope);
}

export async function catchUp(scope: TestProject): Promise<void> {
  while (!(await reclassifyBatch(scope.db, scope.project.id))?.finished);
  await reloadProject(scope);
}

/** Keeps these attributes and counts by them. */
export async function countBy(scope: TestProject, ...keys: string[]): Promise<void> {
  await setAttributes(scope, { keptAttributes: keys, dimensions: keys });
  await catchUp(scope);
}
