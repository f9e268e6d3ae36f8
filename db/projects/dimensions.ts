import type { OwnDimension } from "@/lib/model/own-dimensions";
import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";
import { saveDimensions } from "../ingest/catch-up";
import { restartReclassifying } from "../ingest/reclassify";

export interface AttributeChanges {
  keptAttributes?: string[];
  dimensions?: string[];
}

/**
 * Changes what is kept and what is counted by, together: an attribute that is no longer kept is no dimension either.
 * Changes nothing if a dimension that was asked for is not kept, and gives its key.
 */
export function changeAttributes(
  db: Database,
  projectId: number,
  changes: AttributeChanges,
  now: Date,
): Promise<{ notKept?: string }> {
  return db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.reclassify})`;
    // Batches commit either before this, and are derived again, or after it with the new dimensions.
    await sql`select pg_advisory_xact_lock(${LOCKS.catalog}, ${projectId})`;
    const [stored] = await sql<{ kept: string[]; since: Record<string, number>; dimensions: OwnDimension[] }[]>`
      select kept_attributes as kept, kept_since as since, dimensions from projects where id = ${projectId}`;
    if (!stored) return {};
    const kept = changes.keptAttributes ?? stored.kept;
    const keys = changes.dimensions ?? stored.dimensions.map(({ key }) => key).filter((key) => kept.includes(key));
    const notKept = keys.find((key) => !kept.includes(key));
    if (notKept !== undefined) return { notKept };

    const known = new Map(stored.dimensions.map((dimension) => [dimension.key, dimension]));
    const isAdding = keys.some((key) => !known.has(key));
    const hasTraces = isAdding && (await restartReclassifying(sql, projectId));
    const dimensions = keys.map((key) => known.get(key) ?? { key, addedMs: +now, sinceMs: +now, countedFromMs: null });
    const since = Object.fromEntries([
      ...Object.entries(stored.since).filter(([key]) => kept.includes(key)),
      ...kept.filter((key) => !stored.kept.includes(key)).map((key) => [key, +now]),
    ]);
    await sql`
      update projects set kept_attributes = ${kept}::text[], kept_since = ${JSON.stringify(since)}::text::jsonb,
        dimensions_version = dimensions_version + ${Number(isAdding || keys.length < known.size)}
      where id = ${projectId}`;
    await saveDimensions(sql, projectId, dimensions, isAdding && !hasTraces);
    return {};
  });
}
