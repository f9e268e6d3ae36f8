import { listChannelRows } from "@/db/alerts/channels";
import { listTold, queueMessage } from "@/db/alerts/deliveries";
import type { RuleRow } from "@/db/alerts/rules";
import { listSilences } from "@/db/alerts/silences";
import type { Store } from "@/db/alerts/store";
import { audienceOf, type Standing } from "@/lib/alerts/audience";
import { alertMessage, lateMessage } from "@/lib/alerts/message";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { silenceOfAlert } from "@/lib/alerts/silences";
import { type SiteSettings, siteOf } from "./context";

/** A first message waits at most this long to learn what changed, and then goes without. */
export const EXPLAIN_WAIT_MS = 15_000;

/** Queues the messages that a firing alert is due, and gives the alert as it then stands. */
type Announce = (rule: RuleRow, standing: Standing) => Promise<Alert>;

/** For one evaluation. `alerts` are those of the unresolved incidents. */
export async function createAnnouncer(store: Store, settings: SiteSettings, alerts: Alert[]): Promise<Announce> {
  const { now } = store;
  const site = siteOf(store, settings);
  const silences = await listSilences(store);
  const listening = new Set((await listChannelRows(store)).flatMap(({ id, enabled }) => (enabled ? id : [])));
  const alertIds = alerts.map(({ id }) => id);
  const told = new Set((await listTold(store, alertIds)).map((one) => `${one.channel_id} ${one.alert_id}`));
  const knows = (channelId: string, { id }: Alert): boolean => told.has(`${channelId} ${id}`);

  return async (rule, standing) => {
    const { alert, verdict } = standing;
    if (silenceOfAlert(silences, alert)) return alert;
    const channel_ids = rule.channel_ids.filter((id) => listening.has(id));
    const { first, reminded } = audienceOf({ ...rule, channel_ids }, standing, knows, +now);
    if (first.length > 0) {
      const message = (verdict === "bad" ? alertMessage : lateMessage)({ ...alert, notified_at: null }, site, now);
      const waitMs = alert.fired_at === now.toISOString() ? EXPLAIN_WAIT_MS : 0;
      await queueMessage(store, first, message, new Date(+now + waitMs));
      for (const id of first) told.add(`${id} ${alert.id}`);
    }
    if (reminded.length > 0) await queueMessage(store, reminded, alertMessage(alert, site, now), now);
    // A channel that comes late does not put off the others' reminder.
    const restartsWait = reminded.length > 0 || (first.length > 0 && alert.notified_at === null);
    return restartsWait ? { ...alert, notified_at: now.toISOString() } : alert;
  };
}
