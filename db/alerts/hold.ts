import { and, eq, isNotNull, sql } from "drizzle-orm";
import type { Release } from "@/lib/alerts/schemas/channel";
import type { Database } from "../core/connect";
import { channels } from "../core/schema/alerts";
import { inProject, type Store } from "./store";

export async function listHeldProjects(db: Database): Promise<number[]> {
  const held = db.orm.selectDistinct({ id: channels.project_id }).from(channels).where(isNotNull(channels.held_since));
  return (await held.orderBy(channels.project_id)).map(({ id }) => id);
}

/** Lets a project's channels send again. Of what piled up they get how things stand now, and no history. */
export async function releaseHold(store: Store): Promise<Release> {
  const { orm } = store.db;
  const held = and(inProject(channels, store), isNotNull(channels.held_since));
  const waiting = sql`${eq(channels.id, sql`d.channel_id`)} and ${held} and d.state = 'pending'`;
  const sibling = sql`select from deliveries other where other.alert_id = d.alert_id and other.channel_id = d.channel_id`;
  // An alert from before the restore keeps its "resolved": the old server may have opened a page for it.
  const dropped = await orm.execute(sql`
    delete from deliveries d using channels where ${waiting} and (
      exists (${sibling} and other.position > d.position)
      or (d.message -> 'news' is not null and not exists (
        select from issues i where i.project_id = d.project_id and i.triage ->> 'state' = 'open'
          and d.message -> 'news' -> 'issues' @> jsonb_build_array(jsonb_build_object('id', i.id))))
      or (d.message ->> 'type' = 'alert.resolved'
        and not exists (${sibling} and other.created_at <= channels.held_since))
    ) returning d.id`);
  const queued = await orm.execute(sql`select d.id from deliveries d, channels where ${waiting}`);
  const released = await orm.update(channels).set({ held_since: null }).where(held).returning({ id: channels.id });
  return { channels: released.length, queued: queued.length, dropped: dropped.length };
}
