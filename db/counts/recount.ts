import { DAY_MS, floorTo } from "@/lib/base/time";
import { type Project, retentionStart } from "@/lib/model/project";
import type { Database } from "../core/connect";
import { LOCKS } from "../core/locks";
import { holdShardsStill } from "../core/shard-snapshot";
import { entryCountChanges, traceCountChanges } from "./changes";
import { foldCounts } from "./fold";

/** Rebuilds a project's counts from its entries and traces, a day at a time, while ingest goes on. */
export async function recount(db: Database, project: Project, now: Date): Promise<void> {
  // Where retention has deleted part of a day, the counts are all that is left of it.
  const firstDay = floorTo(+retentionStart(project, now) + DAY_MS - 1, DAY_MS);
  const days = await db.writer<{ day: Date }[]>`
    select date_bin('1 day', time, 'epoch') as day from (
      select start_time from traces where project_id = ${project.id}
      union all select start_time from entries where project_id = ${project.id}
      union all select bucket from entry_counts where project_id = ${project.id} and grain_minutes = 1440
      union all select bucket from trace_counts where project_id = ${project.id} and grain_minutes = 1440
    ) as known (time)
    where time >= ${firstDay} group by 1 order by 1`;
  for (const { day } of days) {
    await db.writer.begin(async (sql) => {
      await sql`select pg_advisory_xact_lock(${LOCKS.counts})`;
      await holdShardsStill(sql);
      const inDay = (column: string): string => `project_id = $1 and ${column} >= $2 and ${column} < $3`;
      const tables = ["entry_counts", "entry_count_changes", "trace_counts", "trace_count_changes", "count_versions"];
      // One statement sees one snapshot: a batch is either in the recount or in the changes that it leaves.
      await sql.unsafe(
        `with ${tables.map((table) => `cleared_${table} as (delete from ${table} where ${inDay("bucket")})`)},
        day_entries as not materialized (select * from entries where ${inDay("start_time")}),
        day_traces as not materialized (select * from traces where ${inDay("start_time")}),
        counted as (${entryCountChanges("day_entries", 1)})
        ${traceCountChanges("day_traces", 1)}`,
        [project.id, day, new Date(+day + DAY_MS)],
      );
    });
    await foldCounts(db, now);
  }
}
