import { DISK_PARTS, type DiskPart, type DiskUse } from "@/lib/projects/disk-use";
import type { Database } from "../core/connect";
import { isDistributed } from "../core/distribute";

function partOf(table: string): DiskPart {
  if (["spans", "span_logs", "resources"].includes(table)) return "spans";
  if (["traces", "entries"].includes(table)) return "lists";
  return table === "series" || /_counts?(_changes)?$/.test(table) ? "counts" : "other";
}

/** From the sizes of the files and the daily counts, so it reads no span. */
export async function diskUse({ reader: sql }: Database): Promise<DiskUse> {
  const size = (await isDistributed(sql))
    ? sql`case when c.oid in (select logicalrelid from pg_dist_partition) then citus_total_relation_size(c.oid, false) else pg_total_relation_size(c.oid) end`
    : sql`pg_total_relation_size(c.oid)`;
  const [tables, projects] = await Promise.all([
    sql<{ name: string; bytes: number }[]>`
      select coalesce(pg_partition_root(c.oid), c.oid)::regclass::text as name,
        coalesce(sum(${size}), 0)::float8 as bytes
      from pg_class c join pg_namespace n on n.oid = c.relnamespace
      where n.nspname = current_schema() and c.relkind = 'r' group by 1`,
    sql<{ slug: string; name: string; traces: number }[]>`
      select p.slug, p.name, coalesce(sum(c.traces), 0)::float8 as traces
      from projects p left join (
        select project_id, bucket, traces from trace_counts where grain_minutes = 1440
        union all select project_id, bucket, traces from trace_count_changes
      ) c on c.project_id = p.id and c.bucket >= coalesce(date_bin('1 day', p.purged_before, 'epoch'), '-infinity')
      group by p.id, p.slug, p.name order by traces desc, p.id`,
  ]);
  const parts = Object.fromEntries(DISK_PARTS.map((part) => [part, 0])) as DiskUse["parts"];
  for (const { name, bytes } of tables) parts[partOf(name)] += bytes;
  const allTraces = projects.reduce((total, { traces }) => total + traces, 0);
  const bytesPerTrace = allTraces > 0 ? (parts.spans + parts.lists + parts.counts) / allTraces : 0;
  return {
    bytes: tables.reduce((total, { bytes }) => total + bytes, 0),
    parts,
    projects: projects.map((project) => ({ ...project, estimated_bytes: Math.round(project.traces * bytesPerTrace) })),
  };
}

export async function databaseBytes({ reader: sql }: Database): Promise<number> {
  const [{ bytes }] = await sql<[{ bytes: number }]>`select pg_database_size(current_database())::float8 as bytes`;
  return bytes;
}
