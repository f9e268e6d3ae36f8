import { and, eq, type SQL, sql } from "drizzle-orm";
import { MAX_VIEWS, type SavedView } from "@/lib/views/view";
import { savedViews } from "../core/schema/saved-views";
import type { QueryScope } from "../core/scope";

const VIEW = { id: savedViews.id, name: savedViews.name, query: savedViews.query };

function isView({ project }: QueryScope, id: number): SQL | undefined {
  return and(eq(savedViews.projectId, project.id), eq(savedViews.id, id));
}

export function listViews({ db, project }: QueryScope): Promise<SavedView[]> {
  return db.orm.select(VIEW).from(savedViews).where(eq(savedViews.projectId, project.id)).orderBy(sql`lower(name)`);
}

/** Null when the project has as many as it may. A name in use breaks the table's unique index. */
export async function createView({ db, project }: QueryScope, view: Omit<SavedView, "id">): Promise<SavedView | null> {
  if ((await db.orm.$count(savedViews, eq(savedViews.projectId, project.id))) >= MAX_VIEWS) return null;
  const [created] = await db.orm
    .insert(savedViews)
    .values({ ...view, projectId: project.id })
    .returning(VIEW);
  return created ?? null;
}

export async function updateView(
  scope: QueryScope,
  id: number,
  { name, query }: Partial<Omit<SavedView, "id">>,
): Promise<SavedView | null> {
  const [updated] = await scope.db.orm
    .update(savedViews)
    .set({ name: name ?? savedViews.name, query: query ?? savedViews.query })
    .where(isView(scope, id))
    .returning(VIEW);
  return updated ?? null;
}

export async function deleteView(scope: QueryScope, id: number): Promise<SavedView | null> {
  const [deleted] = await scope.db.orm.delete(savedViews).where(isView(scope, id)).returning(VIEW);
  return deleted ?? null;
}
