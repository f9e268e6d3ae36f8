import { DAY_MS, floorTo } from "@/lib/base/time";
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

const readyDays = new WeakMap<Database, Set<number>>();

class DaysNotReady extends Error {
  constructor(readonly days: number[]) {
    super("These days may have no partition.");
  }
}

/** To be called before rows are written, with their times in milliseconds. */
export type NeedPartitions = (times: number[]) => void;

/**
 * Runs a transaction, and again once the partitions that it needs are made. Only the transaction knows which those
 * are: an entry may lie on another day than its span, whose clock was fast.
 */
export async function withPartitions<Result>(
  db: Database,
  write: (need: NeedPartitions) => Promise<Result>,
): Promise<Result> {
  const ready = readyDays.get(db) ?? new Set<number>();
  readyDays.set(db, ready);
  const need: NeedPartitions = (times) => {
    const days = [...new Set(times.map((time) => Math.floor(time / DAY_MS)))].filter((day) => !ready.has(day));
    if (days.length > 0) throw new DaysNotReady(days);
  };
  for (let isFirstFailure = true; ; ) {
    try {
      return await write(need);
    } catch (error) {
      if (error instanceof DaysNotReady) {
        await ensurePartitions(
          db,
          error.days.map((day) => day * DAY_MS),
        );
        for (const day of error.days) ready.add(day);
      } else if (isFirstFailure && isOneOf(MAYBE_NO_PARTITION, errorCode(error))) {
        // Retention drops an old day that holds nothing of the projects that would keep it.
        ready.clear();
        isFirstFailure = false;
      } else throw error;
    }
  }
}
