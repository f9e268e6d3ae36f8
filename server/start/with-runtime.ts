import path from "node:path";
import type { Database } from "@/db/core/connect";
import { migrate } from "@/db/core/migrate";
import { type DatabaseServer, openEmbedded } from "@/db/embedded/open";
import { UserError } from "@/lib/base/user-error";
import { createIngest } from "../ingest/ingest";
import { checkDisk, databaseDisk, describeFullDisk } from "../runtime/disk";
import { createLog, type Logger } from "../runtime/log";
import { PACKAGE_ROOT } from "../runtime/package-root";
import type { Runtime } from "../runtime/runtime";
import { lostConnection, safeError } from "../runtime/safe-error";
import type { Settings } from "../runtime/settings";
import { reachDatabase } from "./reach-database";

export const MIGRATIONS_FOLDER: string = path.join(PACKAGE_ROOT, "db", "migrations");

type Role = "server" | "command";

class LostDatabase extends UserError {}

/** A handler of rejections that adds, if the database was lost, what that means for the command's work. */
export function ifDatabaseLost(consequence: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof LostDatabase ? new UserError(`${error.message} ${consequence}`) : error;
  };
}

/** DATABASE_URL if it is set, else the embedded Postgres, which a command shares with whoever already runs it. */
export async function openDatabaseServer(settings: Settings, log: Logger, role: Role): Promise<DatabaseServer> {
  if (settings.databaseUrl) return { url: settings.databaseUrl, close: async (): Promise<void> => {} };
  return openEmbedded({
    dataDir: settings.dataDir,
    role,
    log,
    publicUrl: role === "server" ? settings.publicUrl : undefined,
  }).catch(async (error: unknown) => {
    // Postgres cannot write down why it failed on a full disk.
    const disk = await databaseDisk(settings);
    if (!disk?.isFull) throw error;
    throw new UserError(`${(error as Error).message}\n${describeFullDisk(disk)} Free some space, and try again.`);
  });
}

/** Runs `work` on the database as it is, without migrating. Works whether or not a server is running on it. */
export async function withDatabase<T>(
  settings: Settings,
  work: (db: Database, log: Logger, server: DatabaseServer) => Promise<T>,
  role: Role = "command",
): Promise<T> {
  const log = createLog(settings.logLevel);
  const server = await openDatabaseServer(settings, log, role);
  let db: Database | undefined;
  try {
    db = await reachDatabase(server.url);
    return await work(db, log, server);
  } catch (error) {
    if (role === "server" || !lostConnection(error)) throw error;
    throw new LostDatabase(
      settings.databaseUrl
        ? `The connection to the database was lost (${safeError(error).message}).`
        : "The database stopped, as it does with the server that runs it.",
    );
  } finally {
    await db?.close();
    await server.close();
  }
}

/** Like `withDatabase`, on a migrated database and with ingest ready. Most commands want this one. */
export function withRuntime<T>(
  settings: Settings,
  work: (runtime: Runtime) => Promise<T>,
  role: Role = "command",
): Promise<T> {
  return withDatabase(
    settings,
    async (db, log, server) => {
      await migrate(db, MIGRATIONS_FOLDER).catch(explainFailedMigration);
      const ingest = createIngest({
        db,
        log,
        requireKey: settings.mode === "team",
        checkDisk: () => checkDisk(settings),
      });
      return work({ settings, db, log, ingest, runningAt: server.publicUrl });
    },
    role,
  );
}

function explainFailedMigration(error: unknown): never {
  const { code, message } = safeError(error);
  if (error instanceof UserError || !code || lostConnection(error)) throw error;
  throw new UserError(`Cannot bring the database's tables up to date: ${message} (${code}). Nothing was changed.`);
}
