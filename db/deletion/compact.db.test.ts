import { expect, test } from "vitest";
import { createEmptyDatabase } from "@/testing/database";
import { compactTables } from "./compact";

const db = await createEmptyDatabase();
const sql = db.writer;
/** Autovacuum would add a visibility map between two readings of a size, or hold a table's lock. */
const UNTOUCHED = sql`with (autovacuum_enabled = false)`;

/** Of 20,000 rows, keeps every nth, so that a plain vacuum could not shorten the file. */
async function tableKeeping(name, nth) {
  await sql`create table ${sql(name)} (id int primary key, body text) ${UNTOUCHED}`;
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

await sql`create table spans (day int, id int, project int, body text, content text, primary key (day, id)) partition by list (day)`;

/** Batches of two projects in turn, some with a long value. The second, which has two fifths, is then deleted. */
async function thinnedDay(day, withContent = [1, 2]) {
  const name = `spans_${day}`;
  await sql`create table ${sql(name)} partition of spans for values in (${sql.unsafe(String(day))}) ${UNTOUCHED}`;
  await sql`
    insert into spans select ${day}, n, project, repeat('x', 200),
      case when n % 10 = 0 and project = any(${withContent}::int[])
        then (select string_agg(md5(n || ' ' || part), '') from generate_series(1, 200) part) end
    from generate_series(1, 10000) n, lateral (select case when n / 20 % 5 < 3 then 1 else 2 end as project) owner`;
  await sql`delete from spans where project = 2`;
  return async () => {
    const [found] = await sql`
      select pg_table_size(${name}::text::regclass)::float8 as bytes, md5(string_agg(s::text, '' order by id)) as digest
      from ${sql(name)} s`;
    return found;
  };
}

test("a day whose copy does not fit gives back the space of its deleted rows, and keeps the others as they were", async () => {
  const read = await thinnedDay(1);
  const before = await read();
  await compactTables(
    db,
    async () => 0,
    async () => false,
  );
  expect(await read()).toEqual(before);
  await compactTables(db, async () => 0);
  const after = await read();
  expect(after.digest).toBe(before.digest);
  expect(after.bytes / before.bytes).toBeLessThan(0.7);

  await compactTables(db, async () => 0);
  expect((await read()).bytes).toBeLessThan(after.bytes + 50_000);
});

test("an index that lost two fifths of its entries is rebuilt if there is room, and only once", async () => {
  await sql`create table entries (id uuid primary key, kept boolean) ${UNTOUCHED}`;
  await sql`insert into entries select md5(n::text)::uuid, n % 5 < 3 from generate_series(1, 60000) n`;
  await sql`delete from entries where not kept`;
  const compacted = async (spareBytes) => {
    await compactTables(db, async () => spareBytes);
    const [index] = await sql`
      select pg_relation_size('entries_pkey')::int as bytes, pg_relation_filenode('entries_pkey') as file,
        pg_relation_filenode('entries') as "tableFile"`;
    return index;
  };
  const [before, rebuilt] = [await compacted(0), await compacted(3e6)];
  expect(rebuilt.tableFile).toBe(before.tableFile);
  expect(rebuilt.bytes / before.bytes).toBeLessThan(0.6);
  expect(await compacted(3e6)).toEqual(rebuilt);
});

test("a day does not grow where the long values have no gaps to move to", async () => {
  const read = await thinnedDay(2, [1]);
  const before = await read();
  await compactTables(db, async () => 0);
  expect((await read()).bytes).toBeLessThan(before.bytes + 100_000);
});

test("a deletion meanwhile misses no row for its having moved", async () => {
  await thinnedDay(3);
  const deletions = [];
  // Each begins just before a step does, and is slow between reading the table and deleting the last row.
  await compactTables(
    db,
    async () => 0,
    async () => {
      const last = 10_000 - 100 * deletions.length;
      deletions.push(
        sql`delete from spans where day = 3 and id = ${last} and (select true from pg_sleep(0.02))`.execute(),
      );
      return true;
    },
  );
  expect(deletions.length).toBeGreaterThan(5);
  expect((await Promise.all(deletions)).map(({ count }) => count)).toEqual(deletions.map(() => 1));
});
