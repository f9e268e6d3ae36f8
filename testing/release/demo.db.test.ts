import { expect, test } from "vitest";
import { applyMigrations, listMigrations, migrate } from "@/db/core/migrate";
import { ensureDemoProject } from "@/db/projects/demo-project";
import { createEmptyDatabase, distributeOnCitus } from "../database";
import { MIGRATIONS } from "./database";

const SERVICES = ["docs-api", "support-agent", "search-api", "dev-agents", "ticket-worker", "invoice-worker", "editor"];

test.each([
  ["that the release's demo made", "Demo", SERVICES, "demo"],
  ["that a sender made", "demo", ["checkout"], "demo-2"],
  ["that a user made, and has not sent to", "Demo", [], "demo-2"],
  ["of a user's, with a service named as one of the demo's", "Demo", ["editor"], "demo-2"],
  ["of a user's, that the release's demo poured into", "Demo", [...SERVICES, "checkout"], "demo-2"],
])("with a project demo %s, the demo goes on in the right one", async (_, name, services, slug) => {
  const db = await createEmptyDatabase();
  const released = (await listMigrations(MIGRATIONS)).slice(0, 5);
  await db.writer.begin((sql) => applyMigrations(sql, MIGRATIONS, released));
  const [{ id }] = await db.writer`insert into projects (slug, name) values ('demo', ${name}) returning id`;
  await db.writer`
    insert into series (id, project_id, outcomes, kind, service)
    select number, ${id}, 0, 'call', service from unnest(${services}::text[]) with ordinality as s (service, number)`;
  await distributeOnCitus(db);
  await migrate(db, MIGRATIONS);
  expect((await ensureDemoProject(db)).slug).toBe(slug);
});
