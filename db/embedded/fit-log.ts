import { readdir } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import postgres from "postgres";
import { type DiskSpace, measureDisk } from "./disk-space";

const MEGABYTE = 1024 * 1024;
const SEGMENT_MB = 16;
const SMALLEST_MB = 2 * SEGMENT_MB;
/** Random trace ids touch every index page, and each checkpoint makes Postgres log those pages whole again. */
const LARGEST_MB = 4096;
const EVERY_MS = 1000;

/** A third of the room that the log and new data share, in powers of two so that it seldom changes. */
export function logLimitMegabytes({ freeBytes, reserveBytes }: DiskSpace, logMegabytes: number): number {
  const share = ((freeBytes - reserveBytes) / MEGABYTE + logMegabytes) / 3;
  return Math.min(LARGEST_MB, 2 ** Math.floor(Math.log2(Math.max(SMALLEST_MB, share))));
}

async function logMegabytesIn(directory: string): Promise<number> {
  const names = await readdir(path.join(directory, "pg_wal"));
  return names.filter((name) => /^[\dA-F]{24}$/.test(name)).length * SEGMENT_MB;
}

async function setLimit(url: string, megabytes: number, logMegabytes: number): Promise<void> {
  const sql = postgres(url, { max: 1, connect_timeout: 5 });
  try {
    await sql.unsafe(`alter system set max_wal_size = '${megabytes}MB'`);
    await sql`select pg_reload_conf()`;
    // Only a checkpoint removes the excess, and with ingest refused the next one could be a quarter of an hour away.
    if (logMegabytes > megabytes) await sql`checkpoint`;
  } finally {
    await sql.end({ timeout: 1 });
  }
}

/** Keeps the write-ahead log within what the disk can spare, as that changes. Resolves to the function that stops. */
export async function keepLogFitted(directory: string, url: string, log: Logger): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  let [applied, trimmedAt] = [0, 0];

  async function fit(): Promise<void> {
    try {
      const [disk, used] = await Promise.all([measureDisk(directory), logMegabytesIn(directory)]);
      const megabytes = disk ? logLimitMegabytes(disk, used) : LARGEST_MB;
      // A deletion on a full disk makes the log overshoot its limit.
      if (megabytes === applied && !(disk?.isFull && used > trimmedAt)) return;
      await setLimit(url, megabytes, used);
      [applied, trimmedAt] = [megabytes, Math.max(megabytes, await logMegabytesIn(directory))];
    } catch (err) {
      // Postgres is away or the disk has no byte left, and each is reported elsewhere.
      log.debug({ err }, "The write-ahead log's limit could not be set");
    }
  }

  async function repeat(): Promise<void> {
    while (await sleep(EVERY_MS, true, { signal: stopping.signal }).catch(() => false)) await fit();
  }

  await fit();
  const repeating = repeat();
  return (): Promise<void> => {
    stopping.abort();
    return repeating;
  };
}
