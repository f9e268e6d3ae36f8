import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { expect } from "@playwright/test";
import { pino } from "pino";
import { connect } from "@/db/core/connect";
import { call } from "@/testing/spans";
import { tableContents } from "@/testing/table-contents";
import { openEmbedded } from "../db/embedded/open";
import { test as base, type Running } from "./support/command";
import { type OtherPostgres, startOtherPostgres } from "./support/other-postgres";
import { ADMIN_EMAIL, createAdmin, startTeam } from "./support/team";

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

async function contentsAt(url: string) {
  const db = connect(url);
  return tableContents(db.writer).finally(db.close);
}

test("a backup of the embedded database restores into another Postgres with all its data", async ({
  lastword,
  other,
}) => {
  test.slow();
  const { dataDir } = lastword;
  const team = await startTeam(lastword);
  const admin = await createAdmin(team);
  const sender = await admin.newSender();
  await admin.addMember("viewer@example.com", "viewer");
  await admin.json("PATCH", "/api/v1/project", { capture_content: true, kept_attributes: ["tenant"] });
  await admin.json("POST", "/api/v1/projects", { slug: "second", name: "Tab\t\\N é😀" });
  await admin.json("POST", "/api/v1/channels", { type: "webhook", name: "Hook", url: "https://hooks.example.com/a" });
  const rule = { name: "Cut-offs", metric: "truncated_rate", threshold: 0.1, window_minutes: 60, min_calls: 2 };
  await admin.json("POST", "/api/v1/alert-rules", rule);
  const spans = Array.from({ length: 300 }, (_, n) =>
    call({
      start: Date.now() - 60_000 - n * 1_000_003,
      durationMs: n / 7,
      finish: n % 5 ? "stop" : "length",
      attributes: { "user.id": `user-${n % 9}`, tenant: `a\n\\.\n${n % 3}`, temperature: n / 3 },
    }),
  );
  expect(await sender.send([...spans, call({ start: 1 })])).toBe(200);
  for (const list of ["issues", "incidents"]) {
    await expect.poll(async () => (await admin.json("GET", `/api/v1/${list}`))[list]).not.toEqual([]);
  }
  const answers = (client = admin) =>
    Promise.all(
      ["traces?range=7d&limit=500", "metrics?range=7d", "channels"].map((path) =>
        client.json("GET", `/api/v1/${path}`),
      ),
    );
  const before = await answers();
  expect(await ended(lastword.run(["backup", "running.backup"]))).toContain("Backed up 300 spans of 2 projects");
  expect(await ended(lastword.run(["restore", "--check", "running.backup"]))).toContain("whole: 300 spans");

  // Background work changes rows, so the tables are compared with the server stopped.
  team.server.child.kill();
  await team.server.exited;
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

  expect(await ended(lastword.run(["restore", file], elsewhere))).toMatch(/Restored 300 spans.*Set SECRET_KEY/s);
  const closed = { auth_sessions: [], channels: [expect.any(String)] };
  expect(await contentsAt(other.url)).toEqual({ ...original, ...closed });
  for (const table of ["spans", "entry_counts", "issues", "incidents", "channels", "memberships", "audit_events"]) {
    expect(original[table], table).not.toEqual([]);
  }

  // With the old key, the password, the ingest key and the channel all carry over.
  const SECRET_KEY = await readFile(path.join(dataDir, "secret-key"), "utf8");
  const moved = await startTeam(lastword, { ...team.settings, ...elsewhere, SECRET_KEY });
  const again = await moved.stranger.signIn(ADMIN_EMAIL);
  const held = before[2].channels.map((channel) => ({ ...channel, held_since: expect.any(String) }));
  expect(await answers(again)).toEqual(before.with(2, { channels: held }));
  expect(await sender.send([...spans, call()])).toBe(200);
  expect((await again.json("GET", "/api/v1/metrics?range=7d")).calls).toBe(301);
  moved.server.child.kill();
  await moved.server.exited;
});

test("what a server writes by itself does not stop a restore into its database", async ({ lastword }) => {
  const server = await lastword.start();
  await ended(lastword.run(["backup", "unused.backup"]));
  server.child.kill();
  await server.exited;
  expect(await ended(lastword.run(["restore", "unused.backup"]))).toContain("Restored 0 spans");
});
