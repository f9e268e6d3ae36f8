import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Table } from "@/components/ui/table";
import { Timestamp } from "@/components/ui/timestamp";
import { incidentHref } from "@/lib/alerts/links";
import type { Alert } from "@/lib/alerts/schemas/incident";
import { describeMeasurement, RESOLUTION_LABELS } from "@/lib/alerts/wording";
import { formatSpan } from "@/lib/base/format";

/** The times that one rule has fired. */
export function AlertHistory({ project, alerts }: { project: string; alerts: Alert[] }): ReactNode {
  return (
    <Table label="Recent alerts">
      <thead>
        <tr>
          <th>Fired</th>
          <th>On</th>
          <th>Ended</th>
        </tr>
      </thead>
      <tbody>
        {alerts.map((alert) => (
          <tr key={alert.id}>
            <td className="whitespace-nowrap text-muted">
              <Timestamp time={new Date(alert.fired_at)} />
            </td>
            <td className="wrap-anywhere py-1.5">
              <Link href={incidentHref(project, alert.incident_id)} className="link">
                {alert.group && `${alert.group}: `}
                {describeMeasurement(alert, alert.at_firing)}
              </Link>
            </td>
            <td className="text-muted">
              {alert.resolved_at && alert.resolution ? (
                `${RESOLUTION_LABELS[alert.resolution]}, after ${formatSpan(Date.parse(alert.resolved_at) - Date.parse(alert.fired_at))}`
              ) : (
                <Badge tone="danger">Still firing</Badge>
              )}
            </td>
          </tr>
        ))}
      </tbody>
    </Table>
  );
}
