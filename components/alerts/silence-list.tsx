import type { ReactNode } from "react";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Timestamp } from "@/components/ui/timestamp";
import type { Rule } from "@/lib/alerts/schemas/rule";
import type { Silence } from "@/lib/alerts/schemas/silence";
import { alertName } from "@/lib/alerts/wording";

export function SilenceList({
  silences,
  rules,
  canEnd,
}: {
  silences: Silence[];
  rules: Rule[];
  canEnd: boolean;
}): ReactNode {
  return (
    <ul aria-label="Silences" className="divide-y rounded-lg border">
      {silences.map(({ id, rule_id, group, reason, author, ends_at }) => (
        <li key={id} className="flex min-h-14 items-center gap-3 px-3.5 py-2">
          <div className="wrap-anywhere min-w-0 flex-1">
            <p className="font-medium">
              {alertName({ rule_name: rules.find((rule) => rule.id === rule_id)?.name ?? "Every rule", group })}
            </p>
            <p className="text-muted text-xs/5">
              Until <Timestamp time={new Date(ends_at)} show="minute" />
              {[author, reason].map((text) => text && ` · ${text}`)}
            </p>
          </div>
          {canEnd && (
            <ConfirmButton label="End" subject="this silence" path={`/api/v1/silences/${id}`}>
              Alerts that it holds back can notify their channels again.
            </ConfirmButton>
          )}
        </li>
      ))}
    </ul>
  );
}
