import { eq } from "drizzle-orm";
import type { Database } from "../core/connect";
import { projects } from "../core/schema/projects";

export async function projectCreatedAt(db: Database, projectId: number): Promise<Date> {
  const [row] = await db.orm.select({ createdAt: projects.createdAt }).from(projects).where(eq(projects.id, projectId));
  if (!row) throw new Error(`There is no project with id ${projectId}`);
  return row.createdAt;
}
