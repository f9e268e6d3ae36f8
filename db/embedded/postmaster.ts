import { type ChildProcess, spawn, spawnSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { UserError } from "@/lib/base/user-error";
import { type Cluster, runPostgresTool } from "./cluster";
import { postgresSettings } from "./tuning";

export interface Postmaster {
  exited: Promise<void>;
  stop(): Promise<void>;
}

const HAS_SIGNALS = process.platform !== "win32";
const START_ATTEMPTS = 5;
/** Postgres can miss a stop that comes as it begins to recover from a crash. Quitting loses nothing that was committed. */
const QUIT_AFTER_MS = 30_000;

/** Resolves once Postgres takes connections, however long its recovery from a crash takes. */
export async function startPostmaster(cluster: Cluster, port: number): Promise<Postmaster> {
  await stopLeftover(cluster);
  for (let attempt = 1; attempt <= START_ATTEMPTS; attempt++) {
    const postmaster = await launch(cluster, port);
    if (postmaster) return postmaster;
    // The children of a killed postmaster hold its shared memory until they notice.
    await sleep(attempt * 200);
  }
  const lines = (await readFile(cluster.logFile, "utf8")).trim().split("\n");
  const reason = lines.findLast((line) => /FATAL|PANIC/.test(line)) ?? lines.at(-1);
  throw new UserError(`The embedded Postgres did not start: ${reason} (see ${cluster.logFile})`);
}

async function launch(cluster: Cluster, port: number): Promise<Postmaster | null> {
  const settings = Object.entries({ ...postgresSettings(), port }).map(([name, value]) => `--${name}=${value}`);
  const log = openSync(cluster.logFile, "a", 0o600);
  // Detached, so that Ctrl-C reaches only us, and Postgres outlives the requests that are still draining.
  const child = spawn(path.join(cluster.binDir, "postgres"), ["-D", cluster.pgdata, ...settings], {
    ...cluster.spawnOptions,
    detached: HAS_SIGNALS,
    stdio: ["ignore", log, log],
  });
  closeSync(log);
  const watchdog = HAS_SIGNALS ? stopWhenWeDie(child) : null;
  let isRunning = true;
  const exited = new Promise<void>((resolve) => child.once("exit", resolve).once("error", () => resolve())).then(() => {
    isRunning = false;
    watchdog?.kill("SIGKILL");
  });
  const stop = async (): Promise<void> => {
    if (HAS_SIGNALS) child.kill("SIGINT");
    else if (isRunning) await runPostgresTool(cluster, "pg_ctl", ["stop", "--mode=fast"]);
    const quit = setTimeout(() => HAS_SIGNALS && child.kill("SIGQUIT"), QUIT_AFTER_MS);
    await exited;
    clearTimeout(quit);
  };
  while (isRunning) {
    const { pid, status } = await readPidFile(cluster);
    if (pid === child.pid && status === "ready") return { exited, stop };
    await sleep(20);
  }
  return null;
}

/** The shell's input closes when this process ends, even by kill -9. */
function stopWhenWeDie(postgres: ChildProcess): ChildProcess {
  return spawn("/bin/sh", ["-c", `read _; kill -INT ${postgres.pid}`], {
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
}

function pidFile(cluster: Cluster): string {
  return path.join(cluster.directory, "postmaster.pid");
}

async function readPidFile(cluster: Cluster): Promise<{ pid: number; port?: string; status?: string }> {
  const lines = (await readFile(pidFile(cluster), "utf8").catch(() => "")).split("\n");
  return { pid: Number(lines[0]), port: lines[3], status: lines[7]?.trim() };
}

async function stopLeftover(cluster: Cluster): Promise<void> {
  const { pid, port } = await readPidFile(cluster);
  if (pid > 0 && (await isPostmaster(pid, port))) {
    // It fails when the leftover has just ended by itself. If that is not why, the start says so.
    await runPostgresTool(cluster, "pg_ctl", ["stop", "--mode=fast"]).catch(() => {});
  } else {
    await rm(pidFile(cluster), { force: true });
  }
}

/** After a reboot or in a new container, the recorded id may belong to some other program, which must be left alone. */
async function isPostmaster(pid: number, port: string | undefined): Promise<boolean> {
  const commandLine =
    process.platform === "linux"
      ? await readFile(`/proc/${pid}/cmdline`, "utf8").catch(() => "")
      : spawnSync("ps", ["-ww", "-o", "args=", "-p", String(pid)], { encoding: "utf8" }).stdout;
  return commandLine?.includes(`--port=${port ?? ""}`) ?? false;
}
