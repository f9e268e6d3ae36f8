import { randomBytes, randomUUID } from "node:crypto";
import { isIP } from "node:net";
import { isDeepStrictEqual } from "node:util";
import {
  addChannelToRules,
  type ChannelRow,
  deleteChannel,
  findChannelRow,
  insertChannel,
  listChannelRows,
  updateChannel,
} from "@/db/alerts/channels";
import { abandonPending, insertDelivery, retryNow } from "@/db/alerts/deliveries";
import { changeAlerting, type Store } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import type { ChannelType } from "@/lib/alerts/channel-kinds";
import { testMessage } from "@/lib/alerts/message";
import { FAILING_AFTER, TURNED_OFF } from "@/lib/alerts/retry";
import { type Attempt, type Channel, MAX_CHANNELS, type SavedChannel } from "@/lib/alerts/schemas/channel";
import { invalidFields } from "../api/problem";
import { CHANNEL_SENDERS } from "../channels";
import { addressRefusal } from "../channels/address-rule";
import type { ChannelBody, ChannelPatch } from "../channels/bodies";
import { withoutBrackets } from "../channels/connect";
import type { ChannelConfig } from "../channels/sender";
import type { Settings } from "../runtime/settings";
import { allowsPrivate, sealChannel, UNREADABLE, unsealChannel } from "./channel-secrets";
import { checkRoom, found } from "./checks";
import { closePages, keepKeyForOpenPages } from "./close-pages";
import { siteOf } from "./context";
import { attemptOf, channelAfter, sendThrough } from "./deliver";

function toChannel(settings: Settings, row: ChannelRow): Channel {
  const { id, type, name, enabled, target, last_error, last_delivered_at, held_since, created_at } = row;
  const shown = {
    id,
    type,
    name,
    enabled,
    target,
    settings: row.settings,
    issue_events: row.issue_events,
    last_error,
    last_delivered_at,
    held_since,
    created_at,
  };
  if (!unsealChannel(settings, row)) return { ...shown, health: "unreadable", last_error: UNREADABLE };
  return { ...shown, health: row.failures >= FAILING_AFTER ? "failing" : last_delivered_at ? "ok" : "untried" };
}

export async function listChannels(store: Store, settings: Settings): Promise<Channel[]> {
  return (await listChannelRows(store)).map((row) => toChannel(settings, row));
}

export async function getChannel(store: Store, settings: Settings, id: string): Promise<Channel> {
  return toChannel(settings, found(await findChannelRow(store, id), "channel"));
}

function destinationOf(config: ChannelConfig): { field: string; host: string } {
  return "url" in config
    ? { field: "url", host: withoutBrackets(new URL(config.url).hostname) }
    : { field: "host", host: config.host };
}

/** A name is checked each time it is connected to. An address can be refused already. */
function columnsFor(
  settings: Settings,
  type: ChannelType,
  config: ChannelConfig,
  secret: string | null,
): Pick<ChannelRow, "target" | "settings" | "sealed"> {
  const { field, host } = destinationOf(config);
  const refusal = isIP(host) && addressRefusal(host, allowsPrivate(settings));
  if (refusal) throw invalidFields([{ field, message: `${refusal}.` }]);
  const sender = CHANNEL_SENDERS[type];
  return {
    target: sender.target(config),
    settings: Object.fromEntries(Object.entries(config).filter(([name]) => !sender.secrets.includes(name))),
    sealed: sealChannel(settings, { config, secret }),
  };
}

function newSecret(type: ChannelType): string | null {
  return CHANNEL_SENDERS[type].signs ? `whsec_${randomBytes(32).toString("base64")}` : null;
}

export function createChannel(
  scope: QueryScope,
  settings: Settings,
  { type, name, enabled, issue_events, add_to_rules, ...config }: ChannelBody,
): Promise<SavedChannel> {
  return changeAlerting(scope, async (store) => {
    checkRoom(await listChannelRows(store), MAX_CHANNELS, "channels");
    const secret = newSecret(type);
    const row = await insertChannel(store, {
      type,
      name,
      enabled,
      issue_events,
      ...columnsFor(settings, type, config as ChannelConfig, secret),
    });
    if (add_to_rules) await addChannelToRules(store, row.id);
    return { ...toChannel(settings, row), secret };
  });
}

/** Else whoever may edit a channel could read its password, by sending it to a server of their own. */
function checkSecretsStay(type: ChannelType, before: ChannelConfig, after: ChannelConfig, given: object): void {
  if (destinationOf(before).host === destinationOf(after).host) return;
  const carried = Object.entries(before).filter(
    ([name, value]) => CHANNEL_SENDERS[type].secrets.includes(name) && value && !(name in given),
  );
  if (carried.length > 0)
    throw invalidFields(
      carried.map(([field]) => ({ field, message: "Enter it again, since the server has changed." })),
    );
}

export function editChannel(
  scope: QueryScope,
  settings: Settings,
  id: string,
  patch: ChannelPatch,
): Promise<SavedChannel> {
  return changeAlerting(scope, async (store) => {
    const row = found(await findChannelRow(store, id), "channel");
    const { name = row.name, enabled = row.enabled, issue_events, rotate_secret, type = row.type, ...given } = patch;
    if (type !== row.type)
      throw invalidFields([{ field: "type", message: "A channel's type cannot change. Add another channel." }]);
    let changes: Partial<ChannelRow> = { name, enabled, issue_events };
    let secret: string | null = null;
    if (rotate_secret || Object.keys(given).length > 0) {
      const before = unsealChannel(settings, row);
      const config = CHANNEL_SENDERS[row.type].config.parse({ ...row.settings, ...before?.config, ...given });
      if (before) checkSecretsStay(row.type, before.config, config, given);
      if (before && !isDeepStrictEqual(before.config, config)) await keepKeyForOpenPages(store, row);
      if (rotate_secret || !before) secret = newSecret(row.type);
      changes = { ...changes, ...columnsFor(settings, row.type, config, secret ?? before?.secret ?? null) };
    }
    if (changes.sealed || (enabled && !row.enabled)) changes.renewed_at = store.now.toISOString();
    const saved = await updateChannel(store, id, changes);
    if (enabled) await retryNow(store, id);
    else await abandonPending(store, id, { time: store.now.toISOString(), ok: false, result: TURNED_OFF });
    return { ...toChannel(settings, saved), secret };
  });
}

export function removeChannel(scope: QueryScope, settings: Settings, id: string): Promise<Channel> {
  return changeAlerting(scope, async (store) => {
    const channel = await getChannel(store, settings, id);
    await abandonPending(store, id, { time: store.now.toISOString(), ok: false, result: TURNED_OFF });
    await closePages(store, settings, channel);
    await deleteChannel(store, id);
    return channel;
  });
}

/** Sends a test message now, once, and logs it like any other. */
export async function testChannel(scope: QueryScope, settings: Settings, channelId: string): Promise<Attempt> {
  const channel = found(await findChannelRow(scope, channelId), "channel");
  const [id, time] = [randomUUID(), scope.now.toISOString()];
  const message = testMessage(channel.name, siteOf(scope, settings), scope.now);
  const sent = await sendThrough(settings, channel, { id, message, attempts: [] }, scope.now);
  const attempt = attemptOf(sent, scope.now);
  await changeAlerting(scope, async (store) => {
    const current = found(await findChannelRow(store, channelId), "channel");
    await updateChannel(store, channelId, channelAfter(current, { ...sent, gone: false }, true, scope.now));
    const state = sent.ok ? "delivered" : "failed";
    await insertDelivery(store, { id, channel_id: channelId, message, state, attempts: [attempt], created_at: time });
    if (sent.ok) await retryNow(store, channelId);
  });
  return attempt;
}
