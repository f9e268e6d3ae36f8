import type { Database, Sql } from "../core/connect";
import { LOCKS } from "../core/locks";
import { SUM_COLUMNS } from "./changes";
import { issueChangesOf } from "./issue-changes";
import { fineCountsKeptFrom, GRAINS_MINUTES } from "./segments";

interface CountTable {
  counts: string;
  changes: string;
  /** The column that ends the primary key. */
  key: string;
  /** The columns that say what is counted, with their values in terms of a change. The rest follow from the first. */
  identity: Record<string, string>;
  measures: [count: string, ...sums: string[]];
  /** A further statement that reads the changes, as `moved`, before they are gone. */
  alongside?: string;
}

const TABLES: CountTable[] = [
  {
    counts: "entry_counts",
    changes: "entry_count_changes",
    key: "series_id",
    identity: { series_id: "series_id" },
    measures: ["entries", ...SUM_COLUMNS],
    alongside: `insert into issue_changes ${issueChangesOf("moved")}`,
  },
  {
    counts: "trace_counts",
    changes: "trace_count_changes",
    key: "series_hash",
    identity: { series: "series", series_hash: "encode(substr(sha256(series::text::bytea), 1, 16), 'hex')::uuid" },
    measures: ["traces"],
  },
];

async function foldTable(
  sql: Sql,
  { counts, changes, key, identity, measures, alongside = "select" }: CountTable,
  now: Date,
): Promise<number> {
  // A trace that comes in pieces takes back most of its own changes, so they are netted before each grain is written.
  // Their buckets get new versions all the same, since the entries' users may have changed.
  const [result] = await sql.unsafe<{ folded: number; emptied: string[] }[]>(
    `with moved as (delete from ${changes} returning *),
    alongside as (${alongside}),
    net as (
      select project_id, bucket as minute, ${Object.keys(identity)[0]}, ${measures.map((measure) => `sum(${measure})::bigint as ${measure}`)}
      from moved group by 1, 2, 3
    ),
    grained as (
      select *, date_bin(grain * interval '1 minute', minute, 'epoch') as bucket
      from net, unnest(array[${GRAINS_MINUTES}], $1::text[]::timestamptz[]) as grains (grain, kept_from)
      where minute >= kept_from
    ),
    written as (
      insert into ${counts} as counts (project_id, grain_minutes, bucket, ${Object.keys(identity)}, ${measures})
      select project_id, grain, bucket, ${Object.values(identity)}, ${measures.map((measure) => `sum(${measure})`)}
      from grained where ${measures.map((measure) => `${measure} <> 0`).join(" or ")}
      group by 1, 2, 3, 4
      on conflict (project_id, grain_minutes, bucket, ${key})
      do update set ${measures.map((measure) => `${measure} = counts.${measure} + excluded.${measure}`)}
      returning ctid as location, ${measures[0]} as remaining
    ),
    versioned as (
      insert into count_versions (project_id, counts, grain_minutes, bucket)
      select distinct project_id, '${counts}', grain, bucket from grained
      on conflict (project_id, counts, grain_minutes, bucket) do update set version = excluded.version
    )
    select (select count(*)::int from moved) as folded, array(select location::text from written where remaining = 0) as emptied`,
    [GRAINS_MINUTES.map((grain) => fineCountsKeptFrom(grain, now)?.toISOString() ?? "-infinity")],
  );
  if (result?.emptied.length) await sql`delete from ${sql(counts)} where ctid = any(${result.emptied}::text[]::tid[])`;
  return result?.folded ?? 0;
}

/** Moves the pending changes into the counts, unless another copy of the app is doing so. */
export async function foldCounts(db: Database, now: Date): Promise<void> {
  const folded = await db.writer.begin(async (sql) => {
    const [turn] = await sql<{ ours: boolean }[]>`select pg_try_advisory_xact_lock(${LOCKS.counts}) as ours`;
    let rows = 0;
    for (const table of turn?.ours ? TABLES : []) rows += await foldTable(sql, table, now);
    return rows;
  });
  // Every read scans these queues, and under load autovacuum comes by too seldom. Truncating would block ingest.
  if (folded > 1000) await db.writer`vacuum (skip_locked, truncate false) entry_count_changes, trace_count_changes`;
}

/** How many changes wait to be folded. */
export async function countPendingChanges(db: Database): Promise<number> {
  const [row] = await db.reader<{ pending: number }[]>`
    select ((select count(*) from entry_count_changes) + (select count(*) from trace_count_changes))::int as pending`;
  return row?.pending ?? 0;
}
