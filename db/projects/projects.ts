import { asc, eq, getTableColumns, inArray, type SQL, sql } from "drizzle-orm";
import { isSlug, type Project } from "@/lib/model/project";
import type { Database } from "../core/connect";
import { projects } from "../core/schema/projects";

export type ProjectRow = typeof projects.$inferSelect & { effectiveRetentionDays: number };

// The server's retention is read with the project, so every copy and command goes by the same one.
const COLUMNS = {
  ...getTableColumns(projects),
  effectiveRetentionDays: sql<number>`coalesce(projects.retention_days, (select s.retention_days from server_settings s), 0)`,
};

function toProject(row: ProjectRow): Project {
  const { id, slug, name, captureContent, keptAttributes, effectiveRetentionDays, purgedBefore } = row;
  return {
    id,
    slug,
    name,
    captureContent,
    keptAttributes,
    dimensions: row.dimensions,
    purgedBefore,
    holdsOnlyImports: row.holdsOnlyImports,
    retentionDays: effectiveRetentionDays,
    linkTemplates: row.linkTemplates,
  };
}

export async function findProjectWhere(db: Database, condition: SQL): Promise<Project | null> {
  const [row] = await db.orm.select(COLUMNS).from(projects).where(condition);
  return row ? toProject(row) : null;
}

const prepareBySlug = ({ orm }: Database): { execute(values: { slug: string }): Promise<ProjectRow[]> } =>
  orm
    .select(COLUMNS)
    .from(projects)
    .where(eq(projects.slug, sql.placeholder("slug")))
    .prepare("project_by_slug");

/** Every request looks up its project, and building the query costs more than running it. */
const bySlug = new WeakMap<Database, ReturnType<typeof prepareBySlug>>();

export async function findProject(db: Database, slug: string): Promise<Project | null> {
  if (!isSlug(slug)) return null;
  const query = bySlug.get(db) ?? prepareBySlug(db);
  bySlug.set(db, query);
  const [row] = await query.execute({ slug });
  return row ? toProject(row) : null;
}

export async function listProjects(db: Database): Promise<Project[]> {
  const rows = await db.orm.select(COLUMNS).from(projects).orderBy(asc(projects.id));
  return rows.map(toProject);
}

export async function ensureProject(db: Database, project: Pick<Project, "slug" | "name">): Promise<void> {
  await db.orm.insert(projects).values(project).onConflictDoNothing();
}

/** Null if the slug is taken. */
export async function createProject(db: Database, project: Pick<Project, "slug" | "name">): Promise<ProjectRow | null> {
  const [row] = await db.orm.insert(projects).values(project).onConflictDoNothing().returning(COLUMNS);
  return row ?? null;
}

export function listProjectRows(db: Database, ids: number[]): Promise<ProjectRow[]> {
  return db.orm.select(COLUMNS).from(projects).where(inArray(projects.id, ids)).orderBy(asc(projects.id));
}

export async function findProjectRow(db: Database, projectId: number): Promise<ProjectRow | null> {
  const [row] = await db.orm.select(COLUMNS).from(projects).where(eq(projects.id, projectId));
  return row ?? null;
}

export async function updateProject(
  db: Database,
  projectId: number,
  changes: Partial<Pick<ProjectRow, "name" | "retentionDays" | "captureContent" | "linkTemplates">>,
): Promise<ProjectRow | null> {
  if (Object.values(changes).every((value) => value === undefined)) return findProjectRow(db, projectId);
  const [row] = await db.orm.update(projects).set(changes).where(eq(projects.id, projectId)).returning(COLUMNS);
  return row ?? null;
}
