import { type DeliveryRow, hasLaterMessage } from "@/db/alerts/deliveries";
import { listSilences } from "@/db/alerts/silences";
import { REPLACED, SILENCED } from "@/lib/alerts/retry";
import { silenceOf, silencesProject } from "@/lib/alerts/silences";
import { type AlertContext, scopeOf } from "./context";

/** A silence can be ended early, and an alert can end during it. */
const LOOK_AGAIN_MS = 15_000;

/** What becomes of a "Firing", or news of issues, that was queued before its silence began. Null when it may be sent. */
export async function waitOutSilence(
  context: AlertContext,
  delivery: DeliveryRow,
  now: Date,
): Promise<DeliveryRow | null> {
  const { message, attempts } = delivery;
  if (message.type !== "alert.firing" && !message.news) return null;
  const scope = await scopeOf(context, delivery.project_id, now);
  if (!scope) return null;
  const [inForce, { data }] = [await listSilences(scope), message];
  if (!(data ? silenceOf(inForce, data.rule_id, data.group ?? "") : silencesProject(inForce))) return null;
  const noting = (result: string): DeliveryRow["attempts"] =>
    attempts.at(-1)?.result === result ? attempts : [...attempts, { time: now.toISOString(), ok: false, result }];
  // Else it would keep back the "Resolved" behind it, which a silence never does.
  if (await hasLaterMessage(scope, delivery))
    return { ...delivery, state: "failed", attempts: noting(REPLACED), next_attempt_at: null };
  return { ...delivery, attempts: noting(SILENCED), next_attempt_at: new Date(+now + LOOK_AGAIN_MS).toISOString() };
}
