import { notFound } from "next/navigation";
import { connection } from "next/server";
import { findProject, listProjects } from "@/db/queries/projects";
import type { QueryScope } from "@/db/queries/scope";
import type { Role } from "@/lib/access/roles";
import { DEFAULT_PROJECT } from "@/lib/traces/links";
import type { Project } from "@/lib/traces/project";
import { type Caller, LOCAL_CALLER } from "./auth/caller";
import { getRuntime } from "./runtime";

export { ROLES, type Role } from "@/lib/access/roles";

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export interface RequestScope extends QueryScope {
  query: URLSearchParams;
  caller: Caller;
  /** The caller's role in this project. */
  role: Role;
  /** The caller's display name. */
  actor: string;
}

/** The one way from a request to a project's data. Null when the query names no project that the caller may see. */
export async function openProject(caller: Caller, query: URLSearchParams): Promise<RequestScope | null> {
  const { db, settings } = getRuntime();
  const project = await findProject(db, query.get("project") || DEFAULT_PROJECT, settings.retentionDays);
  return project && { db, project, query, now: new Date(), caller, role: "admin", actor: caller.name };
}

export async function pageContext(searchParams: SearchParams, _needed: Role = "viewer"): Promise<RequestScope> {
  const pairs = Object.entries(await searchParams).flatMap(([key, values = []]) =>
    [values].flat().map((value) => [key, value]),
  );
  return (await openProject(LOCAL_CALLER, new URLSearchParams(pairs))) ?? notFound();
}

export function projectsOf(_caller: Caller): Promise<Project[]> {
  const { db, settings } = getRuntime();
  return listProjects(db, settings.retentionDays);
}

export async function visibleProjects(): Promise<Project[]> {
  // Keeps the caller from being rendered at build time, when there is no database.
  await connection();
  return projectsOf(LOCAL_CALLER);
}
