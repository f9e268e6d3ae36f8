import { LRUCache } from "lru-cache";
import { DAY_MS, floorTo, MINUTE_MS } from "@/lib/base/time";
import { errorCode } from "@/lib/base/user-error";
import { isOneOf } from "@/lib/base/values";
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

/** Only days since this long ago get a partition each, so that years of scattered dates cannot make thousands. */
const DAILY_FOR_MS = 35 * DAY_MS;
/** Citus passes on a worker's failed COPY as an internal error. */
const MAYBE_NO_PARTITION = ["23514", "XX000"];

/** A recent day alone, or an older one with the whole gap that it lies in. */
function partitionFor(parent: string, day: number, others: Partition[]): Partition {
  const dailyFrom = +floorTo(Date.now() - DAILY_FOR_MS, DAY_MS);
  const stamp = (time: number): string => new Date(time).toISOString().slice(0, 10).replaceAll("-", "");
  if (day >= dailyFrom)
    return { name: `${parent}_${stamp(day)}`, parent, from: new Date(day), to: new Date(day + DAY_MS) };
  const from = Math.max(0, ...others.map(({ to }) => +to).filter((end) => end <= day));
  const to = Math.min(dailyFrom, ...others.map((other) => +(other.from ?? 0)).filter((start) => start > day));
  return { name: `${parent}_before_${stamp(to)}`, parent, from: new Date(from), to: new Date(to) };
}

async function ensurePartitions(db: Database, days: number[]): Promise<void> {
  await db.writer.begin(async (sql) => {
    await sql`select pg_advisory_xact_lock(${LOCKS.partitions})`;
    const partitions = await listPartitions(sql);
    for (const table of PARTITIONED_TABLES) {
      const known = partitions.filter(({ parent }) => parent === table);
      for (const day of days) {
        if (known.some(({ from, to }) => +(from ?? 0) <= day && day < +to)) continue;
        const partition = partitionFor(table, day, known);
        await createPartition(sql, partition);
        known.push(partition);
      }
    }
  });
}

/** Runs a transaction once spans that start at these times (in milliseconds) have a partition to go to. */
export async function withPartitions<Result>(
  db: Database,
  times: number[],
  write: () => Promise<Result>,
): Promise<Result> {
  const ready = readyDays.get(db) ?? new LRUCache<number, true>({ max: 1000, ttl: MINUTE_MS });
  readyDays.set(db, ready);
  const days = [...new Set(times.map((time) => Math.floor(time / DAY_MS) * DAY_MS))];
  const unknown = days.filter((day) => !ready.has(day));
  if (unknown.length > 0) await ensurePartitions(db, unknown);
  for (const day of unknown) ready.set(day, true);
  try {
    return await write();
  } catch (error) {
    // Retention drops an old day that holds nothing of the projects that would keep it.
    if (!isOneOf(MAYBE_NO_PARTITION, errorCode(error))) throw error;
    await ensurePartitions(db, days);
    return write();
  }
}
