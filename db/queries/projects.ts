import { asc, eq } from "drizzle-orm";
import type { ContentPolicy } from "@/lib/spans/types";
import { isSlug, type Project } from "@/lib/traces/project";
import type { Database } from "../connect";
import { projects } from "../schema/projects";

function toProject(row: typeof projects.$inferSelect, defaultRetentionDays: number): Project {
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

/** Read for every batch, so that turning capture off holds from the next one. Null once the project is deleted. */
export async function findContentPolicy(db: Database, projectId: number): Promise<ContentPolicy | null> {
  const { captureContent, keptAttributes, hashKey } = projects;
  const [policy] = await db.orm
    .select({ captureContent, keptAttributes, hashKey })
    .from(projects)
    .where(eq(projects.id, projectId));
  return policy ?? null;
}
