import { Bell, BellOff, ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactElement, type ReactNode, Suspense } from "react";
import { RangeControl } from "@/components/causes/controls";
import { TermsNote } from "@/components/causes/filter-note";
import { HandledRows, StateTabs } from "@/components/issues/handled-rows";
import { IssueFilters } from "@/components/issues/issue-filters";
import { IgnoredUntil, ProgressLine } from "@/components/issues/issue-status";
import { IssueTable } from "@/components/issues/issue-table";
import { NoIssues } from "@/components/issues/no-issues";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RefreshOnReturn } from "@/components/ui/refresh-on-return";
import { listChannelRows } from "@/db/alerts/channels";
import { callMetrics } from "@/db/counts/call-counts";
import { hasWaitingTrouble, listIssues } from "@/db/issues/list";
import { hasCalls } from "@/db/traces/arrivals";
import { hasRole } from "@/lib/access/roles";
import { formatCount, formatNumber } from "@/lib/base/format";
import { ISSUES_PER_PAGE, type IssueListState, issueListHref, parseIssueList } from "@/lib/issues/list-state";
import type { Issue, IssueState } from "@/lib/issues/types";
import { resolvedLabel } from "@/lib/issues/words";
import { denominatorOf } from "@/lib/model/filter";
import { withTerms } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import type { RequestScope } from "@/server/access/request-scope";
import { readProgress } from "@/server/issues/triage";
import { firstRunScreen } from "../first-run-screen";

/** Each resolved issue is counted from its own time. They stream in one after another, to spare the database. */
function handledNotes(scope: RequestScope): (issue: Issue) => ReactNode {
  let queue: Promise<ReactElement | null> = Promise.resolve(null);
  return (issue) => {
    const { triage } = issue;
    if (triage.state !== "resolved") return triage.state === "ignored" && <IgnoredUntil triage={triage} />;
    queue = queue.then(async () => {
      const progress = await readProgress(scope, issue);
      return progress && <ProgressLine project={scope.project.slug} issue={issue} progress={progress} />;
    });
    return (
      <span className="text-ink">
        {triage.fix.kind !== "now" && `${resolvedLabel(triage.fix)}: `}
        <Suspense fallback="Counting…">{queue}</Suspense>
      </span>
    );
  };
}

function Pager({ list, total }: { list: IssueListState; total: number }): ReactNode {
  const { offset } = list;
  const end = Math.min(total, offset + ISSUES_PER_PAGE);
  if (offset === 0 && end === total) return null;
  return (
    <nav aria-label="Pages" className="flex items-center gap-2">
      <span className="mr-auto text-muted tabular-nums">
        {`${formatNumber(offset + 1)} to ${formatNumber(end)} of ${formatNumber(total)}`}
      </span>
      {offset > 0 && (
        <ButtonLink href={issueListHref({ ...list, offset: offset - ISSUES_PER_PAGE })}>
          <ChevronLeft />
          Previous
        </ButtonLink>
      )}
      {end < total && (
        <ButtonLink href={issueListHref({ ...list, offset: end })}>
          Next
          <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}

async function Empty({ scope, list }: { scope: RequestScope; list: IssueListState }): Promise<ReactNode> {
  const [{ unknown }, waiting] = await Promise.all([
    callMetrics(scope, denominatorOf(list.filter)),
    hasWaitingTrouble(scope, list.filter),
  ]);
  return <NoIssues list={list} unknown={unknown} waiting={waiting} />;
}

/** Says whether anyone hears of new and reopened issues, and leads to where that is set. */
async function Notified({ scope }: { scope: RequestScope }): Promise<ReactNode> {
  const told = (await listChannelRows(scope)).filter(({ enabled, issue_events }) => enabled && issue_events.length > 0);
  return (
    <ButtonLink href={href("/alerts/channels", scope.project.slug)} variant="ghost">
      {told.length > 0 ? <Bell /> : <BellOff />}
      {told.length > 0 ? `Notifies ${formatCount(told.length, "channel")}` : "Notifies nobody"}
    </ButtonLink>
  );
}

export async function issuesScreen(scope: RequestScope): Promise<ReactNode> {
  const list = parseIssueList(scope.project.slug, scope.query);
  const { project, filter } = list;
  const { issues, states, total, choices } = await listIssues(scope, filter, { ...list, limit: ISSUES_PER_PAGE });
  if (choices.cause.length === 0 && !(await hasCalls(scope))) {
    return firstRunScreen(scope);
  }
  const tab = (state: IssueState): string => issueListHref({ ...list, state, offset: 0 });
  const hrefs = { open: tab("open"), resolved: tab("resolved"), ignored: tab("ignored") };
  return (
    <Page width="wide">
      <RefreshOnReturn renderedAt={+scope.now} />
      <PageHeader
        title="Issues"
        description="Bad outcomes, grouped by their fix and by where they happen."
        actions={
          <>
            <Notified scope={scope} />
            <RangeControl time={filter.time} />
          </>
        }
      />
      <HandledRows renderedAt={+scope.now}>
        <div className="-mt-3 flex flex-col gap-3">
          <StateTabs current={list.state} counts={states} hrefs={hrefs} />
          <IssueFilters list={list} choices={choices} />
          <TermsNote filter={filter} clearHref={issueListHref({ ...list, filter: withTerms(filter, []), offset: 0 })} />
          {issues.length === 0 ? (
            <Empty scope={scope} list={list} />
          ) : (
            <>
              <IssueTable
                key={+scope.now}
                {...{ project, filter, issues }}
                now={scope.now}
                canTriage={hasRole(scope.role, "member")}
                noteOf={handledNotes(scope)}
              />
              <Pager list={list} total={total} />
            </>
          )}
        </div>
      </HandledRows>
    </Page>
  );
}
