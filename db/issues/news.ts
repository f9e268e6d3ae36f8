import { and, eq, gt, isNotNull, sql } from "drizzle-orm";
import type { IssueEvent } from "@/lib/issues/types";
import { inProject, type Store } from "../alerts/store";
import type { Database } from "../core/connect";
import { deliveries } from "../core/schema/alerts";
import { issues } from "../core/schema/issues";

export interface News {
  projectId: number;
  event: IssueEvent;
  ids: string[];
}

/** The issues that channels have yet to be told about. A hidden one waits until it has a span again. */
export function listNews(db: Database): Promise<News[]> {
  return db.orm
    .select({
      projectId: issues.projectId,
      event: sql<IssueEvent>`${issues.news}`,
      ids: sql<string[]>`json_agg(${issues.id})`,
    })
    .from(issues)
    .where(and(isNotNull(issues.news), isNotNull(issues.lastSeen)))
    .groupBy(issues.projectId, issues.news)
    .orderBy(issues.projectId, issues.news);
}

/** Returns those that still had this news, so only one copy of the app tells it. One that is being changed is left for later. */
export async function takeNews({ db, project }: Store, event: IssueEvent, ids: string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const ours = eq(issues.projectId, project.id);
  const isListed = sql`${issues.id} in (select jsonb_array_elements_text(${JSON.stringify(ids)}::text::jsonb))`;
  const free = db.orm
    .select({ id: issues.id })
    .from(issues)
    .where(and(ours, eq(issues.news, event), isListed))
    .for("no key update", { skipLocked: true });
  const taken = await db.orm
    .update(issues)
    .set({ news: null })
    .where(and(ours, sql`${issues.id} = any(array(${free}))`))
    .returning({ id: issues.id });
  return new Set(taken.map(({ id }) => id));
}

export async function toldOfNewSince(store: Store, since: Date): Promise<boolean> {
  const isRecent = and(
    gt(deliveries.created_at, since.toISOString()),
    sql`${deliveries.message} ->> 'type' = 'issue.new'`,
  );
  const found = await store.db.orm
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(inProject(deliveries, store), isRecent))
    .limit(1);
  return found.length > 0;
}
