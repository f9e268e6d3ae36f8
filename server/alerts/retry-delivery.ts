import { findChannelRow } from "@/db/alerts/channels";
import { hasLaterMessage, listDeliveries, requeueDelivery } from "@/db/alerts/deliveries";
import { changeAlerting } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import type { Delivery } from "@/lib/alerts/schemas/channel";
import { ApiProblem } from "../api/problem";
import { found } from "./checks";

export function retryDelivery(scope: QueryScope, id: string): Promise<Delivery> {
  return changeAlerting(scope, async (store) => {
    const delivery = found((await listDeliveries(store, { id, limit: 1 })).deliveries[0], "delivery");
    if (delivery.state === "delivered") throw new ApiProblem(409, "It has already been delivered.");
    const channel = await findChannelRow(store, delivery.channel_id);
    if (!channel?.enabled) throw new ApiProblem(409, "Turn its channel on first.");
    if (channel.held_since) throw new ApiProblem(409, "Deliveries are held since a restore. An admin can resume them.");
    // Sent after its "resolved", a "firing" would open a page that nothing closes.
    if (delivery.state === "failed" && (await hasLaterMessage(store, delivery)))
      throw new ApiProblem(409, "A later message about this alert has replaced it.");
    await requeueDelivery(store, id);
    return { ...delivery, state: "pending", next_attempt_at: store.now.toISOString() };
  });
}
