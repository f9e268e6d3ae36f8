import { sql } from "drizzle-orm";
import type { Database } from "../core/connect";

/** Where background jobs find their work. Each may hold rows that are not due yet, but must hold all that are. */
const QUEUES = {
  entry_changes: "entry_count_changes",
  trace_changes: "trace_count_changes",
  issue_changes: "issue_changes",
  unexplained_alerts: "alerts where not explained",
  deliveries: "deliveries where state = 'pending'",
  incidents: "incidents where refresh_at is not null",
  erasures: "erasures where finished_at is null",
  sweeps: "sweeps",
  deleted_projects: "deleted_projects",
};

export type Queue = keyof typeof QUEUES;

const LOOK = sql.raw(
  `select ${Object.entries(QUEUES).map(([name, rows]) => `exists (select from ${rows}) as ${name}`)}`,
);

/** Whether each has rows. It uses the pool of the small tables, which neither ingest nor pages can fill. */
export async function lookAtQueues(db: Database): Promise<Record<Queue, boolean>> {
  const [row] = await db.orm.execute<Record<Queue, boolean>>(LOOK);
  return row as Record<Queue, boolean>;
}
