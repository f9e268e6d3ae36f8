import { LRUCache } from "lru-cache";
import { DAY_MS, MINUTE_MS } from "@/lib/base/time";
import type { Database, Sql } from "./connect";
import { LOCKS } from "./locks";

const PARTITIONED_TABLES = ["spans", "entries"] as const;

export interface Partition {
  name: string;
  parent: string;
  /** Null for the partition that holds everything early. */
  from: Date | null;
  to: Date;
}

export async function listPartitions(sql: Sql): Promise<Partition[]> {
  return await sql<Partition[]>`
    select c.relname as name, i.inhparent::regclass::text as parent,
      substring(bound from 'FROM \\(''(.*?)''')::timestamptz as "from", substring(bound from 'TO \\(''(.*?)''')::timestamptz as "to"
    from pg_inherits i join pg_class c on c.oid = i.inhrelid, pg_get_expr(c.relpartbound, c.oid) as bound
    where i.inhparent = any(${PARTITIONED_TABLES}::regclass[])`;
}

/** Attaching, unlike "partition of", does not block readers and writers. */
export async function createPartition(sql: Sql, { name, parent, from, to }: Partition): Promise<void> {
  const bound = (time: Date | null): string => (time ? `'${time.toISOString()}'` : "minvalue");
  await sql`create table ${sql(name)} (like ${sql(parent)})`;
  await sql`alter table ${sql(parent)} attach partition ${sql(name)} for values ${sql.unsafe(`from (${bound(from)}) to (${bound(to)})`)}`;
}

// Short-lived, since retention in another copy of the app may drop a day.
const readyDays = new WeakMap<Database, LRUCache<number, true>>();

/** Makes sure that spans starting at these times (in milliseconds) have a partition to go to. */
export async function ensurePartitions(db: Database, times: number[]): Promise<void> {
  const ready = readyDays.get(db) ?? new LRUCache<number, true>({ max: 1000, ttl: MINUTE_MS });
  readyDays.set(db, ready);
  const days = [...new Set(times.map((time) => Math.floor(time / DAY_MS) * DAY_MS))].filter((day) => !ready.has(day));
  if (days.length === 0) return;
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.partitions})`;
    const partitions = await listPartitions(sql);
    for (const day of days) {
      const [from, to] = [new Date(day), new Date(day + DAY_MS)];
      for (const table of PARTITIONED_TABLES) {
        if (partitions.some((known) => known.parent === table && +(known.from ?? 0) <= day && day < +known.to))
          continue;
        const name = `${table}_${from.toISOString().slice(0, 10).replaceAll("-", "")}`;
        await createPartition(sql, { name, parent: table, from, to });
      }
    }
  });
  for (const day of days) ready.set(day, true);
}
