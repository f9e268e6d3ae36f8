import type { QueryScope } from "@/db/core/scope";
import { listProjects } from "@/db/projects/projects";
import type { Site } from "@/lib/alerts/message";
import type { Runtime } from "../runtime/runtime";
import type { Settings } from "../runtime/settings";

/** What alerting needs of a running server. */
export type AlertContext = Pick<Runtime, "db" | "settings" | "log">;

export type SiteSettings = Pick<Settings, "publicUrl">;

export function siteOf({ project }: Pick<QueryScope, "project">, { publicUrl }: SiteSettings): Site {
  return { publicUrl, project: project.slug };
}

/** Null once the project is deleted. */
export async function scopeOf({ db }: AlertContext, projectId: number, now: Date): Promise<QueryScope | null> {
  const project = (await listProjects(db)).find(({ id }) => id === projectId);
  return project ? { db, project, now } : null;
}
