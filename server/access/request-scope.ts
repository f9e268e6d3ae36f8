import { rolesOfUser } from "@/db/access/members";
import type { QueryScope } from "@/db/core/scope";
import { findProject, listProjects } from "@/db/projects/projects";
import type { Role } from "@/lib/access/roles";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import type { Project } from "@/lib/model/project";
import type { Caller } from "../auth/caller";
import { getRuntime } from "../runtime/runtime";

export interface RequestScope extends QueryScope {
  query: URLSearchParams;
  caller: Caller;
  /** The caller's role in this project. */
  role: Role;
  /** The caller's display name. */
  actor: string;
}

export type VisibleProject = Project & { role: Role };

async function rolesOf(caller: Caller): Promise<(project: Project) => Role | undefined> {
  if (caller.kind === "local" || caller.serverAdmin) return () => "admin";
  if (caller.kind === "token") return ({ id }) => (id === caller.projectId ? caller.role : undefined);
  const roles = await rolesOfUser(getRuntime().db, caller.id);
  return ({ id }) => roles.get(id);
}

export function requestedSlug(caller: Caller, query: URLSearchParams): string {
  return query.get("project") || (caller.kind === "token" ? caller.projectSlug : DEFAULT_PROJECT);
}

/** The one way from a request to a project's data. Null alike for a project that is missing or closed to the caller. */
export async function openProject(caller: Caller, query: URLSearchParams): Promise<RequestScope | null> {
  const { db } = getRuntime();
  const [project, roleIn] = await Promise.all([findProject(db, requestedSlug(caller, query)), rolesOf(caller)]);
  const role = project && roleIn(project);
  return project && role ? { db, project, query, now: new Date(), caller, role, actor: caller.name } : null;
}

export async function projectsOf(caller: Caller): Promise<VisibleProject[]> {
  const { db } = getRuntime();
  const [projects, roleIn] = await Promise.all([listProjects(db), rolesOf(caller)]);
  return projects.flatMap((project) => {
    const role = roleIn(project);
    return role ? { ...project, role } : [];
  });
}
