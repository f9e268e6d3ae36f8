import { and, asc, eq, isNull, type SQL, sql } from "drizzle-orm";
import { alertRules, channels } from "../core/schema/alerts";
import { dropFinishedClosings } from "./closings";
import { hasId, inProject, onlyRow, type Store } from "./store";

export type ChannelRow = typeof channels.$inferSelect;

export function isListed(store: Store): SQL | undefined {
  return and(inProject(channels, store), isNull(channels.deleted_at));
}

export function listChannelRows(store: Store): Promise<ChannelRow[]> {
  return store.db.orm.select().from(channels).where(isListed(store)).orderBy(asc(channels.created_at));
}

export async function findChannelRow(store: Store, id: string): Promise<ChannelRow | null> {
  const [row] = await store.db.orm
    .select()
    .from(channels)
    .where(and(isListed(store), hasId(channels.id, id)));
  return row ?? null;
}

export function insertChannel(
  { db, project }: Store,
  row: Omit<typeof channels.$inferInsert, "project_id">,
): Promise<ChannelRow> {
  return onlyRow(
    db.orm
      .insert(channels)
      .values({ ...row, project_id: project.id })
      .returning(),
  );
}

export function updateChannel({ db }: Store, id: string, changes: Partial<ChannelRow>): Promise<ChannelRow> {
  return onlyRow(db.orm.update(channels).set(changes).where(eq(channels.id, id)).returning());
}

export async function addChannelToRules(store: Store, id: string): Promise<void> {
  const channel_ids = sql`array_append(${alertRules.channel_ids}, ${id}::uuid)`;
  await store.db.orm.update(alertRules).set({ channel_ids }).where(inProject(alertRules, store));
}

/** Also takes it off the rules that use it. Its row stays while it has pages to close. */
export async function deleteChannel(store: Store, id: string): Promise<void> {
  await updateChannel(store, id, { enabled: false, deleted_at: store.now.toISOString() });
  await dropFinishedClosings(store.db, id);
  await store.db.orm
    .update(alertRules)
    .set({ channel_ids: sql`array_remove(${alertRules.channel_ids}, ${id}::uuid)` })
    .where(inProject(alertRules, store));
}
