import { execFile, type SpawnOptions } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, statSync } from "node:fs";
import { chmod, chown, mkdir, readFile, realpath, rename, rm, stat, writeFile } from "node:fs/promises";
import path from "node:path";
import { promisify } from "node:util";
import { UserError } from "@/lib/base/user-error";
import { installBinaries } from "./binaries";

const NOBODY = { uid: 65_534, gid: 65_534 };
const USER = "lastword";
const SHARED_BINARIES = "/var/cache/lastword";

/** A Postgres data directory and the way to run programs on it. */
export interface Cluster {
  directory: string;
  /** The same directory, by a path that Postgres's user can follow when it is the working directory. */
  pgdata: string;
  binDir: string;
  logFile: string;
  spawnOptions: Pick<SpawnOptions, "cwd" | "env" | "uid" | "gid">;
}

/** Finds the cluster in `dataDir`, or creates it. The caller holds the directory's lock. */
export async function prepareCluster(dataDir: string): Promise<Cluster> {
  const directory = path.join(dataDir, "postgres");
  const owner = await chooseOwner(directory);
  // Only the right to pass through, not to list or read.
  if (owner) await chmod(dataDir, (await stat(dataDir)).mode | 0o011);
  // Under a private directory, such as root's home, Postgres can reach its data only as its working directory.
  const isClosed = owner?.uid === NOBODY.uid && !othersCanEnter(await realpath(dataDir));
  const { binDir, major } = await installBinaries(isClosed ? SHARED_BINARIES : path.join(dataDir, "binaries"));
  const cluster: Cluster = {
    directory,
    pgdata: isClosed ? "/proc/self/cwd" : directory,
    binDir,
    logFile: path.join(dataDir, "postgres.log"),
    spawnOptions: { cwd: directory, env: postgresEnvironment(), ...owner },
  };
  if (!existsSync(directory)) await initialize(cluster, dataDir);
  const found = (await readFile(path.join(directory, "PG_VERSION"), "utf8")).trim();
  if (found !== major) {
    throw new UserError(`${directory} holds Postgres ${found} data, and this release embeds Postgres ${major}.`);
  }
  return cluster;
}

export async function clusterUrl(dataDir: string, port: number): Promise<string> {
  const password = (await readFile(passwordFile(dataDir), "utf8")).trim();
  return `postgres://${USER}:${password}@127.0.0.1:${port}/postgres?sslmode=disable`;
}

export async function runPostgresTool(cluster: Cluster, tool: "initdb" | "pg_ctl", args: string[]): Promise<void> {
  try {
    await promisify(execFile)(path.join(cluster.binDir, tool), ["-D", cluster.pgdata, ...args], cluster.spawnOptions);
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new UserError(`The embedded Postgres failed: ${(stderr || message).trim().replace(/\s+/g, " ")}`);
  }
}

function passwordFile(dataDir: string): string {
  return path.join(dataDir, "postgres-password");
}

/** Postgres refuses to run as root, so root runs it as the owner of its files. */
async function chooseOwner(directory: string): Promise<typeof NOBODY | undefined> {
  if (process.getuid?.() !== 0) return undefined;
  if (!existsSync(directory)) return NOBODY;
  const { uid, gid } = await stat(directory);
  if (uid === 0) throw new UserError(`Postgres cannot run as root. Run: chown -R 65534:65534 ${directory}`);
  return { uid, gid };
}

function othersCanEnter(directory: string): boolean {
  const parent = path.dirname(directory);
  return (statSync(directory).mode & 0o001) !== 0 && (parent === directory || othersCanEnter(parent));
}

/** Nothing is inherited that Postgres would act on (PGDATA, PGPORT, a locale that isn't installed) or need not see. */
function postgresEnvironment(): NodeJS.ProcessEnv {
  const { PATH, SystemRoot, ComSpec, NODE_ENV } = process.env;
  return { PATH, SystemRoot, ComSpec, NODE_ENV, LC_ALL: "C" };
}

/** Builds the cluster beside its place and then renames it, so that an interrupted first start leaves no half. */
async function initialize(cluster: Cluster, dataDir: string): Promise<void> {
  const scratch = `${cluster.directory}.partial`;
  await rm(scratch, { recursive: true, force: true, maxRetries: 5 });
  await mkdir(scratch, { mode: 0o700 });
  await writeFile(passwordFile(dataDir), randomBytes(24).toString("hex"), { mode: 0o600 });
  const { uid, gid } = cluster.spawnOptions;
  if (uid && gid) await Promise.all([scratch, passwordFile(dataDir)].map((file) => chown(file, uid, gid)));
  const draft: Cluster = {
    ...cluster,
    pgdata: cluster.pgdata === cluster.directory ? scratch : cluster.pgdata,
    spawnOptions: { ...cluster.spawnOptions, cwd: scratch },
  };
  const access = [`--username=${USER}`, `--pwfile=${passwordFile("..")}`, "--auth=scram-sha-256"];
  const text = ["--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"];
  // With a C character type, trigram search ignores letters beyond ASCII. Not every system has C.UTF-8, though.
  await runPostgresTool(draft, "initdb", [...access, ...text, "--locale=C.UTF-8"]).catch(() =>
    runPostgresTool(draft, "initdb", [...access, ...text, "--locale=C"]),
  );
  await rename(scratch, cluster.directory);
}
