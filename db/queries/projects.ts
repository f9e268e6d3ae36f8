import { asc, eq, inArray } from "drizzle-orm";
import type { ContentPolicy } from "@/lib/spans/types";
import { isSlug, type Project } from "@/lib/traces/project";
import type { Database } from "../connect";
import { projects } from "../schema/projects";

export type ProjectRow = typeof projects.$inferSelect;

function toProject(row: ProjectRow, defaultRetentionDays: number): Project {
  const { id, slug, name, captureContent, keptAttributes, retentionDays, purgedBefore } = row;
  return {
    id,
    slug,
    name,
    captureContent,
    keptAttributes,
    purgedBefore,
    retentionDays: retentionDays ?? defaultRetentionDays,
  };
}

export async function findProject(db: Database, slug: string, defaultRetentionDays: number): Promise<Project | null> {
  if (!isSlug(slug)) return null;
  const [row] = await db.orm.select().from(projects).where(eq(projects.slug, slug));
  return row ? toProject(row, defaultRetentionDays) : null;
}

export async function listProjects(db: Database, defaultRetentionDays: number): Promise<Project[]> {
  const rows = await db.orm.select().from(projects).orderBy(asc(projects.id));
  return rows.map((row) => toProject(row, defaultRetentionDays));
}

export async function ensureProject(db: Database, project: Pick<Project, "slug" | "name">): Promise<void> {
  await db.orm.insert(projects).values(project).onConflictDoNothing();
}

/** Null if the slug is taken. */
export async function createProject(db: Database, project: Pick<Project, "slug" | "name">): Promise<ProjectRow | null> {
  const [row] = await db.orm.insert(projects).values(project).onConflictDoNothing().returning();
  return row ?? null;
}

export function listProjectRows(db: Database, ids: number[]): Promise<ProjectRow[]> {
  return db.orm.select().from(projects).where(inArray(projects.id, ids)).orderBy(asc(projects.id));
}

/** The settings as stored, before the server's defaults apply. */
export async function findProjectRow(db: Database, projectId: number): Promise<ProjectRow | null> {
  const [row] = await db.orm.select().from(projects).where(eq(projects.id, projectId));
  return row ?? null;
}

export async function updateProject(
  db: Database,
  projectId: number,
  changes: Partial<Pick<ProjectRow, "name" | "retentionDays" | "captureContent" | "keptAttributes">>,
): Promise<ProjectRow | null> {
  if (Object.values(changes).every((value) => value === undefined)) return findProjectRow(db, projectId);
  const [row] = await db.orm.update(projects).set(changes).where(eq(projects.id, projectId)).returning();
  return row ?? null;
}

/** Read for every batch, so that turning capture off holds from the next one. Null once the project is deleted. */
export async function findContentPolicy(db: Database, projectId: number): Promise<ContentPolicy | null> {
  const { captureContent, keptAttributes, hashKey } = projects;
  const [policy] = await db.orm
    .select({ captureContent, keptAttributes, hashKey })
    .from(projects)
    .where(eq(projects.id, projectId));
  return policy ?? null;
}
