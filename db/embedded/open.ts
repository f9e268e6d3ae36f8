import { access, constants, mkdir } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { Logger } from "pino";
import { errorCode, UserError } from "@/lib/base/user-error";
import { clusterUrl, prepareCluster } from "./cluster";
import { keepLogFitted } from "./fit-log";
import { freePort } from "./free-port";
import { type Lock, tryLock, visitHolder } from "./lock";
import { supervise } from "./supervise";

export interface DatabaseServer {
  url: string;
  /** Where the pages are of the server that this database is borrowed from. */
  publicUrl?: string;
  close(): Promise<void>;
}

export interface EmbeddedOptions {
  dataDir: string;
  /** A server must have the directory to itself. A command shares the Postgres of whoever has it. */
  role: "server" | "command";
  log: Logger;
  /** A server tells this to the commands that visit it. */
  publicUrl?: string;
}

/** How long a server waits for a predecessor that is on its way out. */
const PATIENCE_MS = 2000;

export async function openEmbedded(options: EmbeddedOptions): Promise<DatabaseServer> {
  const { dataDir, role } = options;
  await ensureWritable(dataDir);
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const lock = await tryLock(dataDir);
    if (lock) return own(lock, options);
    const holder = await visitHolder(dataDir);
    if (!holder) continue;
    if (role === "command") {
      return {
        url: await clusterUrl(dataDir, holder.port),
        publicUrl: holder.publicUrl,
        close: async (): Promise<void> => holder.leave(),
      };
    }
    holder.leave();
    if (Date.now() > deadline) {
      throw new UserError(
        `Another Lastword (process ${holder.pid}) is already using ${dataDir}. Stop it, or set DATA_DIR to another directory.`,
      );
    }
    await sleep(100);
  }
}

async function ensureWritable(dataDir: string): Promise<void> {
  try {
    await mkdir(dataDir, { recursive: true });
    await access(dataDir, constants.W_OK);
  } catch (error) {
    throw new UserError(`Cannot write to ${dataDir} (${errorCode(error)}). Set DATA_DIR to a directory of your own.`);
  }
}

async function own(lock: Lock, { dataDir, role, log, publicUrl }: EmbeddedOptions): Promise<DatabaseServer> {
  try {
    const cluster = await prepareCluster(dataDir);
    const port = await freePort();
    const url = await clusterUrl(dataDir, port);
    const stop = await supervise(cluster, port, log);
    const stopFitting = await keepLogFitted(cluster.directory, url, log);
    lock.announce({ pid: process.pid, port, publicUrl });
    return {
      url,
      close: async (): Promise<void> => {
        // Someone asked a server to stop. A command merely finished first, so it lets the others finish too.
        if (role === "command") await lock.unvisited();
        lock.withdraw();
        await stopFitting();
        await stop();
        lock.release();
      },
    };
  } catch (error) {
    lock.release();
    throw error;
  }
}
