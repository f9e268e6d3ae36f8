import { Pause, Play } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { AlertHistory } from "@/components/alerts/alert-history";
import { BacktestResult } from "@/components/alerts/backtest";
import type { Suggestions } from "@/components/alerts/filter-rows";
import { RuleEditor } from "@/components/alerts/rule-editor";
import { RuleOverflow, RuleReading, RuleSilences, RuleStateBadge } from "@/components/alerts/rule-status";
import { SilenceDialog } from "@/components/alerts/silence-dialog";
import { ActionButton } from "@/components/ui/action-button";
import { DoneLabel } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { listRuleAlerts } from "@/db/alerts/alerts";
import { hasRole } from "@/lib/access/roles";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { hasLostGroups } from "@/lib/alerts/scope";
import { ruleSentence } from "@/lib/alerts/wording";
import { href } from "@/lib/model/links";
import { ownNames } from "@/lib/model/own-dimensions";
import { previewRule } from "@/server/alerts/history";
import { filterSuggestions } from "../../../filter-suggestions";
import { loadAlerting } from "../../frame";

export const metadata: Metadata = { title: "Alert rule" };

function RuleActions({
  project,
  rule,
  suggestions,
}: {
  project: string;
  rule: Rule;
  suggestions: Suggestions;
}): ReactNode {
  const path = `/api/v1/alert-rules/${rule.id}`;
  return (
    <>
      <SilenceDialog rules={[rule]} ruleId={rule.id} suggestions={suggestions} size="sm" />
      <ActionButton
        method="PATCH"
        path={path}
        body={{ enabled: false }}
        spent={!rule.enabled}
        size="sm"
        icon={<Pause />}
      >
        <DoneLabel todo="Pause" done="Paused" isDone={!rule.enabled} />
      </ActionButton>
      <ActionButton method="PATCH" path={path} body={{ enabled: true }} spent={rule.enabled} size="sm" icon={<Play />}>
        Resume
      </ActionButton>
      <ConfirmButton label="Delete" subject={rule.name} path={path} doneHref={href("/alerts", project)}>
        Its incidents stay. If it is firing, its channels are told that the alert has ended.
      </ConfirmButton>
    </>
  );
}

export default async function RulePage({
  params,
  searchParams,
}: {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const { scope, project, rules, channels, silences } = await loadAlerting(await pageContext(searchParams));
  const { id } = await params;
  const rule = rules.find((one) => one.id === id) ?? notFound();
  const alerts = await listRuleAlerts(scope, id, 20);
  const canEdit = hasRole(scope.role, "member");
  const suggestions = canEdit ? await filterSuggestions(scope) : {};
  const status = (
    <div className="flex flex-wrap items-start gap-x-2 gap-y-1 text-sm">
      <RuleStateBadge rule={rule} />
      <RuleSilences rule={rule} silences={silences} />
      <div className="wrap-anywhere">
        <RuleReading project={project} rule={rule} />
      </div>
      <RuleOverflow project={project} rule={rule} />
    </div>
  );
  return (
    <Page>
      <PageHeader
        back={{ href: href("/alerts", project), label: "Alerts" }}
        title={rule.name}
        description={status}
        actions={canEdit && <RuleActions suggestions={suggestions} project={project} rule={rule} />}
      />
      {canEdit ? (
        <>
          <RuleEditor
            dimensions={ownNames(scope.project)}
            key={id}
            rule={rule}
            channels={channels}
            suggestions={suggestions}
          />
          <RefreshOnChange url={href(`/api/v1/alert-rules/${id}`, project)} />
        </>
      ) : (
        <Section title={ruleSentence(rule)}>
          {!hasLostGroups(rule, scope.project) && <BacktestResult replay={await previewRule(scope, rule)} />}
        </Section>
      )}
      {alerts.length > 0 && (
        <Section title="Recent alerts">
          <AlertHistory project={project} alerts={alerts} />
        </Section>
      )}
    </Page>
  );
}
