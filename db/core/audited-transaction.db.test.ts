import { sql } from "drizzle-orm";
import { beforeEach, expect, test } from "vitest";
import { createTestDatabase } from "@/testing/database";
import { insertAuditEvent } from "../access/audit";
import { createProject, listProjectRows } from "../projects/projects";

const db = await createTestDatabase();
const record = (within) =>
  insertAuditEvent(db, { actorKind: "local", actor: "Me", action: "Do", fields: ["a"] }, within);
const brokenRecord = (within) => insertAuditEvent(db, { actorKind: "local", actor: null, action: "Do" }, within);
const create = (slug) => createProject(db, { slug, name: slug });
const step = (slug) => db.writer.begin((tx) => tx`insert into projects (slug, name) values (${slug}, '')`);
const stored = async () => ({
  projects: (await db.reader`select slug from projects where slug <> 'default' order by slug`).map(({ slug }) => slug),
  records: (await db.reader`select from audit_events`).count,
});
const NOTHING = { projects: [], records: 0 };

beforeEach(async () => {
  await db.writer`delete from audit_events`;
  await db.writer`delete from projects where slug <> 'default'`;
});

test("a change sees its own writes, and others see them only with the record", async () => {
  const order = [];
  await db.audited.run(async () => {
    const { id } = await create("a");
    await db.orm.transaction((orm) => orm.execute(sql`insert into projects (slug, name) values ('b', '')`));
    db.audited.afterCommit(() => order.push("committed"));
    expect(await listProjectRows(db, [id])).toHaveLength(1);
    expect(await stored()).toEqual(NOTHING);
    order.push("worked");
  }, record);
  expect(await stored()).toEqual({ projects: ["a", "b"], records: 1 });
  expect(order).toEqual(["worked", "committed"]);
});

test.each([
  ["a statement", () => create("a")],
  [
    "a transaction",
    () => db.orm.transaction((orm) => orm.execute(sql`insert into projects (slug, name) values ('a', '')`)),
  ],
  ["a step of the writer", () => step("a")],
  ["a statement and then a step", () => create("a").then(() => step("b"))],
  ["a step that is tried again", () => step("a").catch(() => step("a"))],
  ["a statement and then a step that is tried again", () => create("a").then(() => step("b").catch(() => step("b")))],
])("%s is undone when its record cannot be written", async (_name, work) => {
  await expect(db.audited.run(work, brokenRecord)).rejects.toThrow(/actor/);
  expect(await stored()).toEqual(NOTHING);
});

test("a change that fails leaves neither its writes nor a record", async () => {
  const work = async () => {
    await db.writer.begin((tx) => tx`delete from projects where slug = 'none'`);
    await create("a");
    throw new Error("refused");
  };
  await expect(db.audited.run(work, record)).rejects.toThrow("refused");
  expect(await stored()).toEqual(NOTHING);
});

test("a change in steps that is cut off has one record", async () => {
  const work = async () => {
    await step("a");
    await step("b");
    throw new Error("cut off");
  };
  await expect(db.audited.run(work, record)).rejects.toThrow("cut off");
  expect(await stored()).toEqual({ projects: ["a", "b"], records: 1 });
});

test("a change whose connection is lost fails whole", async () => {
  const work = async () => {
    await create("a");
    const [{ pid }] = await db.orm.execute(sql`select pg_backend_pid() as pid`);
    await db.reader`select pg_terminate_backend(${pid}::int, 5000)`;
    await create("b");
  };
  await expect(db.audited.run(work, record)).rejects.toThrow();
  expect(await stored()).toEqual(NOTHING);
});

test("more changes than connections keep apart, and all finish", async () => {
  const slugs = Array.from({ length: 20 }, (_, n) => `p${n + 10}`);
  const work = async (slug, n) => {
    await listProjectRows(db, [(await create(slug)).id]);
    if (n % 2) throw new Error("refused");
  };
  await Promise.allSettled(slugs.map((slug, n) => db.audited.run(() => work(slug, n), record)));
  expect(await stored()).toEqual({ projects: slugs.filter((_, n) => n % 2 === 0), records: 10 });
});
