import type { Erasure } from "@/lib/projects/erasure";
import type { ContentPolicy } from "@/lib/spans/types";
import type { Database } from "../core/connect";
import { findContentPolicy } from "../ingest/content-policy";
import { lockTraces } from "../ingest/lock-traces";
import { TraceWriter } from "../ingest/trace-writer";
import { eraseOutlivingNames, eraseQuotedNames } from "./erase-names";
import { eraseTraces } from "./erase-traces";
import { nextTraces } from "./next-traces";
import { RUN_BUDGET_MS } from "./retention";
import { requestSweep, sweepProject } from "./sweep";

/** A request that was read while capture was still on has this long to be committed. */
export const ERASURE_DELAY_MS = 10_000;

export async function findErasure(db: Database, projectId: number): Promise<Erasure | null> {
  const [row] = await db.reader<{ requested: Date; finished: Date | null; done: number; total: number }[]>`
    select requested_at as requested, finished_at as finished, traces_done as done, traces_total as total
    from erasures where project_id = ${projectId}`;
  if (!row) return null;
  return {
    requested_at: row.requested.toISOString(),
    finished_at: row.finished?.toISOString() ?? null,
    traces_done: row.done,
    traces_total: row.finished ? row.done : Math.max(row.total, row.done),
  };
}

/** Starts from the first trace, also if an erasure is under way. Returns false while capture is on. */
export function requestErasure(db: Database, projectId: number, now: Date): Promise<boolean> {
  return db.writer.begin(async (sql) => {
    const [{ traces }] = await sql<[{ traces: number }]>`
      select count(*)::int as traces from traces where project_id = ${projectId}`;
    const { count } = await sql`
      insert into erasures (project_id, requested_at, traces_total)
      select id, ${now}, ${traces} from projects where id = ${projectId} and not capture_content
      on conflict (project_id) do update
      set requested_at = excluded.requested_at, traces_total = excluded.traces_total, finished_at = null,
        after_trace_id = null, traces_done = 0`;
    return count > 0;
  });
}

interface Pending {
  projectId: number;
  requested: Date;
  started: boolean;
}

/** Notes how far it got in the same transaction. Returns whether there may be more. */
function eraseBatch(db: Database, { projectId, requested }: Pending, policy: ContentPolicy): Promise<boolean> {
  return TraceWriter.run(db, projectId, async (writer) => {
    const { sql } = writer;
    // Copies of the app take turns.
    const [progress] = await sql<{ after: string | null }[]>`
      select after_trace_id as after from erasures
      where project_id = ${projectId} and requested_at = ${requested} and finished_at is null for update`;
    const ids = progress ? await nextTraces(sql, projectId, progress.after) : [];
    if (ids.length === 0) return false;
    await lockTraces(sql, projectId, ids);
    await eraseTraces(writer, ids, policy);
    await sql`
      update erasures set after_trace_id = ${ids.at(-1) ?? null}, traces_done = traces_done + ${ids.length}
      where project_id = ${projectId}`;
    return true;
  });
}

async function finish(
  db: Database,
  { projectId, requested }: Pending,
  policy: ContentPolicy,
  now: Date,
): Promise<void> {
  await eraseQuotedNames(db, projectId, policy);
  await sweepProject(db, projectId, now);
  await eraseOutlivingNames(db, projectId, policy);
  await db.writer.begin(async (sql) => {
    await sql`
      update erasures set finished_at = ${now}
      where project_id = ${projectId} and requested_at = ${requested} and finished_at is null`;
    await requestSweep(sql, projectId);
  });
}

/** Works on the erasures that were asked for, for a few seconds. The next run goes on, in any copy of the app. */
export async function runErasures(db: Database, now: Date, budgetMs: number = RUN_BUDGET_MS): Promise<void> {
  const deadline = performance.now() + budgetMs;
  const waiting = await db.writer<Pending[]>`
    select project_id as "projectId", requested_at as requested, after_trace_id is not null as started from erasures
    where finished_at is null and requested_at <= ${new Date(+now - ERASURE_DELAY_MS)} order by requested_at`;
  for (const pending of waiting) {
    const stored = await findContentPolicy(db, pending.projectId);
    if (!stored) continue;
    const policy = { ...stored, captureContent: false };
    // Also before the first batch: any sweep from then on may delete the series that tell which names to look for.
    if (!pending.started) await eraseQuotedNames(db, pending.projectId, policy);
    while (await eraseBatch(db, pending, policy)) if (performance.now() > deadline) return;
    await finish(db, pending, policy, now);
  }
}
