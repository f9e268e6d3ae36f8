import { headers } from "next/headers";
import { forbidden, notFound, redirect } from "next/navigation";
import { cache } from "react";
import { inOwnProject, signInHref } from "@/lib/access/return-address";
import { hasRole, type Role } from "@/lib/access/roles";
import { openProject, projectsOf, type RequestScope, type VisibleProject } from "@/server/access/request-scope";
import type { Caller } from "@/server/auth/caller";
import { identify } from "@/server/auth/identify";
import { requestTarget } from "@/server/http/request-facts";

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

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
  const query = new URLSearchParams(pairs);
  const scope = await openProject(await pageCaller(), query);
  if (scope) return hasRole(scope.role, needed) ? scope : forbidden();
  if (query.get("project")) notFound();
  // The link meant the default project, which is closed to this caller.
  const projects = await visibleProjects();
  const own = projects.find(({ role }) => hasRole(role, needed)) ?? projects[0];
  redirect(own ? inOwnProject(requestTarget(await headers()), own.slug) : "/account");
}

/** The same for a page that only team mode has. */
export async function teamPageContext(searchParams: SearchParams, needed: Role): Promise<RequestScope> {
  const scope = await pageContext(searchParams, needed);
  return scope.caller.kind === "local" ? notFound() : scope;
}
