import { MINUTE_MS } from "@/lib/base/time";
import { DEFAULT_PROJECT } from "@/lib/model/links";
import type { Project } from "@/lib/model/project";
import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";
import { listTables } from "../core/tables";
import { DELETED_BY_TRACE, purgeTraces, TRACES_PER_DELETE } from "./delete-traces";
import { ALWAYS, type MayWrite } from "./may-write";
import { RUN_BUDGET_MS } from "./retention";

/** A batch that was on its way in may still commit, so the sweep is repeated for this long. */
export const LATE_BATCH_MS = 2 * MINUTE_MS;

/** The project is out of reach at once. Links without a project need a default one, so that starts again, empty. */
export async function deleteProject(db: Database, { id, slug }: Pick<Project, "id" | "slug">): Promise<void> {
  await db.writer.begin(async (sql) => {
    if ((await sql`delete from projects where id = ${id}`).count === 0) return;
    await sql`insert into deleted_projects (id) values (${id})`;
    if (slug === DEFAULT_PROJECT) await sql`insert into projects (slug, name) values (${slug}, 'Default')`;
  });
}

/** Returns whether there may be more. */
function purgeBatch(db: Database, projectId: number): Promise<boolean> {
  return db.writer.begin(async (sql) => {
    // Copies of the app take turns.
    await sql`select from deleted_projects where id = ${projectId} for update`;
    const traces = await sql<{ id: string }[]>`
      select trace_id as id from traces where project_id = ${projectId} order by start_time limit ${TRACES_PER_DELETE}`;
    await purgeTraces(
      sql,
      projectId,
      traces.map((row) => row.id),
    );
    return traces.length > 0;
  });
}

/** The tables that ingest writes have no foreign key to cascade along. */
async function purgeRest(db: Database, projectId: number): Promise<void> {
  const tables = (await listTables(db.writer)).filter(
    ({ name, columns, references }) =>
      columns.includes("project_id") && !references.includes("projects") && !DELETED_BY_TRACE.includes(name),
  );
  for (const { name } of tables) {
    await db.writer.begin(async (sql) => {
      await sql`select pg_advisory_xact_lock(${LOCKS.counts})`;
      await sql`delete from ${sql(name)} where project_id = ${projectId}`;
    });
  }
}

export async function purgeDeletedProjects(db: Database, now: Date, mayWrite: MayWrite = ALWAYS): Promise<void> {
  const deadline = performance.now() + RUN_BUDGET_MS;
  for (const { id } of await db.writer<{ id: number }[]>`select id from deleted_projects order by id`) {
    if (!(await mayWrite())) return;
    while (await purgeBatch(db, id)) if (performance.now() > deadline || !(await mayWrite())) return;
    await purgeRest(db, id);
    await db.writer`delete from deleted_projects where id = ${id} and deleted_at < ${new Date(+now - LATE_BATCH_MS)}`;
  }
}
