import type { ReactNode } from "react";
import { HeldDeliveries } from "@/components/alerts/held-deliveries";
import { listHeldProjects } from "@/db/alerts/hold";
import { hasRole } from "@/lib/access/roles";
import type { Channel } from "@/lib/alerts/schemas/channel";
import type { RequestScope } from "@/server/access/request-scope";

export async function HoldNotice({
  scope,
  channels,
}: {
  scope: RequestScope;
  channels: Channel[];
}): Promise<ReactNode> {
  const since = channels.find(({ held_since }) => held_since)?.held_since;
  const held = scope.caller.serverAdmin ? await listHeldProjects(scope.db) : [];
  return (
    <HeldDeliveries
      since={since ? new Date(since) : null}
      canResume={hasRole(scope.role, "admin")}
      otherProjects={held.filter((id) => id !== scope.project.id).length}
    />
  );
}
