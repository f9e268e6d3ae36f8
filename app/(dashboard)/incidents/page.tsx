import { BellOff, CircleCheck, Plus } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { IncidentList } from "@/components/incidents/incident-list";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Section } from "@/components/ui/page-layout";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { listIncidents, listOpenIncidents } from "@/db/alerts/incidents";
import { hasRole } from "@/lib/access/roles";
import type { Rule } from "@/lib/alerts/schemas/rule";
import { formatCount } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import type { RequestScope } from "@/server/access/request-scope";
import { AlertsFrame, loadAlerting } from "../alerts/frame";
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
  const [alerting, open, resolved] = await Promise.all([
    loadAlerting(scope),
    listOpenIncidents(scope),
    listIncidents(scope, { states: ["resolved"], limit: 30, cursor }),
  ]);
  const { project, rules } = alerting;
  const byHand = hasRole(scope.role, "member") && (
    <ButtonLink href={href("/incidents/new", project)}>
      <Plus />
      Open an incident
    </ButtonLink>
  );
  return (
    <AlertsFrame alerting={alerting} tab="Incidents" actions={byHand}>
      {open.length > 0 ? (
        <IncidentList project={project} incidents={open} />
      ) : (
        <NoneOpen project={project} rules={rules} />
      )}
      {resolved.incidents.length > 0 && (
        <Section title={cursor ? "Ended earlier" : "Ended"} className="mt-4">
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
    </AlertsFrame>
  );
}

export default async function IncidentsPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/incidents", filters: false }, () => incidentsScreen(scope));
}
