import { BellOff, CircleCheck, Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { FailingChannels, StalledRules } from "@/components/alerts/alerting-trouble";
import { IncidentList } from "@/components/incidents/incident-list";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { listIncidents, listOpenIncidents } from "@/db/alerts/incidents";
import { hasRole } from "@/lib/access/roles";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { formatCount } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import type { RequestScope } from "@/server/access/request-scope";
import { getRuntime } from "@/server/runtime/runtime";
import { loadAlerting } from "../alerts/frame";
import { HoldNotice } from "../alerts/hold-notice";
import { filteredPage } from "../filtered-page";

export const metadata: Metadata = { title: "Incidents" };

/** No incident is good news only as far as rules are watching and have calls to judge. */
function NoneOpen({ project, rules }: { project: string; rules: Rule[] }): ReactNode {
  const watching = rules.filter(({ enabled }) => enabled);
  const blind = watching.filter(({ state }) => state === "no_data" || state === "error").length;
  const toRules = (
    <ButtonLink href={href("/alerts", project)}>{watching.length > 0 ? "See the rules" : "Set up alerts"}</ButtonLink>
  );
  return (
    <div className="rounded-lg border">
      <EmptyState
        icon={blind < watching.length ? <CircleCheck /> : <BellOff />}
        title="No open incidents"
        actions={toRules}
      >
        {watching.length === 0
          ? "No rule is watching this project, so none will open by itself."
          : `Watched by ${formatCount(watching.length, "rule")}.`}
        {blind > 0 && ` ${blind} cannot judge right now, for lack of calls or a failed query.`}
      </EmptyState>
    </div>
  );
}

async function incidentsScreen(scope: RequestScope): Promise<ReactNode> {
  const cursor = scope.query.get("cursor");
  const [{ project, rules, channels }, open, resolved] = await Promise.all([
    loadAlerting(scope),
    listOpenIncidents(scope),
    listIncidents(scope, { states: ["resolved"], limit: 30, cursor }),
  ]);
  const byHand = hasRole(scope.role, "member") && (
    <ButtonLink href={href("/incidents/new", project)}>
      <Plus />
      Open an incident
    </ButtonLink>
  );
  return (
    <Page>
      <div className="flex flex-col gap-4">
        <PageHeader title="Incidents" actions={byHand} />
        <StalledRules rules={rules} now={scope.now} intervalSeconds={getRuntime().settings.alertIntervalSeconds} />
        <HoldNotice scope={scope} channels={channels} />
        <FailingChannels project={project} channels={channels} />
        {open.length > 0 ? (
          <IncidentList project={project} incidents={open} />
        ) : (
          <NoneOpen project={project} rules={rules} />
        )}
      </div>
      {resolved.incidents.length > 0 && (
        <Section title={cursor ? "Ended earlier" : "Ended"}>
          <IncidentList project={project} incidents={resolved.incidents} />
          {resolved.next_cursor && (
            <ButtonLink
              href={href("/incidents", project, {}, { cursor: resolved.next_cursor })}
              className="self-center"
            >
              Older incidents
            </ButtonLink>
          )}
        </Section>
      )}
      <RefreshOnChange url={href("/api/v1/incidents", project, {}, { limit: "10" })} />
    </Page>
  );
}

export default async function IncidentsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/incidents", filters: false }, () => incidentsScreen(scope));
}
