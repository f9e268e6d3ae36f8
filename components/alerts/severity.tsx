import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { SEVERITIES, SEVERITY_LABELS, type Severity } from "@/lib/alerts/names";

/** The usual severity goes without saying. */
export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  return (
    severity !== "warning" && (
      <Badge tone={severity === "critical" ? "danger" : "neutral"}>{SEVERITY_LABELS[severity]}</Badge>
    )
  );
}

export function SeverityOptions(): ReactNode {
  return SEVERITIES.map((severity) => (
    <option key={severity} value={severity}>
      {SEVERITY_LABELS[severity]}
    </option>
  ));
}
