import { Check, Eye, Siren } from "lucide-react";
import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui/badge";
import { INCIDENT_STATE_LABELS, type IncidentState } from "@/lib/alerts/names";

const LOOKS: Record<IncidentState, { tone: Tone; icon: ReactNode }> = {
  open: { tone: "danger", icon: <Siren /> },
  acknowledged: { tone: "warning", icon: <Eye /> },
  resolved: { tone: "neutral", icon: <Check /> },
};

export function IncidentStateBadge({ state }: { state: IncidentState }): ReactNode {
  return (
    <Badge tone={LOOKS[state].tone}>
      {LOOKS[state].icon}
      {INCIDENT_STATE_LABELS[state]}
    </Badge>
  );
}
