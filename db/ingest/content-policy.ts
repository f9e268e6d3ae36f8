import type { ContentPolicy } from "@/lib/spans/types";
import type { Database } from "../core/connect";

/**
 * Read for every batch, so that turning capture off holds from the next one. Null once the project is deleted.
 * Drizzle would build the statement, and have Postgres describe it, each time.
 */
export async function findContentPolicy(db: Database, projectId: number): Promise<ContentPolicy | null> {
  const [policy] = await db.writer<ContentPolicy[]>`
    select capture_content as "captureContent", kept_attributes as "keptAttributes", hash_key as "hashKey"
    from projects where id = ${projectId}`;
  return policy ?? null;
}
