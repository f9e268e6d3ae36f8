import { UserRound } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCount } from "@/lib/base/format";
import { issueFilter, issueReachedFilter } from "@/lib/issues/group";
import type { IssueRow } from "@/lib/issues/types";
import { issueTitle, placeLabel, usersLabel } from "@/lib/issues/words";
import { causeHref, tracesHref } from "@/lib/model/links";
import { BulkTriage, SelectIssue } from "./bulk-triage";
import { TriageRow } from "./handled-rows";
import { IssueCount, IssueIcon, type IssueProps, IssueTitleLink, IssueTrend } from "./issue-parts";

const QUIET_LINK = "text-faint underline decoration-line-strong underline-offset-3 hover:text-accent";

function Reached({ project, issue, filter }: IssueProps): ReactNode {
  const reached = issueReachedFilter(issue, filter);
  if (!reached || issue.reached === 0)
    return <span className="text-faint">{issue.calls + issue.steps > 0 ? "None" : DASH}</span>;
  return (
    <Link
      href={tracesHref(project, reached)}
      aria-label={`${formatCount(issue.reached, "run")} reached the user`}
      className="inline-block whitespace-nowrap py-0.5 font-medium hover:text-accent hover:underline"
    >
      {formatCount(issue.reached, "run")}
    </Link>
  );
}

function Cells({ note, canTriage, ...props }: IssueProps & { note: ReactNode; canTriage: boolean }): ReactNode {
  const { project, issue, filter } = props;
  return (
    <>
      <td className="max-md:col-span-2 md:w-full md:max-w-0">
        <div className="flex gap-3 md:items-center md:py-2">
          {canTriage && <SelectIssue id={issue.id} name={`${issueTitle(issue)}, ${placeLabel(issue)}`} />}
          <IssueIcon issue={issue} />
          <div className="min-w-0 flex-1">
            <IssueTitleLink {...props} />
            <div className="flex flex-wrap items-baseline gap-x-3 text-muted text-xs/5">
              <span className="max-w-full truncate">{placeLabel(issue)}</span>
              <Timestamp time={issue.lastSeen} show="age" className="md:hidden" />
              <Link
                href={causeHref(project, issue.cause, issueFilter(issue, filter))}
                className={`${QUIET_LINK} max-md:hidden`}
              >
                How to fix
              </Link>
              {issue.owner && (
                <span className="max-w-48 truncate">
                  <UserRound aria-label="Owner" role="img" className="mr-1 inline size-3! align-[-1px]" />
                  {issue.owner}
                </span>
              )}
              {issue.ticketUrl && (
                <a href={issue.ticketUrl} target="_blank" rel="noreferrer" className={QUIET_LINK}>
                  Ticket
                </a>
              )}
              {note}
            </div>
          </div>
          <IssueTrend issue={issue} className="h-6 w-14 md:hidden" />
        </div>
      </td>
      <td className="max-lg:hidden">
        <IssueTrend issue={issue} className="h-7 w-28 max-w-none xl:w-36" />
      </td>
      <td className={`numeric ${canTriage ? "max-md:pl-16.5!" : "max-md:pl-10!"}`}>
        <div className="flex flex-wrap items-baseline gap-x-2 md:flex-col md:items-end">
          <IssueCount {...props} />
        </div>
      </td>
      <td className="numeric max-md:hidden">
        <Reached {...props} />
      </td>
      <td className="numeric max-xl:hidden">{usersLabel(issue) ?? <span className="text-faint">{DASH}</span>}</td>
      <td className="numeric max-md:hidden">
        <Timestamp time={issue.lastSeen} show="age" className="block" />
        <span className="block text-faint text-xs">
          first <Timestamp time={issue.firstSeen} show="age" />
        </span>
      </td>
    </>
  );
}

interface IssueTableProps extends Omit<IssueProps, "issue"> {
  issues: IssueRow[];
  canTriage: boolean;
  /** What has become of a handled issue. */
  noteOf: (issue: IssueRow) => ReactNode;
}

export function IssueTable({ issues, canTriage, noteOf, ...context }: IssueTableProps): ReactNode {
  return (
    <div>
      {canTriage && (
        <BulkTriage issues={issues.map(({ id, version, triage }) => ({ id, version, state: triage.state }))} />
      )}
      <table
        aria-label="Issues"
        className="data-table max-md:block max-md:[&_td]:h-auto! max-md:[&_td]:border-0! max-md:[&_td]:px-0 md:[&_tr>:first-child]:pl-2!"
      >
        <thead className="max-md:hidden">
          <tr>
            <th>
              <span className={canTriage ? "pl-6.5" : ""}>Issue</span>
            </th>
            <th className="max-lg:hidden">Trend</th>
            <th className="numeric">In range</th>
            <th className="numeric">Reached the user</th>
            <th className="numeric max-xl:hidden">Users</th>
            <th className="numeric">Last seen</th>
            {canTriage && (
              <th className="min-w-38">
                <span className="sr-only">Actions</span>
              </th>
            )}
          </tr>
        </thead>
        <tbody className="max-md:block max-md:*:grid max-md:*:grid-cols-[minmax(0,1fr)_auto] max-md:*:items-center max-md:*:border-b max-md:*:py-2.5">
          {issues.map((issue) => (
            <TriageRow
              key={issue.id}
              issue={{ id: issue.id, title: issueTitle(issue), state: issue.triage.state, version: issue.version }}
              canTriage={canTriage}
            >
              <Cells issue={issue} note={noteOf(issue)} canTriage={canTriage} {...context} />
            </TriageRow>
          ))}
        </tbody>
      </table>
    </div>
  );
}
