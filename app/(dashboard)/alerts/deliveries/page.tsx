import { Inbox } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { DeliveryList } from "@/components/alerts/delivery-list";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { ParamSelect } from "@/components/ui/param-select";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { listDeliveries } from "@/db/alerts/deliveries";
import { DELIVERY_LOG_DAYS } from "@/db/alerts/retention";
import { hasRole } from "@/lib/access/roles";
import { deliveryQuery } from "@/lib/alerts/schemas/channel";
import { href } from "@/lib/model/links";
import { AlertsFrame, loadAlerting } from "../frame";

export const metadata: Metadata = { title: "Deliveries" };

export default async function DeliveriesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const alerting = await loadAlerting(await pageContext(searchParams));
  const { scope, project, channels } = alerting;
  const { cursor, ...chosen } = deliveryQuery.catch({}).parse(Object.fromEntries(scope.query));
  const { deliveries, next_cursor } = await listDeliveries(scope, { ...chosen, cursor, limit: 50 });
  const isNarrowed = Boolean(chosen.channel_id || chosen.state || cursor);
  return (
    <AlertsFrame alerting={alerting} tab="Deliveries">
      {(isNarrowed || deliveries.length > 0) && (
        <div className="flex gap-2">
          <ParamSelect
            name="channel_id"
            label="Channel"
            value={chosen.channel_id ?? ""}
            options={[["", "Every channel"], ...channels.map(({ id, name }) => [id, name] as const)]}
            className="max-w-56"
          />
          <ParamSelect
            name="state"
            label="State"
            value={chosen.state ?? ""}
            options={[
              ["", "Any state"],
              ["pending", "Queued or retrying"],
              ["delivered", "Delivered"],
              ["failed", "Failed"],
            ]}
          />
        </div>
      )}
      {deliveries.length > 0 ? (
        <DeliveryList
          project={project}
          deliveries={deliveries}
          canRetry={hasRole(scope.role, "member")}
          heldChannelIds={channels.flatMap(({ id, held_since }) => (held_since ? id : []))}
        />
      ) : (
        <EmptyState icon={<Inbox />} title={isNarrowed ? "No deliveries match" : "Nothing has been sent"}>
          Every notification and each attempt to deliver it is listed here for {DELIVERY_LOG_DAYS} days.
        </EmptyState>
      )}
      {next_cursor && (
        <ButtonLink
          href={href("/alerts/deliveries", project, {}, { ...chosen, cursor: next_cursor })}
          className="self-center"
        >
          Older deliveries
        </ButtonLink>
      )}
      <RefreshOnChange url={href("/api/v1/deliveries", project, {}, chosen)} />
    </AlertsFrame>
  );
}
