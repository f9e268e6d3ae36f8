import { randomUUID } from "node:crypto";
import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";
import { foldCounts } from "../counts/fold";
import { GRAINS_MINUTES } from "../counts/segments";
import { outdateSeries } from "../counts/series";
import { syncIssues } from "../counts/sync-issues";

/** By then the counts and the issues have caught up, also where another copy of the app had the turn. */
const SWEEP_DELAY_MS = 5000;

type FindUnused = (sql: Sql, projectId: number) => Promise<string[]>;

/** Every entry is counted, and counts outlive entries. */
const unusedSeries: FindUnused = async (sql, projectId) => {
  const rows = await sql<{ id: string }[]>`
    select id::text from (
      select id from series where project_id = ${projectId}
      except select series_id from entry_counts where project_id = ${projectId} and grain_minutes = ${GRAINS_MINUTES[0]}
      except select series_id from entry_count_changes
      except select series_id from issue_changes
    ) unused`;
  return rows.map(({ id }) => id);
};

const unusedResources: FindUnused = async (sql, projectId) => {
  const all = await sql<{ id: string }[]>`select id::text from resources where project_id = ${projectId}`;
  const rows = await sql<{ id: string }[]>`
    select resource_id::text as id from spans where project_id = ${projectId} group by resource_id`;
  const used = new Set(rows.map(({ id }) => id));
  return all.map(({ id }) => id).filter((id) => !used.has(id));
};

/**
 * A batch on its way in may be about to use a row. So the rows are first doubted, between batches, and go only if a
 * second search finds them unused and no batch has cleared the doubt. Ingest waits for neither search.
 */
async function deleteUnused(db: Database, projectId: number, table: string, findUnused: FindUnused): Promise<void> {
  const betweenBatches = (work: (sql: Sql) => PromiseLike<unknown>): Promise<unknown> =>
    db.writer.begin(async (sql) => {
      await sql`select pg_advisory_xact_lock(${LOCKS.catalog}, ${projectId})`;
      await work(sql);
    });
  const sweep = randomUUID();
  const doubted = await findUnused(db.writer, projectId);
  if (doubted.length === 0) return;
  await betweenBatches(
    (sql) => sql`update ${sql(table)} set doubted_by = ${sweep} where id = any(${doubted}::bigint[])`,
  );
  const unused = await findUnused(db.writer, projectId);
  await betweenBatches(async (sql) => {
    const { count } =
      await sql`delete from ${sql(table)} where id = any(${unused}::bigint[]) and doubted_by = ${sweep}`;
    if (count > 0 && table === "series") await outdateSeries(sql, projectId);
  });
}

/** Deletes the series, resources and issues that no stored trace or count of the project needs any more. */
export async function sweepProject(db: Database, projectId: number, now: Date): Promise<void> {
  await foldCounts(db, now);
  await syncIssues(db);
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.issues})`;
    await sql`delete from issues where project_id = ${projectId} and first_seen is null`;
  });
  await deleteUnused(db, projectId, "series", unusedSeries);
  await deleteUnused(db, projectId, "resources", unusedResources);
}

/** Belongs in the transaction that removes the rows, so that no restart can lose it. */
export async function requestSweep(sql: Sql, projectId: number): Promise<void> {
  await sql`
    insert into sweeps select id, date_trunc('milliseconds', clock_timestamp()) from projects where id = ${projectId}
    on conflict (project_id) do update set requested_at = excluded.requested_at`;
}

export async function runSweeps(db: Database, now: Date): Promise<void> {
  const due = await db.writer<{ id: number; requested: Date }[]>`
    select project_id as id, requested_at as requested from sweeps where requested_at < ${new Date(+now - SWEEP_DELAY_MS)}`;
  for (const { id, requested } of due) {
    await sweepProject(db, id, now);
    await db.writer`delete from sweeps where project_id = ${id} and requested_at = ${requested}`;
  }
}
