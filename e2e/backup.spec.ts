import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { expect } from "@playwright/test";
import { pino } from "pino";
import { connect } from "../db/connect";
import { openEmbedded } from "../db/embedded/open";
import { test as base, type Running } from "./support/command";
import { type OtherPostgres, startOtherPostgres } from "./support/other-postgres";
import { call, otlpJson } from "./support/spans";
import { tableContents } from "./support/table-contents";

const test = base.extend<{ other: OtherPostgres }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  other: async ({}, use) => {
    const other = await startOtherPostgres();
    await use(other);
    await other.stop();
  },
});

async function ended(starting: Promise<Running>, status = 0) {
  const command = await starting;
  expect(await command.exited, command.output()).toBe(status);
  return command.output();
}

async function api({ url }: Running, route: string, method = "GET", body?: object | string) {
  const response = await fetch(`${url}${route}`, {
    method,
    headers: { "content-type": "application/json" },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  expect(response.ok, `${route}: ${await response.clone().text()}`).toBe(true);
  return response.json();
}

async function contentsAt(url: string) {
  const db = connect(url);
  return tableContents(db.writer).finally(db.close);
}

test("a backup of the embedded database restores into another Postgres with every table equal", async ({
  lastword,
  other,
}) => {
  test.slow();
  const { dataDir } = lastword;
  const server = await lastword.start();
  await api(server, "/api/v1/project", "PATCH", { capture_content: true, kept_attributes: ["tenant"] });
  await api(server, "/api/v1/projects", "POST", { slug: "second", name: "Tab\t\\N é😀" });
  const spans = Array.from({ length: 300 }, (_, n) =>
    call({
      start: Date.now() - n * 1_000_003,
      durationMs: n / 7,
      finish: n % 5 ? "stop" : "length",
      attributes: { "user.id": `user-${n % 9}`, tenant: `a\n\\.\n${n % 3}`, temperature: n / 3 },
    }),
  );
  await api(server, "/v1/traces", "POST", otlpJson([...spans, call({ start: 1 })]));
  const answers = (running: Running) =>
    Promise.all(["traces", "metrics"].map((name) => api(running, `/api/v1/${name}?range=7d&limit=500`)));
  const before = await answers(server);
  expect(await ended(lastword.run(["backup", "running.backup"]))).toContain("Backed up 300 spans of 2 projects");
  expect(await ended(lastword.run(["restore", "--check", "running.backup"]))).toContain("whole: 300 spans");
  expect(await ended(lastword.run(["restore", "running.backup"]), 1)).toMatch(/not empty.*Nothing was changed/);
  expect(await ended(lastword.run(["backup", "running.backup"]), 1)).toContain("--force");

  // Background work changes rows, so the tables are compared with the server stopped.
  server.child.kill();
  await server.exited;
  const embedded = await openEmbedded({ dataDir, role: "command", log: pino({ level: "warn" }) });
  const original = await contentsAt(embedded.url);
  await ended(lastword.run(["backup"])).finally(embedded.close);
  const [file = ""] = (await readdir(dataDir)).filter((name) => /^lastword-\d{8}T\d{6}Z\.backup$/.test(name));
  const bytes = await readFile(path.join(dataDir, file));

  const elsewhere = { DATABASE_URL: other.url, DATA_DIR: path.join(dataDir, "elsewhere") };
  const piped = await lastword.run(["restore", "-"], elsewhere);
  piped.child.stdin?.end(bytes.subarray(0, -20));
  expect(await ended(Promise.resolve(piped), 1)).toMatch(/^lastword: The backup is damaged.*Nothing was changed.\n$/m);
  expect(await contentsAt(other.url)).toEqual({});

  expect(await ended(lastword.run(["restore", file], elsewhere))).toContain("Restored 300 spans of 2 projects");
  expect(await contentsAt(other.url)).toEqual(original);
  expect(original.spans).toHaveLength(300);

  const moved = await lastword.start(elsewhere);
  expect(await answers(moved)).toEqual(before);
  await api(moved, "/v1/traces", "POST", otlpJson([...spans, call()]));
  expect((await api(moved, "/api/v1/metrics?range=7d")).calls).toBe(301);
  moved.child.kill();
  await moved.exited;
});
