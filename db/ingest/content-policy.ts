import { eq } from "drizzle-orm";
import type { ContentPolicy } from "@/lib/spans/types";
import type { Database } from "../core/connect";
import { projects } from "../core/schema/projects";

/** Read for every batch, so that turning capture off holds from the next one. Null once the project is deleted. */
export async function findContentPolicy(db: Database, projectId: number): Promise<ContentPolicy | null> {
  const { captureContent, keptAttributes, hashKey } = projects;
  const [policy] = await db.orm
    .select({ captureContent, keptAttributes, hashKey })
    .from(projects)
    .where(eq(projects.id, projectId));
  return policy ?? null;
}
