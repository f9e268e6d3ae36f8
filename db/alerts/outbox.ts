import { and, asc, eq, inArray, isNull, lt, lte, type SQL, sql } from "drizzle-orm";
import { REPLACED, TURNED_OFF } from "@/lib/alerts/retry";
import type { Database } from "../core/connect";
import { channels, deliveries } from "../core/schema/alerts";
import type { ChannelRow } from "./channels";
import { abandonPending, type DeliveryRow, reachedSome } from "./deliveries";

// The sender's side of the deliveries, across all projects.

/**
 * Its time has come, and no earlier message of its alert is still waiting: "resolved" never overtakes "firing". One full
 * mailbox must not keep the news from everyone else, so an email that only some lack is replaced instead.
 */
function isDue(now: Date): SQL {
  return sql`${deliveries.state} = 'pending' and ${lte(deliveries.next_attempt_at, now.toISOString())} and not exists (
    select from deliveries earlier
    where earlier.alert_id = deliveries.alert_id and earlier.channel_id = deliveries.channel_id
      and earlier.position < deliveries.position and earlier.state = 'pending' and not ${reachedSome("earlier")})`;
}

/** Takes idle channels that have something due and are not held. Until the lease ends, no other copy of the app sends to them. */
export function leaseChannels(db: Database, now: Date, until: Date, limit: number): Promise<ChannelRow[]> {
  const waiting = db.orm.select({ id: deliveries.channel_id }).from(deliveries).where(isDue(now));
  const idle = db.orm
    .select({ id: channels.id })
    .from(channels)
    .where(and(inArray(channels.id, waiting), isNull(channels.held_since), lte(channels.busy_until, now.toISOString())))
    .orderBy(asc(channels.busy_until))
    .limit(limit)
    .for("no key update", { skipLocked: true });
  return db.orm
    .update(channels)
    .set({ busy_until: until.toISOString() })
    .where(sql`${channels.id} = any(array(${idle}))`)
    .returning();
}

/** Read after the lease is taken, so that what the last holder sent is seen as sent. */
export async function nextDelivery(db: Database, channelId: string, now: Date): Promise<DeliveryRow | null> {
  const due = and(eq(deliveries.channel_id, channelId), isDue(now));
  const [delivery] = await db.orm.select().from(deliveries).where(due).orderBy(asc(deliveries.position)).limit(1);
  return delivery ?? null;
}

export async function releaseChannel(db: Database, id: string, now: Date): Promise<void> {
  await db.orm.update(channels).set({ busy_until: now.toISOString() }).where(eq(channels.id, id));
}

export async function recordAttempt(db: Database, delivery: DeliveryRow, channel: Partial<ChannelRow>): Promise<void> {
  const { id, channel_id, state, attempts, next_attempt_at } = delivery;
  await db.orm.transaction(async (orm) => {
    const [saved] = await orm
      .update(channels)
      .set(channel)
      .where(eq(channels.id, channel_id))
      .returning({ enabled: channels.enabled });
    await orm.update(deliveries).set({ state, attempts, next_attempt_at }).where(eq(deliveries.id, id));
    const last = attempts.at(-1);
    if (last && delivery.alert_id) {
      const earlier = and(eq(deliveries.alert_id, delivery.alert_id), lt(deliveries.position, delivery.position));
      await abandonPending({ db: { orm } }, channel_id, { time: last.time, ok: false, result: REPLACED }, earlier);
    }
    if (last && saved?.enabled === false) {
      await abandonPending({ db: { orm } }, channel_id, { time: last.time, ok: false, result: TURNED_OFF });
    }
  });
}
