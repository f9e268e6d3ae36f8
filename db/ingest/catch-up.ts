// A new dimension reaches the stored traces by a pass of `reclassify` over those that kept its attribute.
import { floorTo, HOUR_MS } from "@/lib/base/time";
import { isCatchingUp, type OwnDimension } from "@/lib/model/own-dimensions";
import type { Database, Sql } from "../core/connect";
import { isEntryOfTrace } from "../core/entry-of-trace";

/** Under the lock of `reclassify`. Counts whose traces retention has taken never catch up. */
export async function saveDimensions(
  sql: Sql,
  projectId: number,
  dimensions: OwnDimension[],
  haveCaughtUp: boolean,
): Promise<void> {
  const [project] = await sql<{ purged: Date | null }[]>`
    select purged_before as purged from projects where id = ${projectId}`;
  const fromMs = haveCaughtUp ? +floorTo(+(project?.purged ?? 0) + HOUR_MS - 1, HOUR_MS) : null;
  const saved = dimensions.map((dimension) => ({ ...dimension, countedFromMs: dimension.countedFromMs ?? fromMs }));
  await sql`update projects set dimensions = ${JSON.stringify(saved)}::text::jsonb where id = ${projectId}`;
}

/** Those of these traces that have a value of a new dimension, and how far back that takes each. Null if none is new. */
export async function findLagging(
  sql: Sql,
  projectId: number,
  traceIds: string[],
): Promise<{ traceIds: Set<string>; dimensions: OwnDimension[] } | null> {
  const [project] = await sql<
    { dimensions: OwnDimension[] }[]
  >`select dimensions from projects where id = ${projectId}`;
  if (!project?.dimensions.some(isCatchingUp)) return null;
  const lagging = { traceIds: new Set<string>(), dimensions: project.dimensions };
  for (const dimension of lagging.dimensions.filter(isCatchingUp)) {
    const rows = await sql<{ id: string; start: Date }[]>`
      select replace(t.trace_id::text, '-', '') as id, t.start_time as start
      from traces t, lateral (
        select kept from entries e where ${isEntryOfTrace(sql)} offset 0
      ) e
      where t.project_id = ${projectId} and t.trace_id = any(${traceIds}::uuid[])
      group by 1, 2 having bool_or(e.kept ? ${dimension.key}::text)`;
    for (const { id, start } of rows) {
      lagging.traceIds.add(id);
      dimension.sinceMs = Math.min(dimension.sinceMs, +start);
    }
  }
  return lagging;
}

export async function listCatchingUp(db: Database): Promise<number[]> {
  const rows = await db.writer<{ id: number }[]>`
    select id from projects where dimensions @> '[{"countedFromMs": null}]' order by id`;
  return rows.map(({ id }) => id);
}
