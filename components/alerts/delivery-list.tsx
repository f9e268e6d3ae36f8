import { ChevronRight, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Badge } from "@/components/ui/badge";
import { ButtonLink } from "@/components/ui/button";
import { Timestamp } from "@/components/ui/timestamp";
import { incidentHref } from "@/lib/alerts/links";
import { SILENCED } from "@/lib/alerts/retry";
import type { Delivery } from "@/lib/alerts/schemas/channel";
import { formatCount } from "@/lib/base/format";
import { href } from "@/lib/model/links";

function StateBadge({ state, attempts }: Delivery): ReactNode {
  if (state === "pending" && attempts.at(-1)?.result === SILENCED) return <Badge>Silenced</Badge>;
  if (state === "pending") return attempts.length > 0 ? <Badge tone="warning">Retrying</Badge> : <Badge>Queued</Badge>;
  return state === "delivered" ? <Badge tone="success">Delivered</Badge> : <Badge tone="danger">Failed</Badge>;
}

interface DeliveryListProps {
  project: string;
  deliveries: Delivery[];
  canRetry: boolean;
  heldChannelIds: string[];
}

function DeliveryRow({
  project,
  canRetry,
  heldChannelIds,
  delivery,
}: Omit<DeliveryListProps, "deliveries"> & { delivery: Delivery }): ReactNode {
  const { id, title, channel_name, state, attempts, created_at, next_attempt_at, incident_id } = delivery;
  const isHeld = heldChannelIds.includes(delivery.channel_id);
  const facts = [
    `To ${channel_name}`,
    attempts.at(-1)?.result,
    attempts.length > 1 && formatCount(attempts.length, "attempt"),
  ];
  return (
    <li>
      <details className="group">
        <summary className="flex min-h-14 items-center gap-3 px-3.5 py-2 -outline-offset-2 hover:bg-hover">
          <ChevronRight className="text-faint transition-transform group-open:rotate-90" />
          <span className="min-w-0 flex-1">
            <span className="block truncate font-medium">{title}</span>
            <span className="block truncate text-muted text-xs/5">{facts.filter(Boolean).join(" · ")}</span>
          </span>
          <span className="flex shrink-0 flex-col items-end gap-0.5">
            {isHeld && state === "pending" ? <Badge tone="warning">Held</Badge> : <StateBadge {...delivery} />}
            <Timestamp time={new Date(created_at)} className="text-faint text-xs" />
          </span>
        </summary>
        <div className="flex flex-col gap-3 border-t bg-surface py-3 pr-3.5 pl-10">
          <ol className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1 *:contents">
            {attempts.map(({ time, ok, result }, index) => (
              <li key={index}>
                <Timestamp time={new Date(time)} className="text-muted" />
                <span className={ok ? undefined : "wrap-anywhere text-danger"}>{result}</span>
              </li>
            ))}
            {next_attempt_at && !isHeld && (
              <li>
                <Timestamp time={new Date(next_attempt_at)} className="text-muted" />
                <span className="text-muted">Next attempt</span>
              </li>
            )}
          </ol>
          <div className="flex flex-wrap items-center gap-2 empty:hidden">
            {canRetry && !isHeld && state !== "delivered" && (
              <ActionButton method="POST" path={`/api/v1/deliveries/${id}/retry`} size="sm" icon={<RotateCw />}>
                Try again now
              </ActionButton>
            )}
            {delivery.issue_id && (
              <ButtonLink href={href(`/issues/${delivery.issue_id}`, project)} size="sm">
                Open the issue
              </ButtonLink>
            )}
            {incident_id && (
              <ButtonLink href={incidentHref(project, incident_id)} size="sm">
                Open the incident
              </ButtonLink>
            )}
          </div>
        </div>
      </details>
    </li>
  );
}

export function DeliveryList({ deliveries, ...context }: DeliveryListProps): ReactNode {
  return (
    <ul aria-label="Deliveries" className="divide-y overflow-hidden rounded-lg border">
      {deliveries.map((delivery) => (
        <DeliveryRow key={delivery.id} delivery={delivery} {...context} />
      ))}
    </ul>
  );
}
