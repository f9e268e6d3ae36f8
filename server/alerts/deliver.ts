import { setTimeout as sleep } from "node:timers/promises";
import type { ChannelRow } from "@/db/alerts/channels";
import type { DeliveryRow } from "@/db/alerts/deliveries";
import { leaseChannels, nextDelivery, recordAttempt, releaseChannel } from "@/db/alerts/outbox";
import { FAILING_AFTER, LONGEST_WAIT_MS, retryWaitMs } from "@/lib/alerts/retry";
import type { Attempt } from "@/lib/alerts/schemas/channel";
import { CHANNEL_SENDERS, SEND_TIMEOUT_MS, sendMessage } from "../channels";
import type { SendResult } from "../channels/sender";
import type { Settings } from "../runtime/settings";
import { allowsPrivate, UNREADABLE, unsealChannel } from "./channel-secrets";
import type { AlertContext } from "./context";
import { waitOutSilence } from "./silenced-delivery";

/** If a copy of the app dies while sending, another takes the message up after this long. */
export const LEASE_MS: number = 2 * SEND_TIMEOUT_MS;
const CHANNELS_AT_ONCE = 16;
/** A run takes up new messages for this long, so that stopping the server never waits for a backlog. */
const RUN_MS = 5000;
const POLL_MS = 500;

export async function sendThrough(
  settings: Settings,
  channel: ChannelRow,
  { id, message, attempts }: Pick<DeliveryRow, "id" | "message" | "attempts">,
  now: Date,
): Promise<SendResult> {
  const secrets = unsealChannel(settings, channel);
  if (!secrets) return { ok: false, result: UNREADABLE };
  const envelope = { id, message, attempts, secret: secrets.secret, now };
  return sendMessage(channel.type, secrets.config, envelope, { allowPrivate: allowsPrivate(settings) });
}

export function attemptOf({ ok, result, accepted, refused }: SendResult, now: Date): Attempt {
  return { time: now.toISOString(), ok, result, accepted, refused };
}

/** What an attempt says about its channel. A message that is given up flags the channel at once. */
export function channelAfter(channel: ChannelRow, sent: SendResult, givenUp: boolean, now: Date): Partial<ChannelRow> {
  if (sent.ok) return { failures: 0, last_error: null, last_delivered_at: now.toISOString() };
  const failures = Math.max(channel.failures + 1, givenUp ? FAILING_AFTER : 0);
  return { failures, last_error: sent.result, ...(sent.gone && { enabled: false }) };
}

async function deliverNext(context: AlertContext, channel: ChannelRow, clock: () => Date): Promise<void> {
  const { db, settings, log } = context;
  const delivery = await nextDelivery(db, channel.id, clock());
  if (!delivery) return releaseChannel(db, channel.id, clock());
  const silenced = await waitOutSilence(context, delivery, clock());
  if (silenced) return recordAttempt(db, silenced, { busy_until: clock().toISOString() });
  const sent = await sendThrough(settings, channel, delivery, clock());
  const now = clock();
  const after = (ms: number): string => new Date(+now + ms).toISOString();
  const { ok, result, final, retryAfterMs = 0 } = sent;
  const attempts = [...delivery.attempts, attemptOf(sent, now)];
  // From the first attempt, so that a message that was held still gets its retries.
  const ageMs = +now - Date.parse(delivery.attempts[0]?.time ?? now.toISOString());
  const waitMs =
    ok || final ? null : retryWaitMs({ attempt: attempts.length, ageMs, retryAfterMs, random: Math.random() });
  const state = ok ? "delivered" : waitMs === null ? "failed" : "pending";
  // Retry-After speaks for the receiver, so the channel's other messages wait too.
  const pauseMs = Math.min(LONGEST_WAIT_MS, Math.max(CHANNEL_SENDERS[channel.type].paceMs, retryAfterMs));
  await recordAttempt(
    db,
    { ...delivery, state, attempts, next_attempt_at: waitMs === null ? null : after(waitMs) },
    { ...channelAfter(channel, sent, state === "failed", now), busy_until: after(pauseMs) },
  );
  if (!ok) log.warn({ channel: channel.id, delivery: delivery.id, state, result }, "A notification was not delivered");
}

/** Sends what is due: one message at a time to a channel, and channels side by side, so that a slow one delays no other. */
export async function deliverDue(context: AlertContext, clock: () => Date = () => new Date()): Promise<void> {
  const deadline = performance.now() + RUN_MS;
  const sending = new Set<Promise<void>>();
  try {
    while (performance.now() < deadline) {
      const [now, wasIdle] = [clock(), sending.size === 0];
      for (const channel of await leaseChannels(
        context.db,
        now,
        new Date(+now + LEASE_MS),
        CHANNELS_AT_ONCE - sending.size,
      )) {
        const attempt = deliverNext(context, channel, clock)
          .catch((err: unknown) => context.log.error({ err, channel: channel.id }, "A delivery could not be recorded"))
          .finally(() => sending.delete(attempt));
        sending.add(attempt);
      }
      if (sending.size > 0) await Promise.race([...sending, sleep(POLL_MS, undefined, { ref: false })]);
      else if (wasIdle) return;
    }
  } finally {
    await Promise.all(sending);
  }
}
