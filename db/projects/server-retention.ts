import type { Database } from "../core/connect";

/** Days, or 0 for ever. Null until someone chooses one for a database from before it was stored, which keeps everything. */
export async function findServerRetention(db: Database): Promise<number | null> {
  const [row] = await db.reader<{ days: number | null }[]>`select retention_days as days from server_settings`;
  return row?.days ?? null;
}

export async function setServerRetention(db: Database, days: number): Promise<void> {
  await db.writer`update server_settings set retention_days = ${days}`;
}
