import { notFound } from "next/navigation";
import { connection } from "next/server";
import { findProject, listProjects } from "@/db/queries/projects";
import type { QueryScope } from "@/db/queries/scope";
import { DEFAULT_PROJECT } from "@/lib/traces/links";
import type { Project } from "@/lib/traces/project";
import { getRuntime } from "./runtime";

/** What a person or token may do in a project. Each role includes those before it. */
export const ROLES = ["viewer", "member", "admin"] as const;
export type Role = (typeof ROLES)[number];

export type SearchParams = Promise<Record<string, string | string[] | undefined>>;

export interface RequestScope extends QueryScope {
  query: URLSearchParams;
}

/** The one way from a request to a project's data. Null when the query names no project that exists. */
export async function openProject(query: URLSearchParams): Promise<RequestScope | null> {
  const { db, settings } = getRuntime();
  const project = await findProject(db, query.get("project") || DEFAULT_PROJECT, settings.retentionDays);
  return project && { db, project, query, now: new Date() };
}

export async function pageContext(searchParams: SearchParams): Promise<RequestScope> {
  const pairs = Object.entries(await searchParams).flatMap(([key, values = []]) =>
    [values].flat().map((value) => [key, value]),
  );
  return (await openProject(new URLSearchParams(pairs))) ?? notFound();
}

export async function visibleProjects(): Promise<Project[]> {
  // Keeps the caller from being rendered at build time, when there is no database.
  await connection();
  const { db, settings } = getRuntime();
  return listProjects(db, settings.retentionDays);
}
