import { filterWith } from "@/lib/model/filter";
import { retentionStart } from "@/lib/model/project";
import type { ProjectContents } from "@/lib/projects/contents";
import type { QueryScope } from "../core/scope";
import { countTraces } from "../counts/trace-counts";

/** What deleting the project would take with it. */
export async function countProjectContents(scope: QueryScope): Promise<ProjectContents> {
  const { db, project, now } = scope;
  const sql = db.reader;
  const own = sql`project_id = ${project.id}`;
  const [traces, [rest]] = await Promise.all([
    countTraces(scope, filterWith({ time: { from: retentionStart(project, now) }, show: "all" })),
    sql<[Omit<ProjectContents, "traces">]>`
      select (select count(*)::int from issues where ${own}) as issues,
        (select count(*)::int from incidents where ${own}) as incidents,
        (select count(*)::int from alert_rules where ${own}) as rules,
        (select count(*)::int from channels where ${own}) as channels,
        (select count(*)::int from saved_views where ${own}) as views,
        (select count(*)::int from credentials where ${own} and revoked_at is null) as keys,
        (select count(*)::int from memberships where ${own}) as members`,
  ]);
  return { traces: traces.total, ...rest };
}
