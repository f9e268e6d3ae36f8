import path from "node:path";
import { checkServer } from "@/db/check-server";
import { connect, type Database } from "@/db/connect";
import { type DatabaseServer, openEmbedded } from "@/db/embedded/open";
import { migrate } from "@/db/migrate";
import { UserError } from "@/lib/user-error";
import { createIngest } from "./ingest/ingest";
import { createLog, type Logger } from "./log";
import { PACKAGE_ROOT } from "./package-root";
import type { Runtime } from "./runtime";
import { safeError } from "./safe-error";
import type { Settings } from "./settings";

export const MIGRATIONS_FOLDER: string = path.join(PACKAGE_ROOT, "db", "migrations");

type Role = "server" | "command";

/** DATABASE_URL if it is set, else the embedded Postgres, which a command shares with whoever already runs it. */
export async function openDatabaseServer(settings: Settings, log: Logger, role: Role): Promise<DatabaseServer> {
  if (settings.databaseUrl) return { url: settings.databaseUrl, close: async (): Promise<void> => {} };
  return openEmbedded({ dataDir: settings.dataDir, role, log });
}

/** Runs `work` on the database as it is, without migrating. Works whether or not a server is running on it. */
export async function withDatabase<T>(
  settings: Settings,
  work: (db: Database, log: Logger) => Promise<T>,
  role: Role = "command",
): Promise<T> {
  const log = createLog(settings.logLevel);
  const server = await openDatabaseServer(settings, log, role);
  let db: Database | undefined;
  try {
    db = await reach(server.url);
    return await work(db, log);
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
    async (db, log) => {
      await migrate(db, MIGRATIONS_FOLDER);
      const ingest = createIngest({ db, log, requireKey: settings.mode === "team" });
      return work({ settings, db, log, ingest });
    },
    role,
  );
}

async function reach(url: string): Promise<Database> {
  const db = parseAndConnect(url);
  try {
    await checkServer(db.reader);
    return db;
  } catch (error) {
    await db.close();
    const { host, port, database } = db.reader.options;
    throw new UserError(`Cannot use the database at ${host}:${port}/${database}: ${safeError(error).message}`);
  }
}

function parseAndConnect(url: string): Database {
  try {
    return connect(url);
  } catch (error) {
    if (error instanceof Error && "syscall" in error) {
      throw new UserError(`Cannot read a certificate file that DATABASE_URL names: ${error.message}`);
    }
    throw new UserError("DATABASE_URL is not a valid URL. Percent-encode any @ : / ? # or % in its password.");
  }
}
