import type { AttributeGap } from "@/lib/model/attribute-gaps";
import type { TraceFilter } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import { resolveTime } from "@/lib/model/time-range";
import type { QueryScope } from "../core/scope";

async function gapOf(scope: QueryScope, filter: TraceFilter, key: string): Promise<AttributeGap | null> {
  const { db, project, now } = scope;
  if (!project.keptAttributes.includes(key)) return { key, keptSince: null };
  const sql = db.reader;
  const [stored] = await sql<{ since: number | null }[]>`
    select (kept_since ->> ${key}::text)::float8 as since from projects where id = ${project.id}`;
  if (!stored?.since) return null;
  const keptSince = new Date(stored.since);
  const { from, to } = resolveTime(filter.time, now);
  const earlier = await sql`
    select from traces
    where project_id = ${project.id} and start_time >= greatest(${from}::timestamptz, ${retentionStart(project, now)})
      and start_time < least(${to}::timestamptz, ${keptSince}) and coalesce(arrived_at, start_time) <= ${keptSince}
    order by start_time limit 1`;
  return earlier.count > 0 ? { key, keptSince } : null;
}

/** The filter's attributes that some traces in its range were stored without. */
export async function findAttributeGaps(scope: QueryScope, filter: TraceFilter): Promise<AttributeGap[]> {
  const gaps = await Promise.all(filter.attributes.map(([key]) => gapOf(scope, filter, key)));
  return gaps.filter((gap) => gap !== null);
}
