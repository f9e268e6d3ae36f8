import { type ReactNode, Suspense } from "react";
import { AlertOnThis } from "@/components/alerts/alert-on-this";
import { CauseBreakdowns } from "@/components/causes/cause-counts";
import { RangeControl } from "@/components/causes/controls";
import { Examples } from "@/components/causes/examples";
import { TermsNote } from "@/components/causes/filter-note";
import { AffectedSection } from "@/components/issues/affected";
import { IssueCharts } from "@/components/issues/issue-charts";
import { IssueDetailsPanel } from "@/components/issues/issue-details";
import { IssueFigures } from "@/components/issues/issue-figures";
import { IssueBadge, reachingLastSeen } from "@/components/issues/issue-parts";
import { IssueRecurrence } from "@/components/issues/issue-recurrence";
import { IssueActivity, IssueStatus } from "@/components/issues/issue-status";
import { RenamedNote } from "@/components/issues/renamed";
import { TriageControls, UndoButton } from "@/components/issues/triage-controls";
import { readPreferences } from "@/components/shell/read-preferences";
import { Link } from "@/components/ui/link";
import { SkeletonRows } from "@/components/ui/load-states";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RefreshOnReturn } from "@/components/ui/refresh-on-return";
import { countTraces } from "@/db/counts/trace-counts";
import { issueHistory } from "@/db/issues/history";
import { describeIssue } from "@/db/issues/list";
import { listReleases } from "@/db/issues/periods";
import { readRecurrence } from "@/db/issues/recurrence";
import { listActivity, listOwners, listRelatives } from "@/db/issues/store";
import { listAffected } from "@/db/issues/users";
import { listTraces } from "@/db/traces/trace-list";
import { hasRole } from "@/lib/access/roles";
import { countsRuns, issueFilter, issueHref, issueRunsFilter, withoutGroup } from "@/lib/issues/group";
import { canUndo } from "@/lib/issues/transitions";
import { AFFECTED_KEYS, type Issue } from "@/lib/issues/types";
import { issueTitle, placeLabel } from "@/lib/issues/words";
import { parseFilter } from "@/lib/model/filter";
import { withTerms } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import { retentionStart } from "@/lib/model/project";
import type { RequestScope } from "@/server/access/request-scope";
import { readProgress } from "@/server/issues/triage";
import { WhatChanged } from "../../what-changed";
import { IssueFixes } from "./issue-fixes";

const EXAMPLES = 6;
const AFFECTED_SHOWN = 5;
const RELEASES_OFFERED = 20;

export async function issueScreen(scope: RequestScope, found: Issue): Promise<ReactNode> {
  const { now } = scope;
  const project = scope.project.slug;
  const filter = withoutGroup(parseFilter(scope.query));
  const own = issueFilter(found, filter);
  const [issue, history, traces, examples, progress, activity, releases, affected, relatives, owners, { zone }] =
    await Promise.all([
      describeIssue(scope, filter, found),
      issueHistory(scope, filter, found),
      countTraces(scope, own),
      listTraces(scope, own, { limit: EXAMPLES }),
      readProgress(scope, found),
      listActivity(scope, found.id),
      listReleases(scope, found),
      Promise.all(
        AFFECTED_KEYS.map(async (by) => ({ by, ...(await listAffected(scope, filter, found, by, AFFECTED_SHOWN)) })),
      ),
      listRelatives(scope, found),
      listOwners(scope),
      readPreferences(),
    ]);
  const props = { project, issue, filter, now };
  const target = { id: issue.id, title: issueTitle(issue), state: issue.triage.state, version: issue.version };
  const { owner, ticketUrl, note } = issue;
  const recurrence = await readRecurrence(scope, filter, found, activity);
  const canTriage = hasRole(scope.role, "member");
  const keptFrom = retentionStart(scope.project, now);
  const seen = issue.calls + issue.steps > 0;

  return (
    <Page>
      <RefreshOnReturn renderedAt={+now} />
      <PageHeader
        back={{ href: href("/issues", project, filter), label: "Issues" }}
        title={target.title}
        description={
          <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
            <IssueBadge issue={issue} now={now} />
            <span className="wrap-anywhere">{placeLabel(issue)}</span>
            <TermsNote filter={filter} clearHref={issueHref(project, issue.id, withTerms(filter, []))} />
          </div>
        }
        actions={
          <>
            {canTriage && <AlertOnThis project={project} filter={own} />}
            {canTriage && <TriageControls issue={target} releases={releases.slice(0, RELEASES_OFFERED)} />}
            <RangeControl time={filter.time} />
          </>
        }
      />
      <div className="-mt-3 flex flex-col gap-3">
        <IssueDetailsPanel
          issue={{ ...target, owner, ticketUrl, note }}
          owners={scope.caller.kind === "person" ? [...new Set([scope.actor, ...owners])] : owners}
          canEdit={canTriage}
        />
        <IssueStatus
          {...props}
          progress={progress}
          undo={canTriage && canUndo(activity[0]) && <UndoButton issue={target} />}
        />
        <IssueRecurrence {...props} {...recurrence} />
        <RenamedNote {...props} relatives={relatives} />
        {!seen && (
          <Notice>
            {issue.lastSeen < keptFrom
              ? "Its traces are past the retention. Its hourly counts are kept."
              : "It has no traces in this range."}{" "}
            {issue.lastSeen < history.timeline.window.from && (
              <Link href={issueHref(project, issue.id, reachingLastSeen(props))} className="link">
                Show when it was last seen
              </Link>
            )}
          </Notice>
        )}
        <IssueFigures {...props} traces={traces.total} />
      </div>
      <IssueCharts {...props} history={history} activity={activity} keptFrom={keptFrom} zone={zone} />
      {(issue.calls > 0 || countsRuns(issue)) && (
        <WhatChanged scope={scope} filter={countsRuns(issue) ? issueRunsFilter(issue, filter) : own} />
      )}
      {issue.reached > 0 && <AffectedSection {...props} lists={affected} />}
      <div className="grid gap-x-12 gap-y-8 lg:grid-cols-[minmax(0,1fr)_16rem]">
        <div className="flex min-w-0 flex-col gap-9">
          <Suspense fallback={<SkeletonRows count={6} />}>
            <IssueFixes scope={scope} cause={issue.cause} filter={own} />
          </Suspense>
          <Examples project={project} filter={own} traces={examples.traces} total={traces.total} />
        </div>
        <div className="flex min-w-0 flex-col gap-6">
          <CauseBreakdowns
            project={project}
            cause={issue.cause}
            filter={own}
            traces={{ ...traces, facets: { ...traces.facets, operation: [] } }}
          />
          <div>
            <h2 className="mb-2 text-faint text-xs">Activity</h2>
            <IssueActivity issue={issue} activity={activity} />
          </div>
        </div>
      </div>
    </Page>
  );
}
