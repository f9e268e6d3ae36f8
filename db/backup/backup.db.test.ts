import { cp, mkdtemp, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import path from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { afterAll, expect, test } from "vitest";
import { DAY_MS } from "@/lib/base/time";
import { readBackupFile, saveBackupFile } from "@/server/backup/backup-file";
import { createEmptyDatabase, createTestDatabase } from "@/testing/database";
import { createTestIngest } from "@/testing/ingest";
import { call } from "@/testing/spans";
import { tableContents } from "@/testing/table-contents";
import { migrate } from "../core/migrate";
import { listPartitions } from "../core/partitions";
import { listTables } from "../core/tables";
import { applyRetention } from "../deletion/retention";
import { createProject, updateProject } from "../projects/projects";
import { checkBackup } from "./format";
import { restoreBackup } from "./restore-backup";
import { writeBackup } from "./write-backup";

const MIGRATIONS = path.join(import.meta.dirname, "..", "migrations");
const folder = await mkdtemp(path.join(tmpdir(), "lastword-backup-"));
afterAll(() => rm(folder, { recursive: true }));
const never = new AbortController().signal;
const about = { app_version: "0.1.0", secret_key_fingerprint: null };
const AWKWARD = 'tab\t newline\n \\. \\N\r\n\\.\n{"end":true} é😀';

let files = 0;
async function backUp(db, during = async () => {}) {
  const file = path.join(folder, `${++files}.backup`);
  const save = async (bytes) => {
    await during();
    await saveBackupFile(file, bytes, never);
  };
  await writeBackup(db, { about, save });
  return file;
}
const read = (file) => readBackupFile(file, never, () => {});
const restore = (db, file, migrationsFolder = MIGRATIONS) => restoreBackup(db, read(file), { migrationsFolder });
const layout = async (db) => (await listPartitions(db.writer)).toSorted((a, b) => a.name.localeCompare(b.name));

const { db: source, newProject } = await createTestIngest(0);
const project = await newProject();
await updateProject(source, project.project.id, { name: AWKWARD, captureContent: true });
// Enough for several blocks.
await project.send(
  Array.from({ length: 1500 }, (_, n) =>
    call({ start: Date.now() - (n % 3) * 30 * DAY_MS, attributes: { note: AWKWARD.repeat(20) } }),
  ),
);
await project.fold();
await project.send([call({ finish: "length" })]);
const original = await tableContents(source.writer);
const backup = await backUp(source);

test("a restored database has the same rows and partitions, and its sequences go on", async () => {
  expect(original.spans).toHaveLength(1501);
  expect((await stat(backup)).mode & 0o777).toBe(0o600);
  const target = await createEmptyDatabase();
  expect((await restore(target, backup)).rows.spans).toBe(1501);
  expect(await tableContents(target.writer)).toEqual(original);
  expect(await layout(target)).toEqual(await layout(source));
  expect(await target.writer`select reltuples from pg_class where oid = 'traces'::regclass`).toEqual([
    { reltuples: 1501 },
  ]);
  expect((await createProject(target, { slug: "next", name: "Next" })).id).toBeGreaterThan(project.project.id);
});

test("a database that was set up but never used counts as empty", async () => {
  const target = await createTestDatabase();
  await restore(target, backup);
  expect(await tableContents(target.writer)).toEqual(original);
});

test("a database with data, or with another application's tables, is refused and left as it is", async () => {
  await expect(restore(source, backup)).rejects.toThrow(/not empty: it has rows in/);
  expect(await tableContents(source.writer)).toEqual(original);
  const other = await createEmptyDatabase();
  await other.writer`create table orders (id int)`;
  await expect(restore(other, backup)).rejects.toThrow(/not empty: it has the table orders/);
});

test("a damaged file is refused with its fault, and changes nothing", async () => {
  const bytes = await readFile(backup);
  const text = gunzipSync(bytes).toString();
  const flipped = (at) => Buffer.from(bytes).fill(bytes[at] ^ 0x55, at, at + 1);
  const stored = gzipSync(text, { level: 0 });
  const inRow = stored.indexOf("\t", stored.indexOf('{"table":"entries"'));
  const cases = [
    [Buffer.alloc(0), /stops before its end/],
    [bytes.subarray(0, bytes.length / 2), /stops before its end/],
    [bytes.subarray(0, -1), /stops before its end/],
    [gzipSync(text.slice(0, text.lastIndexOf('{"end"'))), /stops before its end/],
    [flipped(bytes.length >> 1), /damaged/],
    [flipped(bytes.length - 6), /checksum/],
    [stored.fill("x", inRow, inRow + 1), /checksum/],
    [gzipSync(text.replace('"spans":1501', '"spans":1502')), /spans does not have the rows/],
    [Buffer.concat([bytes, bytes]), /something follows its end/],
    [Buffer.from("-- PostgreSQL database dump\n"), /not a Lastword backup/],
    [gzipSync("-- PostgreSQL database dump\n"), /not a Lastword backup/],
    [gzipSync(text.replace('"version":1', '"version":2')), /newer Lastword.*format 2/],
  ];
  const [empty, unused] = [await createEmptyDatabase(), await createTestDatabase()];
  const before = await tableContents(unused.writer);
  for (const [content, fault] of cases) {
    const file = path.join(folder, "damaged");
    await writeFile(file, content);
    await expect(checkBackup(read(file))).rejects.toThrow(fault);
    await expect(restore(empty, file)).rejects.toThrow(fault);
  }
  await writeFile(path.join(folder, "damaged"), bytes.subarray(0, -1));
  await expect(restore(unused, path.join(folder, "damaged"))).rejects.toThrow(/damaged/);
  expect(await listTables(empty.writer)).toEqual([]);
  expect(await tableContents(unused.writer)).toEqual(before);
});

test("a newer app migrates an older backup's rows, and an older app refuses a newer backup", async () => {
  const newer = path.join(folder, "migrations");
  await cp(MIGRATIONS, newer, { recursive: true });
  await writeFile(
    path.join(newer, "9999_later.sql"),
    `alter table projects rename name to title;
     create table added (id int generated always as identity, slug text, twice int generated always as (id * 2) stored);
     insert into added (slug) select slug from projects order by id`,
  );
  const target = await createEmptyDatabase();
  expect((await restore(target, backup, newer)).upgrades).toEqual(["9999_later.sql"]);
  expect(await target.writer`select title from projects where slug <> 'default'`).toEqual([{ title: AWKWARD }]);
  expect(await target.writer`select twice from added order by id`).toEqual([{ twice: 2 }, { twice: 4 }]);

  const [fromNewer, again] = [await backUp(target), await createEmptyDatabase()];
  await expect(restore(again, fromNewer)).rejects.toThrow(/newer Lastword.*9999_later/);
  await migrate(again, newer);
  await again.writer`delete from added`;
  await expect(restore(again, backup, newer)).rejects.toThrow(/later version/);
  await restore(again, fromNewer, newer);
  expect(await tableContents(again.writer)).toEqual(await tableContents(target.writer));
});

test("a backup that fails leaves no file", async () => {
  const before = await readdir(folder);
  async function* failing() {
    yield Buffer.alloc(1_000_000);
    throw new Error("connection lost");
  }
  await expect(saveBackupFile(path.join(folder, "lost"), failing(), never)).rejects.toThrow("connection lost");
  await expect(saveBackupFile(path.join(folder, "no", "such"), failing(), never)).rejects.toThrow(/Cannot write|lost/);
  expect(await readdir(folder)).toEqual(before);
});

test("a disk that fills up at any point is reported as such", async () => {
  for (const room of [0, 1, 2, 5, 8, 11, 14]) {
    const save = async (bytes) => {
      for (let piece = 0; piece < room; piece++) await bytes.next();
      // A stream reads ahead of what it has written.
      bytes.next();
      await new Promise(setImmediate);
      throw new Error("no space left");
    };
    await expect(writeBackup(source, { about, save })).rejects.toThrow("no space left");
  }
});

test("ingest and retention go on during a backup, and change nothing in it", async () => {
  const file = await backUp(source, async () => {
    await project.send([call(), call({ start: Date.now() - 3 * DAY_MS })]);
    await project.fold();
    await applyRetention(source, [{ ...project.project, retentionDays: 10 }], new Date());
  });
  expect((await tableContents(source.writer)).spans).toHaveLength(503);
  const target = await createEmptyDatabase();
  await restore(target, file);
  expect(await tableContents(target.writer)).toEqual(original);
});
