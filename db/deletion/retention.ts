import { DAY_MS, floorTo } from "@/lib/base/time";
import { errorCode } from "@/lib/base/user-error";
import { HISTORY_DAYS, type Project, retentionStart } from "@/lib/model/project";
import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";
import { listPartitions, type Partition } from "../core/partitions";
import { fineCountsKeptFrom, GRAINS_MINUTES } from "../counts/segments";
import { lockTraces } from "../ingest/lock-traces";
import { listProjects } from "../projects/projects";
import { purgeTraces, TRACES_PER_DELETE } from "./delete-traces";
import { ALWAYS, type MayWrite } from "./may-write";

/** A run stops after this long and the next goes on, so that stopping the server never waits for it. */
export const RUN_BUDGET_MS = 5000;

const LOCK_NOT_AVAILABLE = "55P03";

/** Whether one of these projects has a span in this partition or a later one. */
async function reachInto(sql: Sql, projects: Project[], { from }: Partition): Promise<boolean> {
  for (const { id } of projects) {
    const found = await sql`
      select from traces where project_id = ${id} and last_span_time >= ${from} order by start_time desc limit 1`;
    if (found.count > 0) return true;
  }
  return false;
}

/** Newest first, down to where the spans of a project that keeps everything end. An old import then costs the others nothing. */
async function dropPartitions(db: Database, before: Date, keepers: Project[]): Promise<void> {
  const expired = (await listPartitions(db.writer)).filter(({ from, to }) => from && to <= before);
  for (const partition of expired.toSorted((one, other) => +other.to - +one.to)) {
    if (await reachInto(db.writer, keepers, partition)) return;
    await db.writer.begin(async (sql) => {
      const [turn] = await sql<{ ours: boolean }[]>`select pg_try_advisory_xact_lock(${LOCKS.backup}) as ours`;
      if (!turn?.ours) return;
      await sql`select pg_advisory_xact_lock(${LOCKS.partitions})`;
      // While this waits for its lock, ingest waits behind it. The next run tries again.
      await sql`set local lock_timeout = '500ms'`;
      await sql`lock table ${sql(partition.parent)}`;
      // A span may have come for it before the lock was taken.
      if (!(await reachInto(sql, keepers, partition))) await sql`drop table if exists ${sql(partition.name)}`;
    });
  }
}

/** Records how far spans are about to go, so that raising the retention cannot list traces that have lost theirs. */
async function markPurged(db: Database, project: Project, before: Date): Promise<void> {
  const [newest] = await db.writer<{ start: Date }[]>`
    select start_time as start from traces where project_id = ${project.id} and start_time < ${before} and span_count > 0
    order by start_time desc limit 1`;
  if (!newest || (project.purgedBefore && project.purgedBefore > newest.start)) return;
  await db.writer`update projects set purged_before = greatest(purged_before, ${newest.start}::timestamptz + interval '1 ms') where id = ${project.id}`;
}

/** Returns whether there may be more. */
function purgeBatch(db: Database, projectId: number, before: Date): Promise<boolean> {
  return db.writer.begin(async (sql) => {
    const expired = async (among: string[] | null): Promise<string[]> => {
      const rows = await sql<{ id: string }[]>`
        select trace_id as id from traces where project_id = ${projectId} and start_time < ${before} and last_span_time < ${before}
          ${among ? sql`and trace_id = any(${among}::uuid[])` : sql`order by start_time limit ${TRACES_PER_DELETE}`}`;
      return rows.map((row) => row.id);
    };
    const candidates = await expired(null);
    if (candidates.length === 0) return false;
    await lockTraces(sql, projectId, candidates);
    // A span may have come for one of them before its lock was taken.
    const last = await purgeTraces(sql, projectId, await expired(candidates));
    await sql`update projects set purged_before = greatest(purged_before, ${last}::timestamptz + interval '1 ms') where id = ${projectId}`;
    return true;
  });
}

async function pruneCounts(db: Database, project: Project, now: Date): Promise<void> {
  const spansFrom = floorTo(retentionStart(project, now), DAY_MS);
  const historyFrom = floorTo(Math.min(+spansFrom, +now - HISTORY_DAYS * DAY_MS), DAY_MS);
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.counts})`;
    for (const grain of GRAINS_MINUTES) {
      const fineFrom = fineCountsKeptFrom(grain, now);
      const own = sql`project_id = ${project.id} and grain_minutes = ${grain}`;
      // Traces still stored must stay counted, in case the retention is raised before they are deleted.
      const oldestTrace = sql`(select date_bin('1 day', min(start_time), 'epoch') from traces where project_id = ${project.id})`;
      for (const [counts, keptFrom] of Object.entries({ entry_counts: historyFrom, trace_counts: spansFrom })) {
        const [{ before }] = await sql<[{ before: Date }]>`
          select least(${fineFrom ?? keptFrom}::timestamptz, ${fineFrom ? null : oldestTrace}) as before`;
        await sql`delete from ${sql(counts)} where ${own} and bucket < ${before}`;
        await sql`delete from count_versions where counts = ${counts} and ${own} and bucket < ${before}`;
      }
    }
  });
  // A row is in use a little after it was last marked: marks are cached, and a span may be a day ahead.
  const unusedSince = (from: Date): Date => new Date(+from - 3 * DAY_MS);
  await db.writer`delete from series where project_id = ${project.id} and last_used < ${unusedSince(historyFrom)}::date`;
  await db.writer`delete from resources where project_id = ${project.id} and last_used < ${unusedSince(spansFrom)}::date`;
  await db.writer`delete from rejections where project_id = ${project.id} and hour < ${historyFrom}`;
}

/** Drops whole days once no project keeps them, and deletes the traces of projects that keep less in small batches. */
export async function applyRetention(
  db: Database,
  projects: Project[],
  now: Date,
  mayWrite: MayWrite = ALWAYS,
): Promise<void> {
  const deadline = performance.now() + RUN_BUDGET_MS;
  const keptFrom = ({ retentionDays }: Project): number =>
    retentionDays === 0 ? 0 : Math.max(0, +now - retentionDays * DAY_MS);
  const keepers = projects.filter(({ retentionDays }) => retentionDays === 0);
  const expiring = projects.filter(({ retentionDays }) => retentionDays > 0);
  const longest = expiring.length > 0 ? Math.min(...expiring.map(keptFrom)) : 0;
  for (const project of expiring) await markPurged(db, project, floorTo(longest, DAY_MS));
  await dropPartitions(db, floorTo(longest, DAY_MS), keepers).catch((error: unknown) => {
    // A long query holds the table. That is no reason to skip the rest.
    if (errorCode(error) !== LOCK_NOT_AVAILABLE) throw error;
  });
  for (const project of projects) {
    // Where its day is about to be dropped, deleting a span would only make work.
    const before = keptFrom(project) === longest ? floorTo(longest, DAY_MS) : new Date(keptFrom(project));
    if (!(await mayWrite())) return;
    while (await purgeBatch(db, project.id, before)) if (performance.now() > deadline || !(await mayWrite())) return;
    await pruneCounts(db, project, now);
  }
}

/** Applies the retentions as they are stored. An import that lifts one waits until this has ended. */
export async function runRetention(db: Database, now: Date, mayWrite: MayWrite): Promise<void> {
  await db.writer.begin(async (sql) => {
    await sql`set local idle_in_transaction_session_timeout = 0`;
    await sql`select pg_advisory_xact_lock_shared(${LOCKS.retention})`;
    await applyRetention(db, await listProjects(db), now, mayWrite);
  });
}
