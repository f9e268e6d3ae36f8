import { RULES_VERSION } from "@/lib/spans/derive-trace";
import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";
import { findLagging, saveDimensions } from "./catch-up";
import { lockTraces } from "./lock-traces";
import { readTraceRows } from "./read-stored";
import { noteRevisions } from "./revisions";
import { TraceWriter } from "./trace-writer";

const TRACES_PER_BATCH = 500;
/** Ends a batch early, so that long traces cannot fill the memory or hold up ingest. */
const SPANS_PER_BATCH = 5000;

interface Progress {
  everyTrace: boolean;
  time: Date | null;
  traceId: string | null;
  finished: boolean;
}

interface NextTrace {
  id: string;
  start: Date;
  spans: number;
  outdated: boolean;
  ofOldRules: boolean;
}

export interface Batch {
  /** How many were derived again. */
  traces: number;
  finished: boolean;
}

const START: Progress = { everyTrace: false, time: null, traceId: null, finished: false };

async function readProgress(sql: Sql, projectId: number): Promise<Progress> {
  const [progress] = await sql<Progress[]>`
    select every_trace as "everyTrace", reached_time as time, reached_trace_id as "traceId", finished
    from reclassify_progress where project_id = ${projectId} and rules_version = ${RULES_VERSION}`;
  return progress ?? START;
}

async function saveProgress(
  sql: Sql,
  projectId: number,
  { everyTrace, time, traceId, finished }: Progress,
): Promise<void> {
  await sql`
    insert into reclassify_progress (project_id, rules_version, every_trace, reached_time, reached_trace_id, finished)
    values (${projectId}, ${RULES_VERSION}, ${everyTrace}, ${time}, ${traceId}, ${finished})
    on conflict (project_id) do update set (rules_version, every_trace, reached_time, reached_trace_id, finished) =
      (excluded.rules_version, excluded.every_trace, excluded.reached_time, excluded.reached_trace_id, excluded.finished)`;
}

/** Newest first. A trace that retention has begun to take is left alone, or its counts would go with its spans. */
async function nextTraces(sql: Sql, projectId: number, { everyTrace, time, traceId }: Progress): Promise<NextTrace[]> {
  const [project] = await sql<
    { purged: Date | null }[]
  >`select purged_before as purged from projects where id = ${projectId}`;
  if (!project) return [];
  return await sql<NextTrace[]>`
    select replace(trace_id::text, '-', '') as id, start_time as start, span_count as spans,
      ${everyTrace} or rules_version < ${RULES_VERSION} as outdated, rules_version < ${RULES_VERSION} as "ofOldRules"
    from traces
    where project_id = ${projectId} ${project.purged ? sql`and start_time >= ${project.purged}` : sql``}
      ${time ? sql`and (start_time, trace_id) < (${time}, ${traceId}::uuid)` : sql``}
    order by start_time desc, trace_id desc limit ${TRACES_PER_BATCH}`;
}

async function deriveAgain(writer: TraceWriter, traces: NextTrace[], forDimensions: boolean): Promise<number> {
  if (traces.length === 0) return 0;
  const { sql, projectId } = writer;
  const ids = traces.map(({ id }) => id);
  await lockTraces(sql, projectId, ids);
  // What is stored decides, whatever memory holds.
  const derived = await writer.derive(await readTraceRows(sql, projectId, ids));
  for (const [trace, { summary }] of derived) if (summary.spanCount < trace.spanCount) derived.delete(trace);
  // A new dimension gives an entry another series, but changes nothing that alerts and issues went by.
  const revised = new Set(traces.flatMap(({ id, ofOldRules }) => (ofOldRules || !forDimensions ? id : [])));
  await noteRevisions(
    sql,
    projectId,
    [...derived.values()].filter(({ summary }) => revised.has(summary.traceId)),
  );
  await writer.replace(derived);
  return derived.size;
}

async function nextBatch(writer: TraceWriter): Promise<Batch | null> {
  const { sql, projectId } = writer;
  const [turn] = await sql<{ ours: boolean }[]>`select pg_try_advisory_xact_lock(${LOCKS.reclassify}) as ours`;
  if (!turn?.ours) return null;
  const progress = await readProgress(sql, projectId);
  const next = progress.finished ? [] : await nextTraces(sql, projectId, progress);
  const lagging = await findLagging(
    sql,
    projectId,
    next.map(({ id }) => id),
  );
  // An unused database stays free of rows, so that a backup can be restored into it.
  if (!lagging && (progress.finished || (next.length === 0 && progress === START)))
    return { traces: 0, finished: true };

  const taken: NextTrace[] = [];
  let spans = 0;
  for (const trace of next) {
    trace.outdated ||= lagging?.traceIds.has(trace.id) ?? false;
    taken.push(trace);
    if (trace.outdated) spans += trace.spans;
    if (spans >= SPANS_PER_BATCH) break;
  }
  const [last, finished] = [taken.at(-1), taken.length === next.length && next.length < TRACES_PER_BATCH];
  await saveProgress(sql, projectId, { ...progress, time: last?.start ?? null, traceId: last?.id ?? null, finished });
  if (lagging) await saveDimensions(sql, projectId, lagging.dimensions, finished);
  return {
    traces: await deriveAgain(
      writer,
      taken.filter(({ outdated }) => outdated),
      lagging !== null && !progress.everyTrace,
    ),
    finished,
  };
}

/**
 * Derives the project's next outdated traces by the current rules, and notes how far it got in the same transaction.
 * Null when another copy of the app is at it.
 */
export function reclassifyBatch(db: Database, projectId: number): Promise<Batch | null> {
  return TraceWriter.run(db, projectId, nextBatch, "history");
}

/** Makes the next batches take every trace, whatever rules it was derived by. A run that was stopped goes on. */
export async function outdateEveryTrace(db: Database, projectId: number): Promise<void> {
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.reclassify})`;
    const { everyTrace, finished } = await readProgress(sql, projectId);
    if (everyTrace && !finished) return;
    const stored = await sql`select from traces where project_id = ${projectId} limit 1`;
    if (stored.count > 0) await saveProgress(sql, projectId, { ...START, everyTrace: true });
  });
}

/** Starts from the newest trace again, for a new dimension. The caller holds the lock. False if there is no trace. */
export async function restartReclassifying(sql: Sql, projectId: number): Promise<boolean> {
  const { everyTrace, finished } = await readProgress(sql, projectId);
  const stored = await sql`select from traces where project_id = ${projectId} limit 1`;
  if (stored.count > 0) await saveProgress(sql, projectId, { ...START, everyTrace: everyTrace && !finished });
  return stored.count > 0;
}

/** The projects that may hold traces of older rules, or counts with no cost. */
export async function listOutdatedProjects(db: Database): Promise<number[]> {
  const rows = await db.writer<{ id: number }[]>`
    select id from projects
    where id not in (select project_id from reclassify_progress where finished and rules_version >= ${RULES_VERSION})
      or id in (select project_id from unpriced_days)
    order by id`;
  return rows.map(({ id }) => id);
}
