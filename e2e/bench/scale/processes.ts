import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { administer } from "@/testing/scratch-database";

const TICKS_PER_SECOND = 100;

/** Processor time of a process, with its threads and the children that have ended. Linux only. */
export function processorSeconds(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return fields.slice(11, 15).reduce((ticks, field) => ticks + Number(field), 0) / TICKS_PER_SECOND;
}

/** The same, with the children that still run, such as Postgres's backends. */
export function familyProcessorSeconds(pid: number): number {
  if (Number.isNaN(pid)) return Number.NaN;
  const children = readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").split(" ").filter(Boolean);
  return children.reduce((seconds, child) => {
    try {
      return seconds + processorSeconds(Number(child));
    } catch {
      // It ended just now.
      return seconds;
    }
  }, processorSeconds(pid));
}

export function residentMegabytes(pid: number): number {
  return Number(execFileSync("ps", ["-o", "rss=", "-p", String(pid)])) / 1024;
}

/** The id of a Postgres server's first process, or NaN if it cannot be seen from here. */
export async function findPostmaster(url: string): Promise<number> {
  const server = new URL(url);
  if (!["127.0.0.1", "localhost", "[::1]"].includes(server.hostname)) return Number.NaN;
  const [directory] = await administer(server, "select setting from pg_settings where name = 'data_directory'");
  const file = directory && path.join(directory.setting, "postmaster.pid");
  return file && existsSync(file) ? Number.parseInt(readFileSync(file, "utf8"), 10) : Number.NaN;
}
