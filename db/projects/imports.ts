import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";

/** Before an import stores anything: a project that never held a trace will hold only imports. */
export async function noteImport(db: Database, projectId: number): Promise<void> {
  await db.writer`
    update projects set holds_only_imports = true
    where id = ${projectId} and purged_before is null and not exists (select 1 from traces where project_id = ${projectId})`;
}

export async function noteLiveTraffic(db: Database, projectId: number): Promise<void> {
  await db.writer`update projects set holds_only_imports = false where id = ${projectId} and holds_only_imports`;
}

/** Has the project keep everything, unless it has had live traffic. Returns whether it does. */
export function keepImportsForEver(db: Database, projectId: number): Promise<boolean> {
  return db.writer.begin(async (sql) => {
    // A run that read the shorter retention would delete what is stored next.
    await sql`select pg_advisory_xact_lock(${LOCKS.retention})`;
    return (await sql`update projects set retention_days = 0 where id = ${projectId} and holds_only_imports`).count > 0;
  });
}
