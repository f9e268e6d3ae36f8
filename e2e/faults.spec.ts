import { expect } from "@playwright/test";
import { call, otlpJson } from "@/testing/spans";
import { test } from "./support/database";
import { startFlakyLink } from "./support/flaky-link";
import { expectExactlyOnce, startSenders } from "./support/senders";

test("kill -9 of the app during ingest loses and repeats nothing", async ({ lastword, openDatabase }) => {
  let server = await lastword.start();
  const senders = startSenders([server.url]);
  for (let kills = 0; kills < 2; kills++) {
    await senders.progress();
    server.child.kill("SIGKILL");
    server = await lastword.start({ PORT: new URL(server.url).port });
  }
  await senders.progress();
  const spans = await senders.stop();
  expect(senders.failures).toContain("no answer");
  await expectExactlyOnce((await openDatabase()).sql, server.url, spans);
});

test("the app outlives kill -9 of Postgres, a crash of one backend and a restart", async ({
  lastword,
  openDatabase,
}) => {
  const server = await lastword.start();
  const { sql, postmasterPid } = await openDatabase();
  const backendPid = async () =>
    (
      await sql`select pid from pg_stat_activity where application_name = 'lastword' order by query_start desc limit 1`
    )[0].pid;
  const senders = startSenders([server.url]);
  for (const [victim, signal] of [
    [backendPid, "SIGKILL"],
    [postmasterPid, "SIGKILL"],
    [postmasterPid, "SIGINT"],
  ] as const) {
    await senders.progress();
    const failures = senders.failures.length;
    process.kill(await victim(), signal);
    await expect.poll(() => senders.failures.length).toBeGreaterThan(failures);
  }
  await senders.progress();
  const spans = await senders.stop();
  expect(new Set(senders.failures)).toEqual(new Set([503]));
  await expectExactlyOnce(sql, server.url, spans);
});

test("a connection may drop at any step of a write, its commit included", async ({ lastword, openDatabase }) => {
  const { sql, url } = await openDatabase();
  const link = await startFlakyLink(url);
  const server = await lastword.start({ DATABASE_URL: link.url });
  const senders = startSenders([server.url]);
  await senders.progress();
  // More drops than the pool has connections, so that one leaked at each would stop ingest.
  for (const step of [/begin/, /copy "spans"/, /PGCOPY/, /delete from entries/, /commit/]) {
    for (let drops = 0; drops < 9; drops++) await link.breakAfter(step);
    await senders.progress(4);
  }
  link.breakAll();
  await senders.progress();
  const spans = await senders.stop();
  expect(new Set(senders.failures)).toEqual(new Set([503]));
  await expectExactlyOnce(sql, server.url, spans);
  link.close();
});

test("while writes fail as on a full disk, ingest answers 503 and pages still open", async ({
  lastword,
  openDatabase,
}) => {
  const server = await lastword.start();
  const { sql } = await openDatabase();
  await sql`
    create function disk_is_full() returns trigger language plpgsql
    as $$ begin raise disk_full using message = 'could not extend file: No space left on device'; end $$`;
  const senders = startSenders([server.url]);
  // A trigger locks each partition in turn, so Postgres may pick it as the loser of a deadlock with a writer.
  const alter = (statement) => expect(() => sql.unsafe(statement).execute()).toPass();
  // The first write of a batch, one in the middle of a COPY, and the commit.
  for (const [table, trigger] of [
    ["traces", "trigger full_disk before insert on traces"],
    ["spans", "trigger full_disk before insert on spans"],
    ["trace_count_changes", "constraint trigger full_disk after insert on trace_count_changes initially deferred"],
  ]) {
    await senders.progress();
    await alter(`create ${trigger} for each row execute function disk_is_full()`);
    const failures = senders.failures.length;
    await expect.poll(() => senders.failures.length).toBeGreaterThan(failures + 10);
    expect((await fetch(`${server.url}/traces`)).status).toBe(200);
    const refused = await fetch(`${server.url}/v1/traces`, {
      method: "POST",
      headers: { "content-type": "application/json" },
      body: otlpJson([call()]),
    });
    expect(await refused.text()).toContain("The database's disk is full");
    await alter(`drop trigger full_disk on ${table}`);
  }
  await senders.progress();
  const spans = await senders.stop();
  expect(server.output()).toContain("53100");
  await expectExactlyOnce(sql, server.url, spans);
});

test("at ten times what it can store, ingest answers 503 and pages still open", async ({ lastword, openDatabase }) => {
  const server = await lastword.start();
  const { sql } = await openDatabase();
  // A slow disk fixes the capacity whatever the machine: four batches at a time, a second or more each.
  await sql`create function slow_disk() returns trigger language plpgsql as $$ begin perform pg_sleep(1); return null; end $$`;
  await sql`create trigger slow_disk after insert on spans execute function slow_disk()`;
  const senders = startSenders([server.url], 40);
  await expect.poll(() => senders.failures.length).toBeGreaterThan(40);
  await senders.progress(4);
  for (const page of ["/traces", "/api/v1/traces", "/api/health"])
    expect((await fetch(server.url + page)).status).toBe(200);
  await sql`drop trigger slow_disk on spans`;
  const spans = await senders.stop();
  expect(senders.failures).toContain(503);
  await expectExactlyOnce(sql, server.url, spans);
});
