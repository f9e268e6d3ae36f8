// Fills a small file system of its own through ingest, and then to its last byte from outside. Needs the right to mount.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtemp, readFile, rm, rmdir, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { measureDisk } from "@/db/embedded/disk-space";
import { databaseBytes } from "@/db/projects/disk-use";
import { DAY_MS } from "@/lib/base/time";
import { figure, heading } from "../scale/report";
import { type BenchTarget, withTarget } from "../scale/target";
import { batchesOf } from "../scale/traffic";

const PAGES = ["/", "/traces", "/issues", "/settings/data", "/api/health"];
const PATIENCE_MS = 120_000;

const disk = await mkdtemp(path.join(tmpdir(), "lastword-disk-"));
const freeBytes = async (): Promise<number> => (await measureDisk(disk))?.freeBytes ?? 0;

async function send({ url }: BenchTarget, body: Uint8Array): Promise<string | null> {
  const headers = { "content-type": "application/x-protobuf", "x-lastword-project": "big" };
  const reply = await fetch(`${url}/v1/traces`, { method: "POST", headers, body });
  const text = await reply.text();
  return reply.ok ? null : `${reply.status} ${text.replace(/^[^T]*/, "")}`;
}

async function reportPages({ url }: BenchTarget): Promise<void> {
  const statuses = [];
  for (const page of PAGES) {
    const reply = await fetch(`${url}${page}?project=big`);
    await reply.text();
    statuses.push(reply.status);
  }
  figure("Pages (goal: 200 for each)", statuses.join(" "));
}

async function fill(target: BenchTarget, overMs?: number): Promise<void> {
  let refusal: string | null = null;
  let storedAt = Date.now();
  const sender = async (): Promise<void> => {
    for (const body of batchesOf({ spans: 1e7, overMs })) {
      const answer = await send(target, body);
      if (answer && !answer.startsWith("503")) throw new Error(answer);
      if (!answer) storedAt = Date.now();
      else await sleep(500);
      // A checkpoint may free some of the log, and let a few more batches in.
      if (answer?.includes("disk") && Date.now() - storedAt > 5000) refusal = answer;
      if (refusal) return;
    }
  };
  await Promise.all(Array.from({ length: 4 }, sender));
  figure("Spans stored", (await target.db.writer`select count(*)::int as spans from spans`)[0].spans);
  figure("Ingest (goal: 503, naming the disk)", String(refusal));
  figure("Left free, MB", (await freeBytes()) / 1e6);
  await reportPages(target);
}

async function reportRecovery(
  target: BenchTarget,
  change: string,
  request: RequestInit,
  keptFrom?: Date,
): Promise<void> {
  const reply = await fetch(`${target.url}/api/v1/${change}`, {
    ...request,
    headers: { "content-type": "application/json" },
  });
  if (!reply.ok) throw new Error(await reply.text());
  const [began, before] = [Date.now(), await databaseBytes(target.db)];
  const isFreed = async (): Promise<boolean> =>
    (await target.db.writer`select from traces where start_time < ${keptFrom ?? new Date()} limit 1`).count === 0 &&
    // The days are dropped after their traces, and a checkpoint alone can make room for a moment.
    (!keptFrom || (await databaseBytes(target.db)) < 0.9 * before) &&
    !(await measureDisk(disk))?.isFull;
  while (!(await isFreed()) && Date.now() - began < PATIENCE_MS) await sleep(500);
  figure("Deleted, with room again, after seconds", (Date.now() - began) / 1000);
  figure("The database shrank by, MB", (before - (await databaseBytes(target.db))) / 1e6);
  const [body] = batchesOf({ spans: 512 });
  figure("Ingest (goal: 200)", (await send(target, body)) ?? "200");
}

async function measure(target: BenchTarget): Promise<void> {
  heading("Filled by ingest, then the retention is shortened");
  await fill(target, 5 * DAY_MS);
  await reportRecovery(
    target,
    "project?project=big",
    { method: "PATCH", body: '{"retention_days":1}' },
    new Date(Date.now() - DAY_MS),
  );

  heading("Filled by ingest again");
  await fill(target);

  heading("Another program takes the reserve");
  const filler = path.join(disk, "filler");
  await writeFile(filler, Buffer.alloc((await freeBytes()) + 1e6)).catch(() => {});
  figure("Left free, MB", (await freeBytes()) / 1e6);
  const [body] = batchesOf({ spans: 512 });
  figure("Ingest (goal: 503, naming the disk)", (await send(target, body)) ?? "200");
  await reportPages(target);
  await rm(filler);

  heading("It lets go, and the project is deleted");
  await reportRecovery(target, "project?project=big&confirm=big", { method: "DELETE" });
  const log = await readFile(path.join(disk, "postgres.log"), "utf8");
  figure("Times that Postgres stopped (goal: 0)", log.match(/PANIC/g)?.length ?? 0);
}

if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=300m,mode=755", "tmpfs", disk]).status === 0) {
  await withTarget(measure, { keptDataDir: disk }).finally(() => execFileSync("umount", ["--lazy", disk]));
} else {
  console.log("Not measured: this user may not mount a tmpfs. e2e/full-disk.spec.ts pretends a full disk instead.");
}
await rmdir(disk);
