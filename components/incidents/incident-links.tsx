import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { incidentHref } from "@/lib/alerts/links";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { IncidentStateBadge } from "./incident-state";

/** Above a list that an alert linked to. */
export function IncidentLinks({ project, incidents }: { project: string; incidents: Incident[] }): ReactNode {
  return incidents.map((incident) => (
    <Link
      key={incident.id}
      href={incidentHref(project, incident.id)}
      className="flex min-h-10 shrink-0 items-center gap-2 border-b bg-surface px-4 hover:underline"
    >
      <span className="text-muted">Incident</span>
      <span className="truncate font-medium">{incident.title}</span>
      <IncidentStateBadge incident={incident} />
      <ChevronRight className="text-muted" />
    </Link>
  ));
}
