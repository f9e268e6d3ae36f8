import { readdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import AxeBuilder from "@axe-core/playwright";
import { expect } from "@playwright/test";
import { connect } from "@/db/core/connect";
import { createLog } from "@/server/runtime/log";
import { call, otlpJson, span } from "@/testing/spans";
import { jaegerFile, langfuseFile } from "@/testing/trace-files";
import { openEmbedded } from "../db/embedded/open";
import { outdateEveryTrace, reclassifyBatch } from "../db/ingest/reclassify";
import { test } from "./support/command";

const DAY_MS = 86_400_000;

async function finish(lastword, args, input, settings) {
  const command = await lastword.run(args, settings);
  command.child.stdin.end(input);
  return { status: await command.exited, output: command.output() };
}

const metrics = async ({ url }, project = "default") =>
  (await fetch(`${url}/api/v1/metrics?project=${project}`)).json();

async function inDatabase({ dataDir }, work) {
  const server = await openEmbedded({ dataDir, role: "command", log: createLog("silent") });
  const db = connect(server.url);
  try {
    return await work(db);
  } finally {
    await db.close();
    await server.close();
  }
}

test("import stores what it can and names the rest, with no server running and beside one", async ({ lastword }) => {
  const [cut, fine, piped] = [call({ finish: "length" }), call(), call({ finish: "refusal" })];
  const lines = [
    otlpJson([cut]),
    "",
    '{"resourceSpans": [my prompt',
    otlpJson([cut, fine, call({ start: Date.now() + 2 * DAY_MS })]),
    '{"resourceMetrics":[]}',
  ];
  await writeFile(path.join(lastword.dataDir, "day.jsonl.gz"), gzipSync(`\uFEFF${lines.join("\r\n")}\r\n`));

  const alone = await finish(lastword, ["import", "day.jsonl.gz", "absent.json"]);
  expect(alone.status).toBe(1);
  expect(alone.output).toContain("day.jsonl.gz, line 3: not valid JSON");
  expect(alone.output).toContain("absent.json: cannot be read");
  expect(alone.output).toContain("2 stored, 1 duplicate, 1 rejected");
  expect(alone.output).toContain("2 model calls: 1 OK, 1 Truncated");
  expect(alone.output).not.toContain("prompt");

  const server = await lastword.start();
  const indented = JSON.stringify(JSON.parse(otlpJson([fine, piped])), null, 2);
  expect(await finish(lastword, ["import", "-"], indented)).toEqual({
    status: 0,
    output: expect.stringContaining("Imported into the project default: 1 stored, 1 duplicate, 0 rejected.\n"),
  });
  expect((await finish(lastword, ["import", "-", "--project", "archive"], indented)).status).toBe(0);
  expect(await metrics(server)).toMatchObject({ calls: 3, counts: { truncated: 1, refusal: 1 } });
  expect(await metrics(server, "archive")).toMatchObject({ calls: 2 });
});

test("an old file goes into a project of its own, and its links work after a restart", async ({ lastword, page }) => {
  const first = await lastword.start();
  const [file, PORT] = [JSON.stringify(jaegerFile()), new URL(first.url).port];
  expect(await finish(lastword, ["import", "-"], file, { RETENTION_DAYS: "0" })).toEqual({
    status: 1,
    output: expect.stringMatching(/0 stored, 0 duplicate, 3 rejected.*retention of 30 days.*--project NAME/s),
  });
  const { status, output } = await finish(lastword, ["import", "-", "--project", "old"], file);
  expect(status).toBe(0);
  expect(output).toContain("the project old now keeps everything");
  first.child.kill();
  await first.exited;

  await lastword.start({ PORT, RETENTION_DAYS: "7" });
  const [traces, overview] = output.match(/http:\S+/g);
  await page.goto(traces);
  await expect(page.getByRole("link", { name: "POST /ask" })).toBeVisible();
  await page.goto(overview);
  await expect(page.getByRole("heading", { name: "Overview" })).toBeVisible();
  await expect(page.getByRole("main")).toContainText("gpt-4o");
});

test("the first-run page takes a dropped file and a chosen one", async ({ lastword, page }) => {
  const server = await lastword.start();
  await page.goto(server.url);
  await expect.poll(() => page.evaluate(() => document.cookie)).toContain("zone=");
  const choosing = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Choose a file" }).press("Enter");
  const zipkin = Buffer.from('[{"traceId":"a1","id":"a1","timestamp":1}]');
  await (await choosing).setFiles({ name: "other.json", mimeType: "application/json", buffer: zipkin });
  await expect(page.getByRole("region", { name: "other.json" })).toContainText("The file is Zipkin JSON");

  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "trace.json"));
    return transfer;
  }, JSON.stringify(langfuseFile()));
  await page.getByRole("heading", { level: 1 }).dispatchEvent("drop", { dataTransfer });
  const result = page.getByRole("region", { name: "trace.json" });
  await expect(result).toContainText(/3 model calls\s*1 Truncated\s*1 Refusal\s*1 Failed/);
  await expect(result).toContainText(/the project import-\S+ now keeps everything/);
  await expect(result.getByRole("link", { name: "See 1 trace" })).toBeInViewport();
  // The page has heard of the calls, and still shows the result.
  for (let poll = 0; poll < 2; poll++) await page.waitForResponse(/arrivals/);
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  await result.getByRole("link", { name: "See 1 trace" }).click();
  await expect(page.getByRole("link", { name: "answer", exact: true })).toBeVisible();

  await page.goto(server.url);
  await page.waitForResponse(/arrivals/);
  const buffer = Buffer.from(`${JSON.stringify(jaegerFile())}\n${otlpJson([span()])}`);
  await page.getByLabel("Files of traces").setInputFiles({ name: "trace.json", mimeType: "text/plain", buffer });
  await expect(result).toContainText("1 stored, 0 duplicate, 3 rejected");
  await result.getByRole("button", { name: "Import into a new project" }).click();
  await result.getByRole("link", { name: "See 2 traces" }).click();
  await expect(page).toHaveURL(/project=import-/);
  await expect(page.getByRole("link", { name: "POST /ask" })).toBeVisible();
  expect(await (await fetch(`${server.url}/api/v1/project`)).json()).toMatchObject({ effective_retention_days: 30 });
});

test("stopping the server under import and backup ends each with one line, and leaves no backup", async ({
  lastword,
}) => {
  const server = await lastword.start();
  const importing = await lastword.run(["import", "-"]);
  const batch = () => `${otlpJson(Array.from({ length: 2000 }, () => call()))}\n`;
  importing.child.stdin.write(batch());
  await expect.poll(async () => (await metrics(server)).calls).toBe(2000);
  const backups = async () => (await readdir(lastword.dataDir)).filter((name) => name.includes("backup"));
  const backingUp = await inDatabase(lastword, async ({ reader, writer }) => {
    // Holds the backup in the middle of its file: it may lock this table, but not read it.
    const held = await writer.reserve();
    await held.unsafe("begin; reindex table saved_views");
    const command = await lastword.run(["backup", "all.backup"]);
    await expect.poll(async () => (await reader`select from pg_locks where not granted`).count).toBeGreaterThan(0);
    expect(await backups()).toEqual([expect.stringMatching(/partial$/)]);
    server.child.kill();
    await server.exited;
    return command;
  });
  importing.child.stdin.end(batch());
  expect([await importing.exited, await backingUp.exited]).toEqual([1, 1]);
  expect(importing.output()).toMatch(/lastword: The database stopped.* Run it again: nothing is counted twice.\n$/);
  expect(backingUp.output()).toMatch(/^lastword: The database stopped.* No backup was made. Run it again.\n$/);
  expect(await backups()).toEqual([]);
});

test("reclassify goes on where it stopped with no server running, and mends the counts beside one", async ({
  lastword,
}) => {
  const calls = Array.from({ length: 600 }, () => call({ finish: "sunset", start: Date.now() - 3 * 3_600_000 }));
  expect((await finish(lastword, ["import", "-"], otlpJson(calls))).status).toBe(0);
  // Facts that now mean something else stand in for a better rule, and one batch for a run that was stopped.
  const reword = ({ writer }, from, to) => writer`update spans set facts = replace(facts, ${from}::text, ${to}::text)`;
  await inDatabase(lastword, async (db) => {
    await reword(db, "sunset", "length");
    await outdateEveryTrace(db, 1);
    expect(await reclassifyBatch(db, 1)).toEqual({ traces: 500, finished: false });
  });
  expect(await finish(lastword, ["reclassify"])).toEqual({
    status: 0,
    output: expect.stringContaining("Reclassified 100 traces"),
  });

  const server = await lastword.start();
  expect(await metrics(server)).toMatchObject({ calls: 600, counts: { truncated: 600 } });
  await inDatabase(lastword, async (db) => {
    await reword(db, "length", "refusal");
    await db.writer`update entry_counts set entries = entries + 7`;
    await db.writer`update count_versions set version = default`;
  });
  expect((await metrics(server)).calls).toBe(607);
  const headers = { "content-type": "application/json" };
  const [beside, sent] = await Promise.all([
    finish(lastword, ["reclassify"]),
    fetch(`${server.url}/v1/traces`, { method: "POST", headers, body: otlpJson([call()]) }),
  ]);
  expect([beside.status, sent.status]).toEqual([0, 200]);
  expect(await metrics(server)).toMatchObject({
    calls: 601,
    counts: { truncated: 0, refusal: 600 },
    trace_counts: { truncated: 0, refusal: 600 },
  });
});
