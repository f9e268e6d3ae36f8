import { expect, test } from "vitest";
import { createEmptyDatabase } from "@/testing/database";
import { compactTables } from "./compact";

const db = await createEmptyDatabase();
const sql = db.writer;

/** Of 20,000 rows, keeps every nth, so that a plain vacuum could not shorten the file. */
async function tableKeeping(name, nth) {
  await sql`create table ${sql(name)} (id int primary key, body text)`;
  await sql`insert into ${sql(name)} select n, repeat('x', 200) from generate_series(1, 20000) n`;
  await sql`delete from ${sql(name)} where id % ${nth} <> 0`;
  return async () =>
    (
      await sql`select pg_relation_filenode(${name}::text::regclass) as file, count(*)::int as rows from ${sql(name)}`
    )[0];
}

test("a mostly deleted table is rewritten with its rows, if its copy fits", async () => {
  const [thinned, whole] = [await tableKeeping("thinned", 10), await tableKeeping("whole", 1)];
  const before = [await thinned(), await whole()];
  await compactTables(db, async () => 1e6);
  expect([await thinned(), await whole()]).toEqual(before);

  await compactTables(db, async () => 1e9);
  expect((await thinned()).file).not.toBe(before[0].file);
  expect([(await thinned()).rows, await whole()]).toEqual([2000, before[1]]);
});

test("a table that is being read is left for later, and no connection keeps the lock's time limit", async () => {
  const read = await tableKeeping("being_read", 10);
  const before = await read();
  await db.reader.begin(async (reading) => {
    await reading`select from being_read limit 1`;
    await compactTables(db, async () => 1e9);
  });
  expect(await read()).toEqual(before);
  const limits = await Promise.all(Array.from({ length: 16 }, () => sql`show lock_timeout`));
  expect(new Set(limits.map(([row]) => row.lock_timeout))).toEqual(new Set(["0"]));
});
