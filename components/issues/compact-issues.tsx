import type { ReactNode } from "react";
import { Timestamp } from "@/components/ui/timestamp";
import { formatNumber } from "@/lib/base/format";
import type { IssueRow } from "@/lib/issues/types";
import { placeLabel } from "@/lib/issues/words";
import { IssueCount, IssueIcon, type IssueProps, IssueTitleLink, IssueTrend } from "./issue-parts";

interface CompactIssuesProps extends Omit<IssueProps, "issue"> {
  issues: IssueRow[];
  /** For a page with a rate of its own, beside which theirs would read as rivals. */
  withoutRates?: boolean;
}

/** A few issues inside another page. */
export function CompactIssues({ issues, withoutRates, ...context }: CompactIssuesProps): ReactNode {
  return (
    <ul aria-label="Issues" className="@container divide-y rounded-lg border">
      {issues.map((issue) => (
        <li key={issue.id} className="flex min-h-14 items-center gap-3 px-3 py-2">
          <IssueIcon issue={issue} />
          <div className="min-w-0 flex-1">
            <IssueTitleLink issue={issue} {...context} />
            <p className="truncate text-muted text-xs">
              {issue.reached > 0 && (
                <span className="font-medium text-ink">{`${formatNumber(issue.reached)} reached the user · `}</span>
              )}
              {placeLabel(issue)} · <Timestamp time={issue.lastSeen} show="age" />
            </p>
          </div>
          <IssueTrend issue={issue} className="h-6 w-20 @max-lg:hidden" />
          <div className="flex min-w-22 flex-col items-end tabular-nums">
            <IssueCount issue={issue} withoutRate={withoutRates} {...context} />
          </div>
        </li>
      ))}
    </ul>
  );
}
