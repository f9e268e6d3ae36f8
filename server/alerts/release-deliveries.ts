import { listHeldProjects, releaseHold } from "@/db/alerts/hold";
import { changeAlerting } from "@/db/alerts/store";
import type { QueryScope } from "@/db/core/scope";
import type { Release } from "@/lib/alerts/schemas/channel";
import { type AlertContext, scopeOf } from "./context";

export function releaseDeliveries(scope: QueryScope): Promise<Release> {
  return changeAlerting(scope, releaseHold);
}

export async function releaseAllDeliveries(context: AlertContext, now: Date): Promise<Release> {
  const total = { channels: 0, queued: 0, dropped: 0 };
  for (const projectId of await listHeldProjects(context.db)) {
    const scope = await scopeOf(context, projectId, now);
    if (!scope) continue;
    const release = await releaseDeliveries(scope);
    for (const key of ["channels", "queued", "dropped"] as const) total[key] += release[key];
  }
  return total;
}
