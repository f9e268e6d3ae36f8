import { listFiringAlerts } from "@/db/alerts/alerts";
import { type ChannelRow, insertChannel } from "@/db/alerts/channels";
import { dropFinishedClosings, handOverPages } from "@/db/alerts/closings";
import { channelsTold, queueMessage } from "@/db/alerts/deliveries";
import type { Store } from "@/db/alerts/store";
import { CHANNEL_KINDS } from "@/lib/alerts/channel-kinds";
import { alertMessage } from "@/lib/alerts/message";
import { type SiteSettings, siteOf } from "./context";

/** For a channel that is about to be deleted. Its alerts go on, so no channel that people read is told of an end. */
export async function closePages(
  store: Store,
  settings: SiteSettings,
  { id, type }: Pick<ChannelRow, "id" | "type">,
): Promise<void> {
  if (!CHANNEL_KINDS[type].opensPages) return;
  for (const alert of await listFiringAlerts(store)) {
    if (!(await channelsTold(store, alert.id)).includes(id)) continue;
    const message = alertMessage({ ...alert, resolution: "rule_changed" }, siteOf(store, settings), store.now);
    await queueMessage(store, [id], message, store.now);
  }
}

/** Only the key that opened a page can close it, so a hidden copy of the channel keeps the old one until then. */
export async function keepKeyForOpenPages(store: Store, { id, ...channel }: ChannelRow): Promise<void> {
  if (!CHANNEL_KINDS[channel.type].opensPages) return;
  const copy = await insertChannel(store, { ...channel, enabled: false, deleted_at: store.now.toISOString() });
  await handOverPages(store, id, copy.id);
  await dropFinishedClosings(store.db, copy.id);
}
