import type { ReactNode } from "react";
import { Examples } from "@/components/causes/examples";
import { IncidentDiagnosis, IncidentFixes } from "@/components/incidents/diagnosis";
import { IncidentChart } from "@/components/incidents/incident-chart";
import { IncidentImpact } from "@/components/incidents/incident-impact";
import { CompactIssues } from "@/components/issues/compact-issues";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Section } from "@/components/ui/page-layout";
import { countTraces } from "@/db/counts/trace-counts";
import { listIssues } from "@/db/issues/list";
import { listTraces } from "@/db/traces/trace-list";
import { measuredFilter } from "@/lib/alerts/links";
import { windowOf } from "@/lib/alerts/measurement";
import { addsUp, formatValue } from "@/lib/alerts/metrics";
import type { Figures, IncidentDetail } from "@/lib/alerts/schemas/incident";
import { countedUnit, filtersByEnding } from "@/lib/alerts/scope";
import { describeIncidentRate } from "@/lib/alerts/wording";
import { formatCount, formatSpan } from "@/lib/base/format";
import { tracesHref } from "@/lib/model/links";
import { retentionStart } from "@/lib/model/project";
import type { RequestScope } from "@/server/access/request-scope";

interface StoryProps {
  scope: RequestScope;
  incident: IncidentDetail;
}

/** What is read from the calls themselves, while they are kept. */
async function Evidence({ scope, incident, figures }: StoryProps & { figures: Figures }): Promise<ReactNode> {
  const project = scope.project.slug;
  const filter = measuredFilter(incident, figures.total);
  const [linked, examples, counts] = await Promise.all([
    filtersByEnding(filter) ? listIssues(scope, filter, { inRange: true, limit: 5 }) : null,
    listTraces(scope, filter, { limit: 5 }),
    countTraces(scope, filter),
  ]);
  return (
    <>
      {linked && linked.issues.length > 0 && (
        <Section title="Linked issues">
          <CompactIssues project={project} filter={filter} now={scope.now} issues={linked.issues} withoutRates />
        </Section>
      )}
      <Examples project={project} filter={filter} traces={examples.traces} total={counts.total} />
    </>
  );
}

function chartNote(incident: IncidentDetail, { bucket_ms, total }: Figures): string {
  const { metric, explanation } = incident;
  const unit = countedUnit(incident);
  const notes = [
    total.known &&
      `It may be higher: how ${formatCount(total.not_reported || total.calls - total.known.calls, unit)} ended is not known.`,
    addsUp(metric)
      ? `Drawn per ${formatSpan(bucket_ms)}, with any threshold scaled to match.`
      : explanation?.usual != null &&
        `Usually ${formatValue(metric, explanation.usual, unit)}, going by the day before.`,
  ];
  return notes.filter(Boolean).join(" ");
}

/** Without `project`, as once the calls have expired, it is no link. */
function Rate({
  project,
  incident,
  figures,
}: {
  project?: string;
  incident: IncidentDetail;
  figures: Figures;
}): ReactNode {
  const rate = describeIncidentRate(incident, figures.total);
  if (!project) return rate;
  return (
    <Link
      href={tracesHref(project, measuredFilter(incident, figures.total))}
      className="text-lg underline decoration-1 decoration-line-strong underline-offset-4 hover:text-accent"
    >
      {rate}
    </Link>
  );
}

export function IncidentStory({ scope, incident }: StoryProps): ReactNode {
  const { figures } = incident;
  const project = scope.project.slug;
  const expired = new Date(incident.started_at) < retentionStart(scope.project, scope.now);
  const stored = figures && { incident, figures, project: expired ? undefined : project };
  const [firstWindow] = incident.alerts.map(({ at_firing }) => windowOf(at_firing));
  return (
    <div className="flex min-w-0 flex-col gap-8">
      <IncidentDiagnosis project={project} incident={incident} expired={expired} />
      {stored ? (
        <Section title={<Rate {...stored} />} description={chartNote(incident, figures)}>
          <IncidentChart {...stored} windowMs={firstWindow && +firstWindow.to - +firstWindow.from} />
          <IncidentImpact {...stored} />
        </Section>
      ) : (
        <p className="text-muted">Counting its {countedUnit(incident)}s…</p>
      )}
      <IncidentFixes project={project} incident={incident} />
      {expired && <Notice>Its traces have expired. The figures above were saved while they were kept.</Notice>}
      {figures && !expired && <Evidence scope={scope} incident={incident} figures={figures} />}
    </div>
  );
}
