import { type ReactNode, Suspense } from "react";
import { CompactIssues } from "@/components/issues/compact-issues";
import { WaitingTrouble } from "@/components/issues/waiting-trouble";
import { Link } from "@/components/ui/link";
import { SkeletonRows } from "@/components/ui/load-states";
import { Section } from "@/components/ui/page-layout";
import { RefreshOnReturn } from "@/components/ui/refresh-on-return";
import type { QueryScope } from "@/db/core/scope";
import { hasWaitingTrouble } from "@/db/issues/list";
import { issuesByUrgency } from "@/db/overview/open-issues";
import { formatCount } from "@/lib/base/format";
import type { TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { type Found, risesIn } from "./what-changed";

const SHOWN = 4;

export type UrgentIssues = Awaited<ReturnType<typeof issuesByUrgency>>;

export function findUrgentIssues(
  scope: QueryScope,
  filter: TraceFilter,
  search: Promise<Found>,
): Promise<UrgentIssues> {
  const rises = search.then((found) => risesIn(found) ?? []);
  const issues = issuesByUrgency(scope, filter, rises, SHOWN);
  // Whatever draws them meets a failure. Until then it must not count as unhandled.
  issues.catch(() => {});
  return issues;
}

interface OpenIssuesProps {
  scope: QueryScope;
  filter: TraceFilter;
  urgent: Promise<UrgentIssues>;
}

async function IssueSection({ scope, filter, urgent }: OpenIssuesProps): Promise<ReactNode> {
  const project = scope.project.slug;
  const { issues, total } = await urgent;
  const seeAll = (
    <Link href={href("/issues", project, filter)} className="link">
      {total > SHOWN ? `See ${formatCount(total, "issue")}` : "See all issues"}
    </Link>
  );
  return (
    <Section title="Open issues" actions={seeAll}>
      <RefreshOnReturn renderedAt={+scope.now} />
      {total === 0 ? (
        <div className="text-muted">
          <p>No open issue has a call in this range.</p>
          {(await hasWaitingTrouble(scope, filter)) && <WaitingTrouble project={project} filter={filter} />}
        </div>
      ) : (
        <CompactIssues project={project} filter={filter} now={scope.now} issues={issues} />
      )}
    </Section>
  );
}

export function OpenIssues(props: OpenIssuesProps): ReactNode {
  const loading = (
    <Section title="Open issues">
      <SkeletonRows count={7} />
    </Section>
  );
  return (
    <Suspense fallback={loading}>
      <IssueSection {...props} />
    </Suspense>
  );
}
