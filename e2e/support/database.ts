import { readFile } from "node:fs/promises";
import path from "node:path";
import { pino } from "pino";
import postgres from "postgres";
import { openEmbedded } from "../../db/embedded/open";
import { test as base } from "./command";

export interface OpenDatabase {
  url: string;
  sql: postgres.Sql;
  postmasterPid(): Promise<number>;
}

/** `openDatabase` joins the embedded Postgres of the test's running server, or else starts it. */
export const test = base.extend<{ openDatabase(): Promise<OpenDatabase> }>({
  openDatabase: async ({ lastword: { dataDir } }, use) => {
    let close = async (): Promise<void> => {};
    await use(async () => {
      const server = await openEmbedded({ dataDir, role: "command", log: pino({ level: "error" }) });
      const sql = postgres(server.url, { max: 2, onnotice: () => {} });
      close = () => sql.end({ timeout: 1 }).then(server.close);
      const pidFile = path.join(dataDir, "postgres", "postmaster.pid");
      return { url: server.url, sql, postmasterPid: async () => Number.parseInt(await readFile(pidFile, "utf8"), 10) };
    });
    await close();
  },
});
