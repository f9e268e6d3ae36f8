import { sql } from "drizzle-orm";
import type { Project } from "@/lib/model/project";
import type { Database } from "../core/connect";
import { projects } from "../core/schema/projects";
import { findProjectWhere } from "./projects";

/** Known by its id, since anyone may take the slug `demo`. */
export function findDemoProject(db: Database): Promise<Project | null> {
  return findProjectWhere(db, sql`${projects.id} = (select demo_project_id from server_settings)`);
}

/** Makes one if there is none, under the first free slug of `demo`, `demo-2` and so on. */
export async function ensureDemoProject(db: Database): Promise<Project> {
  await db.writer.begin(async (tx) => {
    // Copies of the app take turns.
    let [made] = await tx<{ id: number | null }[]>`select demo_project_id as id from server_settings for update`;
    for (let number = 1; !made?.id; number++) {
      const [slug, name] = number === 1 ? ["demo", "Demo"] : [`demo-${number}`, `Demo ${number}`];
      [made] = await tx<{ id: number }[]>`
        insert into projects (slug, name) values (${slug}, ${name}) on conflict do nothing returning id`;
    }
    await tx`update server_settings set demo_project_id = ${made.id}`;
  });
  const project = await findDemoProject(db);
  if (!project) throw new Error("The demo project was deleted while it was being made");
  return project;
}
