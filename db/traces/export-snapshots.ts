// Traces keep arriving, growing and changing their endings, so no filter gives the same rows twice. A snapshot
// keeps the ids of those that were counted, and a download reads them as they are by then.

import { DAY_MS } from "@/lib/base/time";
import type { ExportedCall } from "@/lib/export/columns";
import { type ExportSnapshot, MOST_IN_SNAPSHOT } from "@/lib/export/snapshot";
import type { TraceFilter } from "@/lib/model/filter";
import type { TraceRow, TraceSort } from "@/lib/model/types";
import type { Database } from "../core/connect";
import { isEntryOfTrace } from "../core/entry-of-trace";
import type { QueryScope } from "../core/scope";
import { fromListedEntries, select } from "../counts/selection";
import { callColumns, fromExportedCalls, ROWS_PER_PAGE } from "./export-pages";
import { readTraces } from "./trace-list";
import { orderedBy } from "./trace-order";

const KEPT_MS = DAY_MS;
/** With `MOST_IN_SNAPSHOT`, bounds the disk that a project's snapshots take. */
const MOST_KEPT = 20;
const ID_BYTES = { traces: 16, calls: 24 };

/** Null if there are too many rows. Calls go by time, in the list's direction if it does too. */
export async function takeSnapshot(
  scope: QueryScope,
  filter: TraceFilter,
  sort: TraceSort,
): Promise<ExportSnapshot | null> {
  const { db, project, now } = scope;
  const sql = db.reader;
  const selection = await select(scope, filter);
  const order = sort.key === "time" && !sort.descending ? sql`asc` : sql`desc`;
  const [[traces], [calls]] = await Promise.all([
    sql<[{ ids: Buffer }]>`
      select coalesce(string_agg(uuid_send(t.trace_id), '' order by ${orderedBy(sql, "t.", { ...sort, after: null })}), '') as ids
      from (
        select trace_id, start_time, duration_ms, tokens from traces
        where (project_id = ${project.id}) is true
          and trace_id = any(array(select distinct e.trace_id ${fromListedEntries(scope, selection)} limit ${MOST_IN_SNAPSHOT + 1}))
      ) t`,
    sql<[{ ids: Buffer }]>`
      select coalesce(string_agg(uuid_send(trace_id) || span_id, '' order by start_time ${order}, trace_id ${order}, span_id ${order}), '') as ids
      from (select e.trace_id, e.span_id, e.start_time ${fromExportedCalls(scope, filter, selection)} limit ${MOST_IN_SNAPSHOT + 1}) e`,
  ]);
  const counts = { traces: traces.ids.length / ID_BYTES.traces, calls: calls.ids.length / ID_BYTES.calls };
  if (Math.max(counts.traces, counts.calls) > MOST_IN_SNAPSHOT) return null;
  const [{ id }] = await db.writer<[{ id: string }]>`
    with dropped as (
      delete from export_snapshots
      where id in (select id from export_snapshots where project_id = ${project.id} order by taken_at desc offset ${MOST_KEPT - 1})
    )
    insert into export_snapshots (project_id, taken_at, traces, calls) values (${project.id}, ${now}, ${traces.ids}, ${calls.ids})
    returning id`;
  return { id, ...counts };
}

/** The ids of a snapshot's traces or calls. Null if it is gone. */
export async function readSnapshot(
  { db, project }: QueryScope,
  id: string,
  rows: keyof typeof ID_BYTES,
): Promise<Buffer | null> {
  const [snapshot] = await db.reader<{ ids: Buffer }[]>`
    select ${db.reader(rows)} as ids from export_snapshots where id = ${id} and project_id = ${project.id}`;
  return snapshot?.ids ?? null;
}

function* pagesOfIds(ids: Buffer, size: number): Generator<string[]> {
  for (let from = 0; from < ids.length; from += ROWS_PER_PAGE * size) {
    const length = Math.min(ROWS_PER_PAGE, (ids.length - from) / size);
    yield Array.from({ length }, (_, at) => ids.toString("hex", from + at * size, from + (at + 1) * size));
  }
}

export async function* snapshotTracePages(
  scope: QueryScope,
  filter: TraceFilter,
  ids: Buffer,
): AsyncGenerator<TraceRow[]> {
  for (const page of pagesOfIds(ids, ID_BYTES.traces)) yield await readTraces(scope, filter, page);
}

export async function* snapshotCallPages(scope: QueryScope, ids: Buffer): AsyncGenerator<ExportedCall[]> {
  const sql = scope.db.reader;
  for (const page of pagesOfIds(ids, ID_BYTES.calls)) {
    const [traceIds, spanIds] = [page.map((id) => id.slice(0, 32)), page.map((id) => Buffer.from(id.slice(32), "hex"))];
    const calls = await sql<ExportedCall[]>`
      select ${callColumns(scope)}
      from traces t,
      lateral (
        select * from entries e where ${isEntryOfTrace(sql)}
          and (span_id = any(${spanIds}::bytea[])) is true
        offset 0
      ) e,
      lateral (select * from series where id = e.series_id offset 0) s
      where t.project_id = ${scope.project.id} and t.trace_id = any(${[...new Set(traceIds)]}::uuid[]) and s.kind = 'call'`;
    const byId = new Map(calls.map((call) => [call.trace_id + call.span_id, call]));
    yield page.flatMap((id) => byId.get(id) ?? []);
  }
}

export async function deleteOldSnapshots(db: Database, now: Date): Promise<void> {
  await db.writer`delete from export_snapshots where taken_at < ${new Date(+now - KEPT_MS)}`;
}
