import { sql } from "drizzle-orm";
import { expect, test } from "vitest";
import { createEmptyDatabase } from "@/testing/database";
import { createLog } from "./log";

const SECRET = "the-secret-prompt";
const db = await createEmptyDatabase();
await db.writer`create table notes (body text primary key)`;
await db.writer`insert into notes values (${SECRET})`;

test.each([
  ["a value that Postgres quotes", () => db.writer`select ${SECRET}::text::int`, "22P02"],
  ["a row in the detail", () => db.writer`insert into notes values (${SECRET})`, "violates unique constraint"],
  ["Drizzle's list of parameters", () => db.orm.execute(sql`select * from missing where a = ${SECRET}`), "42P01"],
  ["text that JSON.parse quotes", async () => JSON.parse(SECRET), "SyntaxError"],
  ["a message shaped like a stack", () => db.writer`select ${`\n    at ${SECRET}`}::text::int`, "22P02"],
  ["a password in a URL", () => Promise.reject(new Error(`No postgres://me:${SECRET}@db/x`)), "***@db/x"],
  ["a thrown string", () => Promise.reject(SECRET), "withheld"],
])("the log leaves out %s", async (_name, fail, kept) => {
  const lines: string[] = [];
  const log = createLog("info", { write: (line) => lines.push(line) });
  const err = await fail().catch((error: unknown) => error);
  log.error({ err }, "failed");
  log.error({ error: err }, "failed");
  log.error({ err });
  if (err instanceof Error) log.error(err);
  expect(lines.length).toBeGreaterThanOrEqual(3);
  for (const line of lines) {
    expect(line).not.toContain(SECRET);
    expect(line).toContain(kept);
  }
});
