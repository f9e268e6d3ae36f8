import { writeFile } from "node:fs/promises";
import path from "node:path";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { connect } from "@/db/core/connect";
import { createLog } from "@/server/runtime/log";
import { call, otlpJson } from "@/testing/spans";
import { openEmbedded } from "../db/embedded/open";
import { outdateEveryTrace, reclassifyBatch } from "../db/ingest/reclassify";
import { test } from "./support/command";

const DAY_MS = 86_400_000;

async function finish(lastword, args, input) {
  const command = await lastword.run(args);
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
    otlpJson([cut, fine, call({ start: Date.now() - 40 * DAY_MS })]),
  ];
  await writeFile(path.join(lastword.dataDir, "day.jsonl.gz"), gzipSync(`\uFEFF${lines.join("\r\n")}\r\n`));

  const alone = await finish(lastword, ["import", "day.jsonl.gz", "absent.json"]);
  expect(alone.status).toBe(1);
  expect(alone.output).toContain("day.jsonl.gz, line 3: not valid JSON");
  expect(alone.output).toContain("absent.json: cannot be read");
  expect(alone.output).toContain("2 stored, 1 duplicate, 1 rejected");
  expect(alone.output).toContain("older than the retention of 30 days");
  expect(alone.output).not.toContain("prompt");

  const server = await lastword.start();
  const indented = JSON.stringify(JSON.parse(otlpJson([fine, piped])), null, 2);
  expect(await finish(lastword, ["import", "-"], indented)).toEqual({
    status: 0,
    output: "Imported into the project default: 1 stored, 1 duplicate, 0 rejected.\n",
  });
  expect((await finish(lastword, ["import", "-", "--project", "archive"], indented)).status).toBe(0);
  expect(await metrics(server)).toMatchObject({ calls: 3, counts: { truncated: 1, refusal: 1 } });
  expect(await metrics(server, "archive")).toMatchObject({ calls: 2 });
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
