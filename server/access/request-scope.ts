import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import { rolesOfUser } from "@/db/access/members";
import type { QueryScope } from "@/db/core/scope";
import { findProject, listProjects } from "@/db/projects/projects";
import { signInHref } from "@/lib/access/return-address";
import { hasRole, type Role } from "@/lib/access/roles";
import { DEFAULT_PROJECT, href } from "@/lib/model/links";
import type { Project } from "@/lib/model/project";
import type { Caller } from "../auth/caller";
import { identify } from "../auth/identify";
import { requestTarget } from "../http/request-facts";
import { getRuntime } from "../runtime/runtime";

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

/** Null for a stranger. Reading the headers also keeps a page from being rendered at build time, with no database. */
export const pageVisitor: () => Promise<Caller | null> = cache(async () => identify(await headers()));

/** Sends a stranger to sign in, and from there back to this very address. */
export async function pageCaller(): Promise<Caller> {
  return (await pageVisitor()) ?? redirect(signInHref(requestTarget(await headers())));
}

export const visibleProjects: () => Promise<VisibleProject[]> = cache(async () => projectsOf(await pageCaller()));

/** Every page calls this before it reads anything. A layout's check is not enough: Next can render a page without it. */
export async function pageContext(searchParams: SearchParams, needed: Role = "viewer"): Promise<RequestScope> {
  const pairs = Object.entries(await searchParams).flatMap(([key, values = []]) =>
    [values].flat().map((value) => [key, value]),
  );
  const scope = await openProject(await pageCaller(), new URLSearchParams(pairs));
  if (scope) return hasRole(scope.role, needed) ? scope : forbidden();
  // A link with a filter meant the default project, and must not seem to work on another one's data.
  if (pairs.length > 0) notFound();
  const [first] = await visibleProjects();
  redirect(first ? href("/", first.slug) : "/account");
}

/** The same for a page that only team mode has. */
export async function teamPageContext(searchParams: SearchParams, needed: Role): Promise<RequestScope> {
  const scope = await pageContext(searchParams, needed);
  return scope.caller.kind === "local" ? notFound() : scope;
}
