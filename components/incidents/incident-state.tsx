import { BellOff, Check, Eye, Siren } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import type { IncidentState } from "@/lib/alerts/names";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { incidentStateLabel, isClosed } from "@/lib/alerts/wording";

const LOOKS: Record<IncidentState, { tone: Tone; icon: ReactNode }> = {
  open: { tone: "danger", icon: <Siren /> },
  acknowledged: { tone: "warning", icon: <Eye /> },
  resolved: { tone: "neutral", icon: <Check /> },
};

export function IncidentStateBadge({ incident }: { incident: Incident }): ReactNode {
  const { tone, icon } = LOOKS[incident.state];
  return (
    <Badge tone={tone}>
      {isClosed(incident) ? <BellOff /> : icon}
      {incidentStateLabel(incident)}
    </Badge>
  );
}
