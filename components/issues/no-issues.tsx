import { CircleCheck, Inbox, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount, formatNumber } from "@/lib/base/format";
import { type IssueListState, issueListHref } from "@/lib/issues/list-state";
import { termsOf, withTerms } from "@/lib/model/filter-terms";
import { manyUnreported } from "@/lib/model/rates";

interface NoIssuesProps {
  list: IssueListState;
  /** The calls in the range, and those of them whose ending is unknown. */
  calls: number;
  notReported: number;
}

function checkedText(calls: number, notReported: number): string {
  if (calls === 0) return "No calls came in this range.";
  if (!manyUnreported(notReported, calls)) return `${formatCount(calls, "call")} checked in this range.`;
  return `This is no all-clear: ${formatNumber(notReported)} of ${formatCount(calls, "call")} could not be checked.`;
}

export function NoIssues({ list, calls, notReported }: NoIssuesProps): ReactNode {
  const { project, filter, state, offset } = list;
  if (offset > 0) {
    const restart = <ButtonLink href={issueListHref({ ...list, offset: 0 })}>Go to the first page</ButtonLink>;
    return <EmptyState icon={<SearchX />} title="This page is past the end of the list" actions={restart} />;
  }
  const filtered = termsOf(filter).length > 0;
  const clear = <ButtonLink href={issueListHref({ ...list, filter: withTerms(filter, []) })}>Clear filters</ButtonLink>;
  const healthy = state === "open" && !filtered && calls > 0 && !manyUnreported(notReported, calls);
  return (
    <EmptyState
      icon={healthy ? <CircleCheck /> : <Inbox />}
      title={`No ${state} issues${filtered ? " match" : ""}`}
      actions={filtered && clear}
    >
      {state === "open" && (
        <>
          <p>{checkedText(calls, notReported)}</p>
          <UnreportedNote project={project} filter={filter} calls={calls} notReported={notReported} />
        </>
      )}
    </EmptyState>
  );
}
