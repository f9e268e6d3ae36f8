import { execFile, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import postgres from "postgres";
import tlsOptions from "smtp-server/lib/tls-options";
import { freePort } from "../../db/embedded/free-port";

const DEBIAN = "/usr/lib/postgresql";
const NOBODY = 65_534;

/** The folder with initdb: POSTGRES_BIN, else Debian's oldest that Lastword supports. */
export function findOtherPostgres(): string | undefined {
  if (process.env.POSTGRES_BIN) return process.env.POSTGRES_BIN;
  const majors = existsSync(DEBIAN) ? readdirSync(DEBIAN).filter((major) => Number(major) >= 15) : [];
  return majors
    .sort()
    .map((major) => path.join(DEBIAN, major, "bin"))
    .find((folder) => spawnSync(path.join(folder, "initdb"), ["--version"]).status === 0);
}

export interface OtherPostgres {
  /** An empty database, as its owner, who is no superuser. */
  url: string;
  stop(): Promise<void>;
}

/** A server that is not the embedded one, with settings that differ from it wherever that could garble a value. */
export async function startOtherPostgres({ tls = false } = {}): Promise<OtherPostgres> {
  const bin = findOtherPostgres();
  if (!bin) throw new Error("No second Postgres found. Run `npm run test:e2e`, or set POSTGRES_BIN.");
  const [data, port] = [await mkdtemp(path.join(tmpdir(), "lastword-other-")), await freePort()];
  const user = process.getuid?.() === 0 ? { uid: NOBODY, gid: NOBODY } : undefined;
  if (user) await chown(data, user.uid, user.gid);
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(path.join(bin, program), ["-D", data, ...args], { ...user, cwd: data });
  await run("initdb", "-U", "postgres", "--auth=trust", "-E", "UTF8", "--locale=C", "--no-sync");
  if (tls) {
    // The test mail server's self-signed pair, so that no other program is needed to make one.
    const { key, cert } = tlsOptions();
    for (const [name, text] of Object.entries({ "server.key": key, "server.crt": cert })) {
      await writeFile(path.join(data, name), text, { mode: 0o600 });
      if (user) await chown(path.join(data, name), user.uid, user.gid);
    }
  }
  const settings = `-p ${port} -c ssl=${tls} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c timezone=Pacific/Chatham`;
  await run("pg_ctl", "start", "--wait", "-l", path.join(data, "log"), "-o", settings);
  const admin = postgres(`postgres://postgres@127.0.0.1:${port}/postgres`, { max: 1 });
  await admin`create role lastword login`;
  await admin`create database lastword owner lastword`;
  await admin.end();
  return {
    url: `postgres://lastword@127.0.0.1:${port}/lastword`,
    stop: async () => {
      await run("pg_ctl", "stop", "-m", "immediate");
      await rm(data, { recursive: true });
    },
  };
}
