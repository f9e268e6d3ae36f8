import type { ReactNode } from "react";
import { metricColor } from "@/components/alerts/metric-color";
import { SeverityBadge } from "@/components/alerts/severity";
import { Sparkline } from "@/components/charts/sparkline";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { incidentHref } from "@/lib/alerts/links";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { describeIncidentRate, describeLength } from "@/lib/alerts/wording";
import { causeLabel } from "@/lib/model/filter-terms";
import { IncidentStateBadge } from "./incident-state";

function IncidentRow({ project, incident }: { project: string; incident: Incident }): ReactNode {
  const { id, title, severity, cause, metric, figures, explanation, started_at } = incident;
  const [rate, label] = [figures && describeIncidentRate(incident, figures.total), cause && causeLabel(cause)];
  const context = [rate, label && !rate?.includes(label) && label, explanation?.findings[0]?.sentence];
  return (
    <li className="relative flex min-h-14 items-center gap-x-6 px-3.5 py-2 hover:bg-hover">
      <div className="min-w-0 flex-1">
        <div className="flex items-center gap-2">
          <Link
            href={incidentHref(project, id)}
            className="wrap-anywhere line-clamp-2 font-medium after:absolute after:inset-0"
          >
            {title}
          </Link>
          <IncidentStateBadge incident={incident} />
          <SeverityBadge severity={severity} />
        </div>
        <p className="wrap-anywhere mt-0.5 line-clamp-2 text-muted text-xs">{context.filter(Boolean).join(" · ")}</p>
      </div>
      {figures && (
        <Sparkline
          values={figures.points.map(({ value }) => value)}
          color={metricColor(metric)}
          className="h-7 w-28 @max-xl:hidden"
        />
      )}
      <div className="shrink-0 text-right @xl:w-28">
        <Timestamp time={new Date(started_at)} show="age" className="relative text-muted" />
        <div className="text-faint text-xs">{describeLength(incident) ?? "ongoing"}</div>
      </div>
    </li>
  );
}

export function IncidentList({ project, incidents }: { project: string; incidents: Incident[] }): ReactNode {
  return (
    <ul aria-label="Incidents" className="@container divide-y overflow-hidden rounded-lg border">
      {incidents.map((incident) => (
        <IncidentRow key={incident.id} project={project} incident={incident} />
      ))}
    </ul>
  );
}
