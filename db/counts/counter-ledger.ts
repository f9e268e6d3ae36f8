import type { TimeWindow } from "@/lib/base/time";
import type { Cell } from "@/lib/model/counter-marks";
import type { Sql } from "../core/connect";
import type { QueryScope } from "../core/scope";

export interface Ledger extends TimeWindow {
  marks: Cell[];
}

interface StoredLedger extends Ledger {
  afterDeletion: boolean;
  version: string;
}

export async function readLedger({ db, project }: QueryScope): Promise<StoredLedger | undefined> {
  const [row] = await db.reader<(Omit<StoredLedger, "marks"> & { marks: string })[]>`
    select counted_from as from, counted_until as to, marks, traces_deleted as "afterDeletion", xmin::text as version
    from counter_ledgers where project_id = ${project.id}`;
  return row && { ...row, marks: JSON.parse(row.marks) };
}

/** False if another copy of the app, or a deletion, has written it since `version` was read. */
export async function replaceLedger(
  { db, project }: QueryScope,
  version: string | undefined,
  { from, to, marks }: Ledger,
): Promise<boolean> {
  const written = await db.writer`
    insert into counter_ledgers as stored (project_id, counted_from, counted_until, marks)
    values (${project.id}, ${from}, ${to}, ${JSON.stringify(marks)})
    on conflict (project_id) do update
    set (counted_from, counted_until, marks, traces_deleted) = (excluded.counted_from, excluded.counted_until, excluded.marks, false)
    where stored.xmin::text = ${version ?? ""}`;
  return written.count > 0;
}

/** Call it in the transaction that takes traces out of the counts. */
export async function noteDeletion(sql: Sql, projectId: number): Promise<void> {
  await sql`update counter_ledgers set traces_deleted = true where project_id = ${projectId}`;
}
