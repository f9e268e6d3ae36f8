import { rename, writeFile } from "node:fs/promises";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { call, otlpJson } from "@/testing/spans";
import { test } from "./support/database";

const PRELOAD = pathToFileURL(path.join(import.meta.dirname, "support", "pretend-disk.mjs"));
const PRETEND = { NODE_OPTIONS: `--import=${PRELOAD}` };

async function setFreeIn(dataDir, bytes) {
  const file = path.join(dataDir, "free-bytes");
  await writeFile(`${file}.new`, String(bytes));
  await rename(`${file}.new`, file);
}

// `npm run bench -- load full-disk` fills a real one.
test("on a full disk ingest answers 503 and says why, while pages and deletion work", async ({
  lastword,
  openDatabase,
  page,
}) => {
  const setFree = (bytes) => setFreeIn(lastword.dataDir, bytes);
  await setFree(1e11);
  const server = await lastword.start(PRETEND);
  const { sql } = await openDatabase();
  const logLimit = async () => (await sql`show max_wal_size`)[0].max_wal_size;
  const send = (one) =>
    fetch(`${server.url}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: otlpJson([one]),
    });
  const [stored, refused] = [call(), call()];
  expect((await send(stored)).status).toBe(200);
  await expect.poll(logLimit).toBe("4GB");

  await setFree(100e6);
  const reply = await send(refused);
  expect([reply.status, reply.headers.get("retry-after")]).toEqual([503, "2"]);
  expect(await reply.text()).toContain("The disk that holds DATA_DIR is full: it has 100 MB free");
  await expect.poll(logLimit).toBe("32MB");
  await expect.poll(server.output).toContain(`"dataDir":${JSON.stringify(lastword.dataDir)}`);
  expect(await (await fetch(`${server.url}/metrics`)).text()).toContain("\nlastword_disk_free_bytes 100000000\n");
  await page.goto(`${server.url}/traces`);
  const notice = page.getByRole("alert").filter({ hasText: "disk is full" });
  await expect(notice).toBeVisible();
  expect((await fetch(`${server.url}/api/v1/traces/${stored.traceId}`, { method: "DELETE" })).ok).toBe(true);
  expect(await sql`select from spans`).toHaveLength(0);

  await setFree(4e6);
  await page.reload();
  await expect(notice).toContainText("even deletions wait until it has 40 MB");

  await setFree(1e11);
  expect((await send(refused)).status).toBe(200);
  await page.goto(`${server.url}/settings/data`);
  await expect(page.getByRole("heading", { name: "Disk use" })).toBeVisible();
  await expect(notice).toHaveCount(0);
});

test("a restore stops at the reserve, names the disk, and works once there is room", async ({ lastword }) => {
  const server = await lastword.start();
  expect(await (await lastword.run(["backup", "a.backup"])).exited).toBe(0);
  server.child.kill();
  await server.exited;
  await setFreeIn(lastword.dataDir, 100e6);
  const refused = await lastword.run(["restore", "a.backup"], PRETEND);
  expect(await refused.exited).toBe(1);
  expect(refused.output()).toMatch(/The disk that holds DATA_DIR is full.*Nothing was changed/);
  await setFreeIn(lastword.dataDir, 1e11);
  expect(await (await lastword.run(["restore", "a.backup"], PRETEND)).exited).toBe(0);
});
