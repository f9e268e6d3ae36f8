import path from "node:path";
import { getTableColumns, getTableName, is } from "drizzle-orm";
import { PgTable } from "drizzle-orm/pg-core";
import { expect, test } from "vitest";
import { createEmptyDatabase, createTestDatabase } from "@/testing/database";
import { migrate } from "./migrate";

const folder = path.join(import.meta.dirname, "..", "migrations");

test("copies that start together migrate once", async () => {
  const db = await createEmptyDatabase();
  await Promise.all([migrate(db, folder), migrate(db, folder), migrate(db, folder)]);
  expect(await db.reader`select slug from projects`).toEqual([{ slug: "default" }]);
});

test("an older app refuses a newer database", async () => {
  const db = await createTestDatabase();
  await db.writer`insert into migrations (name) values ('9999_future.sql')`;
  await expect(migrate(db, folder)).rejects.toThrow(/newer Lastword.*9999_future/);
});

test("each Drizzle table has the columns that the migrations give it", async () => {
  const db = await createTestDatabase();
  const exported = Object.values(import.meta.glob("./schema/*.ts", { eager: true })).flatMap(Object.values);
  const tables = exported.filter((value) => is(value, PgTable));
  expect(tables.length).toBeGreaterThan(1);
  for (const table of tables) {
    const columns = await db.reader`select from information_schema.columns where table_name = ${getTableName(table)}`;
    expect(columns.count, getTableName(table)).toBe(Object.keys(getTableColumns(table)).length);
    await db.orm.select().from(table);
  }
});
