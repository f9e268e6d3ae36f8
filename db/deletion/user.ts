import { deleteTraces, TRACES_PER_DELETE } from "../ingest/delete-traces";
import { settleTraces } from "../ingest/settle";
import type { QueryScope } from "../queries/scope";

/** The traces that the filter `user=` finds, at any time: also those that retention has hidden but not yet deleted. */
export async function countUserTraces({ db, project }: QueryScope, user: string): Promise<number> {
  await settleTraces(db, db.writer, project.id);
  const [{ traces }] = await db.reader<[{ traces: number }]>`
    select count(distinct trace_id)::int as traces from entries where project_id = ${project.id} and user_id = ${user}`;
  return traces;
}

/** Deletes those traces whole, a batch at a time, and returns how many. If it is cut off, asking again goes on. */
export async function deleteUserTraces({ db, project }: QueryScope, user: string): Promise<number> {
  await settleTraces(db, db.writer, project.id);
  // Listed once, so that a user who is still sending cannot keep this going.
  const traces = await db.writer<{ id: string }[]>`
    select distinct trace_id as id from entries where project_id = ${project.id} and user_id = ${user}`;
  let deleted = 0;
  while (traces.length > 0) {
    const ids = traces.splice(-TRACES_PER_DELETE).map((row) => row.id);
    deleted += await deleteTraces(db, project.id, ids);
  }
  return deleted;
}
