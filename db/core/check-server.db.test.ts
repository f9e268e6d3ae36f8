import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { createEmptyDatabase } from "@/testing/database";
import { checkServer } from "./check-server";
import { connect, START_SETTINGS } from "./connect";
import { withParameters } from "./database-url";

test("accepts the test server, which counts characters and not bytes", async () => {
  const db = await createEmptyDatabase();
  await checkServer(db.reader);
  expect(await db.reader`select length('é😀') as length`).toEqual([{ length: 2 }]);
});

/** A connection as Postgres sees it behind a proxy that passes on only these start-up parameters. */
function passingOn(url, connection) {
  const sql = postgres(url, { max: 1, connection });
  onTestFinished(() => sql.end());
  return sql;
}

test("every setting takes effect where only `options` is passed on, the URL's own too", async () => {
  const { url } = await createEmptyDatabase();
  const path = String.raw`"Odd \ One", public`;
  const asked = { search_path: path, work_mem: "9MB", datestyle: "German", options: "-c lock_timeout=7s -c jit=on" };
  const db = connect(withParameters(url, asked));
  onTestFinished(db.close);
  const proxied = passingOn(url, { options: db.reader.options.connection.options });
  await checkServer(proxied);
  const names = [...START_SETTINGS, "search_path", "work_mem", "lock_timeout", "statement_timeout"];
  const settingsOf = async (sql) =>
    Object.fromEntries(await sql`select name, current_setting(name) from unnest(${names}::text[]) name`.values());
  const settings = await settingsOf(proxied);
  expect(settings).toEqual(await settingsOf(db.reader));
  expect(settings).toMatchObject({
    search_path: path,
    work_mem: "9MB",
    lock_timeout: "7s",
    statement_timeout: "15s",
    jit: "off",
    DateStyle: "ISO, MDY",
  });
});

test("a host that drops the settings is refused, with the remedy", async () => {
  const { url } = await createEmptyDatabase();
  await expect(checkServer(passingOn(url, { TimeZone: "UTC" }))).rejects.toThrow(/drops settings.*direct or unpooled/);
});
