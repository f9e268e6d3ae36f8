import { expect, onTestFinished, test } from "vitest";
import { connect } from "@/db/core/connect";
import { withParameters } from "@/db/core/database-url";
import { migrate } from "@/db/core/migrate";
import { listPartitions } from "@/db/core/partitions";
import { createProject, findProject } from "@/db/projects/projects";
import { createEmptyDatabase, createTestDatabase } from "@/testing/database";
import { reachDatabase } from "./reach-database";
import { MIGRATIONS_FOLDER } from "./with-runtime";

async function start(url) {
  const db = await reachDatabase(url);
  onTestFinished(db.close);
  await migrate(db, MIGRATIONS_FOLDER);
  return db;
}

async function addUserSchema(db) {
  await db.writer`create schema authorization current_user`;
  return (await db.writer`select current_user as name`)[0].name;
}

/** A second set of tables, as 0.1.0 made them in the schema that came first. */
async function installInUserSchema(db) {
  const schema = await addUserSchema(db);
  const second = connect(withParameters(db.url, { search_path: schema }));
  onTestFinished(second.close);
  await migrate(second, MIGRATIONS_FOLDER);
  return second;
}

async function usedDatabase() {
  const db = await createTestDatabase();
  await createProject(db, { slug: "mine", name: "Mine" });
  return db;
}

const schemaOf = async (db) => (await db.writer`select current_schema() as name`)[0].name;

test("a schema named after the user hides nothing, whether it comes before a start or after", async () => {
  const db = await usedDatabase();
  const running = await start(db.url);
  const schema = await addUserSchema(db);
  expect(await schemaOf(running)).toBe("public");
  expect(await findProject(await start(db.url), "mine")).not.toBeNull();
  expect(await db.reader`select from pg_tables where schemaname = ${schema}`).toHaveLength(0);
});

test("tables that were made in the user's schema stay in use", async () => {
  const db = await createEmptyDatabase();
  await createProject(await installInUserSchema(db), { slug: "mine", name: "Mine" });
  expect(await findProject(await start(db.url), "mine")).not.toBeNull();
});

test("of two sets of tables the used one is opened, and if both are used the user chooses", async () => {
  const db = await usedDatabase();
  const second = await installInUserSchema(db);
  expect(await schemaOf(await start(db.url))).toBe("public");

  await createProject(second, { slug: "later", name: "Later" });
  await expect(start(db.url)).rejects.toThrow(/each hold Lastword's data.*search_path=\w+ or search_path=public/);
  expect(await findProject(await start(withParameters(db.url, { search_path: "public" })), "mine")).not.toBeNull();
});

test("tables off the search path are pointed out, unless another schema was asked for", async () => {
  const db = await createEmptyDatabase();
  await db.writer`create schema "Old One"`;
  const old = withParameters(db.url, { search_path: '"Old One"' });
  expect(await schemaOf(await start(old))).toBe("Old One");
  await expect(start(db.url)).rejects.toThrow(/tables are in the schema Old One.*search_path=%22Old%20One%22/);
  expect(await schemaOf(await start(withParameters(db.url, { search_path: "public" })))).toBe("public");
});

test("values read back the same whatever the database and the URL have set", async () => {
  const db = await createEmptyDatabase();
  const [{ name }] = await db.writer`select current_database() as name`;
  for (const setting of [
    "datestyle = 'SQL, DMY'",
    "intervalstyle = sql_standard",
    "extra_float_digits = -5",
    "bytea_output = escape",
    "standard_conforming_strings = off",
    "array_nulls = off",
    "quote_all_identifiers = on",
    "default_transaction_isolation = serializable",
  ]) {
    await db.writer.unsafe(`alter database ${name} set ${setting}`);
  }
  const opened = await start(withParameters(db.url, { datestyle: "German", timezone: "Asia/Kolkata" }));
  const [read] = await opened.reader`
    select '2026-02-03 04:05'::timestamptz as time, 0.1::float8 + 0.2 as sum, '\\x00ff'::bytea as bytes,
      interval '1 day' as span, ('{NULL}'::text[])[1] as nothing, current_setting('transaction_isolation') as isolation`;
  expect(read).toEqual({
    time: new Date("2026-02-03T04:05Z"),
    sum: 0.1 + 0.2,
    bytes: Buffer.from([0, 255]),
    span: "1 day",
    nothing: null,
    isolation: "read committed",
  });
  expect((await listPartitions(opened.writer)).map(({ parent }) => parent).sort()).toEqual(["entries", "spans"]);
});

test("a read-only database is refused with the reason", async () => {
  const { url } = await createTestDatabase();
  await expect(start(withParameters(url, { default_transaction_read_only: "on" }))).rejects.toThrow(/is read-only/);
});

test("the rest of a password that an & cut off is not repeated", async () => {
  const { url } = await createEmptyDatabase();
  const cut = withParameters(url, { password: decodeURIComponent(new URL(url).password), secretrest: "x" });
  await expect(start(cut)).rejects.toThrow(/^DATABASE_URL has a parameter that Postgres does not know/);
});
