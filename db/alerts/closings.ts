import { inArray, type SQL, sql } from "drizzle-orm";
import { CHANNEL_KINDS, CHANNEL_TYPES } from "@/lib/alerts/channel-kinds";
import { channels } from "../core/schema/alerts";
import type { Store } from "./store";

// A page stays open until its end is delivered, so that message outlives its channel and its incident.

export const OPENS_PAGES: SQL = inArray(
  channels.type,
  CHANNEL_TYPES.filter((type) => CHANNEL_KINDS[type].opensPages),
);

/** Of a row of `deliveries`. */
export const CLOSES_PAGE: SQL = sql`(deliveries.message ->> 'type' = 'alert.resolved'
  and exists (select from channels where channels.id = deliveries.channel_id and ${OPENS_PAGES}))`;

/** Of a row of `deliveries`: it is about an alert whose end has not been queued for its channel. */
const AWAITS_END = sql`(deliveries.alert_id is not null and not exists (
  select from deliveries ending
  where (ending.alert_id, ending.channel_id) = (deliveries.alert_id, deliveries.channel_id)
    and ending.message ->> 'type' = 'alert.resolved'))`;

/** Gives another channel the duty of closing this one's pages. */
export async function handOverPages({ db }: Store, fromId: string, toId: string): Promise<void> {
  await db.orm.execute(sql`
    insert into deliveries (project_id, channel_id, alert_id, message, state, attempts, created_at, next_attempt_at)
    select project_id, ${toId}::uuid, alert_id, message, state, attempts, created_at, next_attempt_at from deliveries
    where channel_id = ${fromId} and ((state = 'delivered' and ${AWAITS_END}) or (state = 'pending' and ${CLOSES_PAGE}))
    order by position`);
}

/** Frees the unsent ends of an incident's alerts from it, so that it can be deleted. What changed may name a user. */
export async function detachClosings({ db }: Store, incidentId: string): Promise<void> {
  await db.orm.execute(sql`
    update deliveries set alert_id = null, message = jsonb_set(message, '{data,what_changed}', 'null')
    where alert_id in (select id from alerts where incident_id = ${incidentId})
      and state = 'pending' and message ->> 'type' = 'alert.resolved'`);
}

/** Removes the deleted channels that have no page left to close. One that a restore holds may never send. */
export async function dropFinishedClosings({ orm }: Store["db"], channelId?: string): Promise<void> {
  await orm.execute(sql`
    delete from channels where deleted_at is not null and ${channelId ? sql`id = ${channelId}` : sql`true`}
      and (held_since is not null or not ${OPENS_PAGES} or not exists (
        select from deliveries where channel_id = channels.id and (state = 'pending' or ${AWAITS_END})))`);
}
