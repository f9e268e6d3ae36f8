import type { ReactNode } from "react";
import { SilencedBadge } from "@/components/alerts/rule-status";
import { SilenceDialog } from "@/components/alerts/silence-dialog";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { ruleHref } from "@/lib/alerts/links";
import type { Alert } from "@/lib/alerts/schemas/incident";
import type { Rule } from "@/lib/alerts/schemas/rule";
import type { Silence } from "@/lib/alerts/schemas/silence";
import { countedUnit } from "@/lib/alerts/scope";
import { silenceOfAlert } from "@/lib/alerts/silences";
import { judge } from "@/lib/alerts/verdict";
import { alertName, RESOLUTION_LABELS } from "@/lib/alerts/wording";

interface IncidentAlertsProps {
  project: string;
  alerts: Alert[];
  rules: Rule[];
  silences: Silence[];
  canSilence: boolean;
}

function standing(alert: Alert, rule?: Rule): string {
  if (alert.resolution) return RESOLUTION_LABELS[alert.resolution];
  const isWaiting = rule && judge(rule, alert.latest) !== "bad";
  return isWaiting ? `Waiting for enough good ${countedUnit(alert)}s` : "Its condition still holds";
}

export function IncidentAlerts({ project, alerts, rules, silences, canSilence }: IncidentAlertsProps): ReactNode {
  return (
    <ul aria-label="Alerts" className="divide-y rounded-lg border">
      {alerts.map((alert) => {
        const rule = rules.find(({ id }) => id === alert.rule_id);
        const silence = silenceOfAlert(silences, alert);
        return (
          <li key={alert.id} className="wrap-anywhere flex flex-col items-start gap-1.5 px-3 py-2.5">
            <div className="flex w-full items-start justify-between gap-2 font-medium">
              {rule ? (
                <Link href={ruleHref(project, rule.id)} className="underline-offset-2 hover:underline">
                  {alertName(alert)}
                </Link>
              ) : (
                alertName(alert)
              )}
              {alert.resolved_at ? <Badge>Ended</Badge> : <Badge tone="danger">Firing</Badge>}
            </div>
            <p className="text-muted text-xs/5">{standing(alert, rule)}.</p>
            {!alert.resolved_at && <SilencedBadge silence={silence} />}
            {!alert.resolved_at && !silence && rule && canSilence && (
              <SilenceDialog rules={[rule]} ruleId={rule.id} group={alert.group} size="sm" />
            )}
          </li>
        );
      })}
    </ul>
  );
}
