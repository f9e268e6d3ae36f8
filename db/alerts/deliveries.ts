import { and, desc, eq, gt, inArray, lt, ne, not, or, type SQL, sql } from "drizzle-orm";
import type { Told } from "@/lib/alerts/audience";
import type { AlertMessage } from "@/lib/alerts/message";
import type { DeliveryState, MessageType } from "@/lib/alerts/names";
import { type Attempt, type Delivery, deliverySchema } from "@/lib/alerts/schemas/channel";
import { channels, deliveries } from "../core/schema/alerts";
import { isListed } from "./channels";
import { CLOSES_PAGE, OPENS_PAGES } from "./closings";
import { columnsOf, hasId, inProject, type Store } from "./store";

export type DeliveryRow = typeof deliveries.$inferSelect;

interface DeliveryQuery {
  id?: string;
  channel_id?: string;
  state?: DeliveryState;
  limit: number;
  cursor?: number;
}

/** Newest first. */
export async function listDeliveries(
  store: Store,
  { id, channel_id, state, limit, cursor }: DeliveryQuery,
): Promise<{ deliveries: Delivery[]; next_cursor: string | null }> {
  const delivery = {
    ...columnsOf(deliveries, deliverySchema),
    channel_name: channels.name,
    incident_id: sql<string | null>`(select incident_id from alerts where alerts.id = ${deliveries.alert_id})`,
    issue_id: sql<
      string | null
    >`case when ${deliveries.message} #>> '{news,total}' = '1' then ${deliveries.message} #>> '{news,issues,0,id}' end`,
    type: sql<MessageType>`${deliveries.message} ->> 'type'`,
    title: sql<string>`${deliveries.message} ->> 'title'`,
  };
  const found = await store.db.orm
    .select({ delivery, position: deliveries.position })
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channel_id))
    .where(
      and(
        isListed(store),
        inProject(deliveries, store),
        id === undefined ? undefined : hasId(deliveries.id, id),
        channel_id === undefined ? undefined : hasId(deliveries.channel_id, channel_id),
        state && eq(deliveries.state, state),
        cursor === undefined ? undefined : lt(deliveries.position, cursor),
      ),
    )
    .orderBy(desc(deliveries.position))
    .limit(limit + 1);
  return {
    deliveries: found.slice(0, limit).map((row) => row.delivery),
    next_cursor: found[limit] ? String(found[limit - 1]?.position) : null,
  };
}

/** One delivery for each of these channels that is turned on, or has a page to close. */
export async function queueMessage(
  store: Store,
  channelIds: readonly string[],
  message: AlertMessage,
  dueAt: Date,
): Promise<void> {
  if (channelIds.length === 0) return;
  await store.db.orm.execute(sql`
    insert into deliveries (project_id, channel_id, alert_id, message, created_at, next_attempt_at)
    select project_id, id, ${message.data?.alert_id ?? null}::uuid, ${JSON.stringify(message)}::text::jsonb,
      ${store.now.toISOString()}::timestamptz, ${dueAt.toISOString()}::timestamptz
    from channels where ${and(inProject(channels, store), inArray(channels.id, channelIds))}
      and (enabled or ${message.type === "alert.resolved" ? OPENS_PAGES : sql`false`})`);
}

/** Those that were sent, or are to be sent, a message about the alert. */
export async function channelsTold({ db }: Store, alertId: string): Promise<string[]> {
  const rows = await db.orm
    .selectDistinct({ id: deliveries.channel_id })
    .from(deliveries)
    .where(eq(deliveries.alert_id, alertId));
  return rows.map(({ id }) => id);
}

/** Who knows of which alert. A message that failed counts until its channel is renewed, or it would be sent without end. */
export function listTold({ db }: Store, alertIds: string[]): Promise<Told[]> {
  const stands = or(ne(deliveries.state, "failed"), gt(deliveries.created_at, channels.renewed_at));
  return db.orm
    .selectDistinct({ alert_id: deliveries.alert_id, channel_id: deliveries.channel_id })
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channel_id))
    .where(and(inArray(deliveries.alert_id, alertIds), stands));
}

/** Replaces an alert's first message where it is still being held back, and lets it go. */
export async function releaseMessage({ db, now }: Store, alertId: string, message: AlertMessage): Promise<void> {
  const time = now.toISOString();
  const held = and(
    eq(deliveries.alert_id, alertId),
    gt(deliveries.next_attempt_at, time),
    sql`${deliveries.attempts} = '[]'`,
  );
  await db.orm.update(deliveries).set({ message, next_attempt_at: time }).where(held);
}

export async function insertDelivery(
  { db, project }: Store,
  row: Omit<typeof deliveries.$inferInsert, "project_id">,
): Promise<void> {
  await db.orm.insert(deliveries).values({ ...row, project_id: project.id });
}

export async function requeueDelivery({ db, now }: Store, id: string): Promise<void> {
  await db.orm
    .update(deliveries)
    .set({ state: "pending", next_attempt_at: now.toISOString() })
    .where(eq(deliveries.id, id));
}

/** Whether the channel has since been sent, or is about to be sent, a later message about the same alert. */
export async function hasLaterMessage({ db }: Store, { id }: Pick<DeliveryRow, "id">): Promise<boolean> {
  const later = await db.orm.execute(sql`
    select from deliveries d join deliveries later using (channel_id, alert_id)
    where d.id = ${id} and later.position > d.position and (later.state <> 'failed' or ${reachedSome("later")}) limit 1`);
  return later.length > 0;
}

/** An email that some of its recipients have. */
export function reachedSome(alias: string): SQL {
  return sql`jsonb_path_exists(${sql.identifier(alias)}.attempts, '$[*].accepted[*]')`;
}

/** Ends the wait of a channel's retries, after its settings were changed. */
export async function retryNow({ db, now }: Store, channelId: string): Promise<void> {
  const retrying = and(
    eq(deliveries.channel_id, channelId),
    eq(deliveries.state, "pending"),
    sql`${deliveries.attempts} <> '[]'`,
  );
  await db.orm.update(deliveries).set({ next_attempt_at: now.toISOString() }).where(retrying);
}

export async function abandonPending(
  { db }: Pick<Store, "db">,
  channelId: string,
  why: Attempt,
  only?: SQL,
): Promise<void> {
  await db.orm
    .update(deliveries)
    .set({
      state: "failed",
      next_attempt_at: null,
      attempts: sql`${deliveries.attempts} || ${JSON.stringify([why])}::text::jsonb`,
    })
    .where(and(eq(deliveries.channel_id, channelId), eq(deliveries.state, "pending"), not(CLOSES_PAGE), only));
}
