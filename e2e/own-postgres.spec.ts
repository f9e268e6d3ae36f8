import { expect } from "@playwright/test";
import postgres from "postgres";
import { BACKUP_FILE, FACTS } from "../testing/release/fixture";
import { test as base, type Running } from "./support/command";
import { startFlakyLink } from "./support/flaky-link";
import { type OtherPostgres, startOtherPostgres } from "./support/other-postgres";
import { Client, startTeam } from "./support/team";

const test = base.extend<{ other: OtherPostgres; admin: postgres.Sql }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  other: async ({}, use) => {
    const other = await startOtherPostgres({ tls: true });
    await use(other);
    await other.stop();
  },
  admin: async ({ other }, use) => {
    const sql = postgres(other.url.replace("lastword@", "postgres@"), { max: 1 });
    await use(sql);
    await sql.end();
  },
});

async function ended(starting: Promise<Running>, status = 0) {
  const command = await starting;
  expect(await command.exited, command.output()).toBe(status);
  return command.output();
}

test("the release's backup opens over TLS, and its retention is changed only by a server that is told to", async ({
  lastword,
  other,
  admin,
}) => {
  test.slow();
  const settings = { DATABASE_URL: other.url, SECRET_KEY: FACTS.secret_key };
  async function serve(more: Record<string, string>) {
    const { server } = await startTeam(lastword, { ...settings, ...more });
    const script = new Client(server.url).bearer(FACTS.api_token);
    const days = (await script.json("GET", "/api/v1/project")).effective_retention_days;
    const oldest = await script.status("GET", `/api/v1/traces/${FACTS.traces["500 days old"]}`);
    const links =
      await admin`select distinct ssl from pg_stat_ssl join pg_stat_activity using (pid) where application_name = 'lastword'`;
    expect(links).toEqual([{ ssl: true }]);
    server.child.kill();
    await server.exited;
    return { days, oldest, said: server.output() };
  }

  await ended(lastword.run(["restore", BACKUP_FILE], settings));
  expect(await serve({})).toEqual({
    days: 0,
    oldest: 200,
    said: expect.stringContaining("Start once with RETENTION_DAYS"),
  });
  expect(await serve({ RETENTION_DAYS: "30000" })).toMatchObject({ days: 30_000, oldest: 200 });

  await ended(lastword.run(["reclassify"], { ...settings, RETENTION_DAYS: "1" }));
  await ended(lastword.run(["backup", "new.backup"], settings));
  await admin`create database moved owner lastword`;
  const moved = { DATABASE_URL: other.url.replace(/lastword$/, "moved") };
  await ended(lastword.run(["restore", "new.backup"], moved));
  expect(await serve(moved)).toEqual({
    days: 30_000,
    oldest: 200,
    said: expect.stringContaining("kept for 30,000 days"),
  });
});

test("a user without the rights is told which it lacks, and may still make a backup", async ({
  lastword,
  other,
  admin,
}) => {
  await admin`create role guest login in role pg_read_all_data, pg_write_all_data`;
  const guest = { DATABASE_URL: other.url.replace("lastword@", "guest@") };
  expect(await ended(lastword.run([], guest), 1)).toMatch(/^lastword: .*GRANT CREATE ON SCHEMA public TO guest\n$/);
  await ended(lastword.run(["reclassify"], { DATABASE_URL: other.url }));
  expect(await ended(lastword.run([], guest), 1)).toMatch(/^lastword: .* guest must own .* belongs to lastword\..*\n$/);
  await ended(lastword.run(["backup", "guest.backup"], guest));
});

test("a restore that is refused or cut off says why and leaves nothing, and the next one works", async ({
  lastword,
  other,
  admin,
}) => {
  const restore = (url: string, status: number) =>
    ended(lastword.run(["restore", BACKUP_FILE], { DATABASE_URL: url }), status);
  await admin`create role guest login`;
  await admin`create database latin owner lastword encoding 'LATIN1' template template0`;
  expect(await restore(other.url.replace("lastword@", "guest@"), 1)).toContain(
    "GRANT CREATE ON SCHEMA public TO guest",
  );
  expect(await restore(other.url.replace(/lastword$/, "latin"), 1)).toContain("Lastword needs UTF8");
  expect(await restore(other.url.replace(/lastword$/, "missing"), 1)).toContain('"missing" does not exist');
  expect(await restore(`${other.url}?sslmode=verify-full`, 1)).toContain("certificate");

  const link = await startFlakyLink(other.url);
  try {
    for (const moment of [/create table traces/, /copy "spans/, /setval/]) {
      const broken = link.breakAfter(moment);
      expect(await restore(`${link.url}?sslmode=disable`, 1)).toMatch(/^lastword: .*Nothing was changed\.\n$/m);
      await broken;
      expect(await admin`select tablename from pg_tables where schemaname = 'public'`).toEqual([]);
    }
  } finally {
    link.close();
  }

  // Hosted databases set such things for a role.
  await admin`alter role lastword set datestyle = 'SQL, DMY'`;
  await admin`alter role lastword set idle_in_transaction_session_timeout = '1s'`;
  expect(await restore(other.url, 0)).toContain("Restored");
  expect(await restore(other.url, 1)).toContain("The database is not empty");
});
