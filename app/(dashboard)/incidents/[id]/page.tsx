import { ClipboardList } from "lucide-react";
import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { FailingChannels } from "@/components/alerts/alerting-trouble";
import { SeverityBadge } from "@/components/alerts/severity";
import { IncidentActions } from "@/components/incidents/incident-actions";
import { IncidentAlerts } from "@/components/incidents/incident-alerts";
import { IncidentStateBadge } from "@/components/incidents/incident-state";
import { NoteForm } from "@/components/incidents/note-form";
import { IncidentTimeline } from "@/components/incidents/timeline";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { CopyButton } from "@/components/ui/copy-button";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { RefreshOnChange } from "@/components/ui/refresh-on-change";
import { Timestamp } from "@/components/ui/timestamp";
import { findIncidentDetail } from "@/db/alerts/incidents";
import { hasRole } from "@/lib/access/roles";
import type { Incident } from "@/lib/alerts/schemas/incident";
import { incidentSummary } from "@/lib/alerts/summary";
import { describeLength, describeOrigin, isClosed, RESOLUTION_LABELS } from "@/lib/alerts/wording";
import { formatSpan } from "@/lib/base/format";
import { href } from "@/lib/model/links";
import { siteOf } from "@/server/alerts/context";
import { getRuntime } from "@/server/runtime/runtime";
import { loadAlerting } from "../../alerts/frame";
import { HoldNotice } from "../../alerts/hold-notice";
import { IncidentStory } from "./story";

export const metadata: Metadata = { title: "Incident" };

function Standing({ incident, now }: { incident: Incident; now: Date }): ReactNode {
  const { severity, started_at } = incident;
  const origin = describeOrigin(incident);
  return (
    <div className="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm">
      <IncidentStateBadge incident={incident} />
      <SeverityBadge severity={severity} />
      <span className="wrap-anywhere">
        From <Timestamp time={new Date(started_at)} show="minute" />,{" "}
        {describeLength(incident) ?? `${formatSpan(+now - Date.parse(started_at))} so far`}
        {origin && ` · ${origin}`}
      </span>
    </div>
  );
}

export default async function IncidentPage({
  params,
  searchParams,
}: {
  params: Promise<{ id: string }>;
  searchParams: SearchParams;
}): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  const { id } = await params;
  const incident = (await findIncidentDetail(scope, id)) ?? notFound();
  const { project, rules, channels, silences } = await loadAlerting(scope);
  const canEdit = hasRole(scope.role, "member");
  const summary = incidentSummary(incident, siteOf(scope, getRuntime().settings));
  const used = channels.filter((channel) =>
    rules.some(
      ({ id, channel_ids }) =>
        channel_ids.includes(channel.id) && incident.alerts.some(({ rule_id }) => rule_id === id),
    ),
  );
  const actions = (
    <>
      <CopyButton
        text={summary}
        label="Copy summary"
        icon={<ClipboardList />}
        size="sm"
        className="max-sm:order-last max-sm:gap-0 max-sm:text-[0px]"
      />
      {canEdit && <IncidentActions incident={incident} />}
    </>
  );
  return (
    <Page>
      <PageHeader
        back={{ href: href("/incidents", project), label: "Incidents" }}
        title={incident.title}
        description={<Standing incident={incident} now={scope.now} />}
        actions={actions}
      />
      {incident.resolution && isClosed(incident) && (
        <Notice tone="warning">
          {RESOLUTION_LABELS[incident.resolution]}. No recovery was seen, so the fault may still be there.
        </Notice>
      )}
      {!incident.resolved_at && <HoldNotice scope={scope} channels={used} />}
      {!incident.resolved_at && <FailingChannels project={project} channels={used} />}
      <div className="grid gap-x-10 gap-y-8 lg:grid-cols-[minmax(0,1fr)_18.5rem]">
        <IncidentStory scope={scope} incident={incident} />
        <div className="flex min-w-0 flex-col gap-8">
          {incident.alerts.length > 0 && (
            <Section title="Alerts">
              <IncidentAlerts
                project={project}
                alerts={incident.alerts}
                rules={rules}
                silences={silences}
                canSilence={canEdit}
              />
            </Section>
          )}
          <Section title="Timeline">
            <IncidentTimeline incident={incident} />
            {canEdit && <NoteForm incidentId={id} />}
          </Section>
          {incident.resolved_at && hasRole(scope.role, "admin") && (
            <div className="-ml-2">
              <ConfirmButton
                label="Delete"
                subject="this incident"
                path={`/api/v1/incidents/${id}`}
                doneHref={href("/incidents", project)}
              >
                Its figures, notes and deliveries go with it. Its traces stay, and channels still hear of its end.
              </ConfirmButton>
            </div>
          )}
        </div>
      </div>
      <RefreshOnChange url={href(`/api/v1/incidents/${id}`, project)} />
    </Page>
  );
}
