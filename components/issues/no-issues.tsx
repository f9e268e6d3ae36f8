import { CircleCheck, Inbox, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount, formatNumber } from "@/lib/base/format";
import { type IssueListState, issueListHref } from "@/lib/issues/list-state";
import { termsOf, withTerms } from "@/lib/model/filter-terms";
import { manyUnreported } from "@/lib/model/rates";
import { type Proportion, shareOf } from "@/lib/stats/proportion";
import { WaitingTrouble } from "./waiting-trouble";

interface NoIssuesProps {
  list: IssueListState;
  /** The calls whose ending is unknown, of those in the range. */
  unknown: Proportion;
  /** Some trouble in the range waits for its run to end. */
  waiting: boolean;
}

function checkedText(unknown: Proportion): string {
  const { bad: notReported, total: calls } = unknown;
  if (calls === 0) return "No calls came in this range.";
  if (!manyUnreported(shareOf(unknown), 1)) return `${formatCount(calls, "call")} checked in this range.`;
  return `This is no all-clear: ${formatNumber(notReported)} of ${formatCount(calls, "call")} could not be checked.`;
}

export function NoIssues({ list, unknown, waiting }: NoIssuesProps): ReactNode {
  const { project, filter, state, search, offset } = list;
  if (offset > 0) {
    const restart = <ButtonLink href={issueListHref({ ...list, offset: 0 })}>Go to the first page</ButtonLink>;
    return <EmptyState icon={<SearchX />} title="This page is past the end of the list" actions={restart} />;
  }
  const filtered = termsOf(filter).length > 0 || search !== "";
  const clear = (
    <ButtonLink href={issueListHref({ ...list, filter: withTerms(filter, []), search: "" })}>Clear filters</ButtonLink>
  );
  const healthy =
    state === "open" && !filtered && !waiting && unknown.total > 0 && !manyUnreported(shareOf(unknown), 1);
  return (
    <EmptyState
      icon={healthy ? <CircleCheck /> : <Inbox />}
      title={`No ${state} issues${filtered ? " match" : ""}`}
      actions={filtered && clear}
    >
      {search && <p>A search looks at titles, services, environments, owners, tickets and notes.</p>}
      {state === "open" && !search && (
        <>
          {waiting ? <WaitingTrouble project={project} filter={filter} /> : <p>{checkedText(unknown)}</p>}
          <UnreportedNote project={project} filter={filter} unknown={unknown} />
        </>
      )}
    </EmptyState>
  );
}
