// What deriving a trace again reveals is no news. Alerts and issues ask here which time they must not be moved by.
import type { Sql } from "../core/connect";
import { isEntryOfTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import type { DerivedRows } from "./derived-rows";

/** When the newest entry ended that came out otherwise than it was stored, in milliseconds. 0 if none has. */
export interface Revisions {
  endings: number;
  /** Never before `endings`, since a cost is filtered by ending and grouped by series too. */
  prices: number;
}

interface Judged {
  id: string;
  seriesId: number;
  costNanos: number | null;
  endMs: number;
}

/** The latest end among the entries that only one side has. */
function newestDifference(before: Judged[], after: Judged[], keyOf: (entry: Judged) => string): Date | null {
  const lone = new Map(before.map((entry) => [keyOf(entry), entry.endMs]));
  for (const entry of after) if (!lone.delete(keyOf(entry))) lone.set(keyOf(entry), entry.endMs);
  if (lone.size === 0) return null;
  // A sender's clock may run ahead, which must not keep alerts quiet for a day.
  return new Date(Math.min(Date.now(), Math.ceil([...lone.values()].reduce((a, b) => Math.max(a, b))) + 1));
}

/** Compares these locked traces with their stored entries, before those are replaced. */
export async function noteRevisions(sql: Sql, projectId: number, traces: DerivedRows[]): Promise<void> {
  const before = await sql<(Judged & { isOfRun: boolean })[]>`
    select replace(t.trace_id::text, '-', '') || encode(e.span_id, 'hex') as id, e.series_id::float8 as "seriesId", t.ending is not null as "isOfRun",
      e.cost_nanos::float8 as "costNanos", date_part('epoch', e.start_time) * 1000 + e.duration_ms as "endMs"
    from traces t, lateral (
      select * from entries e where ${isEntryOfTrace(sql)} offset 0
    ) e
    where t.project_id = ${projectId} and t.trace_id = any(${traces.map(({ summary }) => summary.traceId)}::uuid[])`;
  // A trace from before runs had endings gains its run's entry, which changes nothing that was counted.
  const judged = new Set(before.flatMap(({ id, isOfRun }) => (isOfRun ? id.slice(0, 32) : [])));
  const after = traces
    .flatMap(({ summary, entries }) => entries.filter(({ kind }) => kind !== "run" || judged.has(summary.traceId)))
    .map(({ traceId, spanId, seriesId, costNanos, startMs, durationMs }) => ({
      id: traceId + spanId,
      seriesId,
      costNanos,
      endMs: startMs + durationMs,
    }));
  const endings = newestDifference(before, after, ({ id, seriesId }) => `${id} ${seriesId}`);
  const prices = newestDifference(before, after, ({ id, seriesId, costNanos }) => `${id} ${seriesId} ${costNanos}`);
  await sql`
    update reclassify_progress set endings_revised_until = greatest(endings_revised_until, ${endings}::timestamptz),
      prices_revised_until = greatest(prices_revised_until, ${prices}::timestamptz)
    where project_id = ${projectId}`;
}

/** Read this after the counts that it is to vouch for, so that a batch in between is not missed. */
export async function readRevisions({ db, project }: QueryScope): Promise<Revisions> {
  const [row] = await db.reader<Record<keyof Revisions, Date | null>[]>`
    select endings_revised_until as endings, prices_revised_until as prices from reclassify_progress where project_id = ${project.id}`;
  return { endings: Number(row?.endings ?? 0), prices: Number(row?.prices ?? 0) };
}
