import { spawn } from "node:child_process";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { pino } from "pino";
import postgres from "postgres";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { openEmbedded } from "./open";

// The temporary directory is private, as root's home is. The path in it is too long for a socket, and needs quoting.
const parent = await mkdtemp(path.join(tmpdir(), "lastword-embedded-"));
const dataDir = path.join(parent, `my data é ${"x".repeat(110)}`);
const pidFile = path.join(dataDir, "postgres", "postmaster.pid");
afterAll(() => rm(parent, { recursive: true }));

const open = (role: "server" | "command") => openEmbedded({ dataDir, role, log: pino({ level: "silent" }) });

async function query(url: string, statement: string) {
  const sql = postgres(url, { max: 1, connect_timeout: 5 });
  return [...(await sql.unsafe(statement).finally(() => sql.end()))];
}

test("is durable, and keeps quoted values out of its log", async () => {
  const server = await open("server");
  onTestFinished(server.close);
  const settings = "select setting from pg_settings where name in ('fsync', 'synchronous_commit', 'full_page_writes')";
  expect(await query(server.url, settings)).toEqual(Array(3).fill({ setting: "on" }));
  await expect(query(server.url, "select 'the-secret-prompt'::int")).rejects.toThrow("the-secret-prompt");
  expect(await readFile(path.join(dataDir, "postgres.log"), "utf8")).not.toContain("the-secret-prompt");
});

test("a command shares a server's Postgres and leaves it running, while a second server is refused", async () => {
  const server = await open("server");
  onTestFinished(server.close);
  const command = await open("command");
  expect(command.url).toBe(server.url);
  await command.close();
  await expect(open("server")).rejects.toThrow(`Another Lastword (process ${process.pid}) is already using`);
  expect(await query(server.url, "select 1 as up")).toEqual([{ up: 1 }]);
});

test("of two commands, the first keeps Postgres up until the second is done", async () => {
  const [first, second] = await Promise.all([open("command"), open("command")]);
  expect(second.url).toBe(first.url);
  const firstClosed = first.close();
  expect(await query(second.url, "select 1 as up from pg_sleep(0.2)")).toEqual([{ up: 1 }]);
  await Promise.all([second.close(), firstClosed]);
  await expect(readFile(pidFile)).rejects.toThrow("ENOENT");
});

test("comes back at the same address with its data after being killed", async () => {
  const server = await open("server");
  onTestFinished(server.close);
  await query(server.url, "create table kept as select 1 as n");
  const pid = async () => Number.parseInt(await readFile(pidFile, "utf8"), 10);
  const killed = await pid();
  process.kill(killed, "SIGKILL");
  await vi.waitFor(
    async () => {
      expect(await pid()).not.toBe(killed);
      expect(await query(server.url, "select n from kept")).toEqual([{ n: 1 }]);
    },
    { timeout: 50_000 },
  );
});

test("leaves alone another program that has the process id of a Postgres long gone", async () => {
  await (await open("server")).close();
  const bystander = spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"]);
  onTestFinished(() => void bystander.kill());
  await writeFile(pidFile, `${bystander.pid}\n${dataDir}\n0\n5432\n`);
  await (await open("server")).close();
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});
