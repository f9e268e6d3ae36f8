import { spawn, spawnSync } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { START_SETTINGS } from "../../db/core/connect";
import { freePort } from "../../db/embedded/free-port";
import { started } from "./started";

/** What someone who follows PgBouncer's errors ends up ignoring. */
export const EVERY_PARAMETER = [...START_SETTINGS, "options", "search_path", "statement_timeout", "work_mem"];

export function findPgBouncer(): string | undefined {
  return ["pgbouncer", "/usr/sbin/pgbouncer"].find((program) => spawnSync(program, ["--version"]).status === 0);
}

/** PgBouncer in transaction mode, in front of a database on this machine. */
export async function startPgBouncer(
  databaseUrl: string,
  ignored: string[],
): Promise<AsyncDisposable & { url: string }> {
  const program = findPgBouncer();
  if (!program) throw new Error("No PgBouncer found. Run `npm run test:e2e`, or install it.");
  const [folder, port] = [await mkdtemp(path.join(tmpdir(), "lastword-pooler-")), await freePort()];
  const url = new URL(databaseUrl);
  const config = `[databases]
* = host=${url.hostname} port=${url.port} user=${url.username} password=${url.password}
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = ${port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
ignore_startup_parameters = ${ignored.join(",")}
`;
  await writeFile(path.join(folder, "pgbouncer.ini"), config, { mode: 0o600 });
  // It will not run as root, and changes its user once it has read the file.
  const user = process.getuid?.() === 0 ? ["--user=nobody"] : [];
  const pooler = spawn(program, [...user, "pgbouncer.ini"], { cwd: folder });
  const { exited } = await started("PgBouncer", pooler, "process up");
  url.port = String(port);
  return {
    url: url.href,
    async [Symbol.asyncDispose]() {
      pooler.kill("SIGQUIT");
      await exited;
      await rm(folder, { recursive: true });
    },
  };
}
