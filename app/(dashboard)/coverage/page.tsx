import { Radar } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { RangeControl } from "@/components/causes/controls";
import { FilterNote } from "@/components/causes/filter-note";
import { CoverageSummary } from "@/components/coverage/coverage-summary";
import { FrameworkEndings } from "@/components/coverage/framework-endings";
import { MishandlingNeeds } from "@/components/coverage/mishandling-needs";
import { NeedsDoing } from "@/components/coverage/needs-doing";
import { SampledServices } from "@/components/coverage/sampled-services";
import { SenderCards, ServicesWithoutCalls } from "@/components/coverage/sender-card";
import { SenderMatrix } from "@/components/coverage/sender-matrix";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { FoldedSection } from "@/components/ui/fold";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { runMetrics } from "@/db/counts/run-counts";
import { coverageReport } from "@/db/coverage/coverage";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import { href, tracesHref } from "@/lib/model/links";
import type { RequestScope } from "@/server/access/request-scope";
import { filteredPage } from "../filtered-page";

export const metadata: Metadata = { title: "Coverage" };

function NoCalls({ project, hasSpans }: { project: string; hasSpans: boolean }): ReactNode {
  const setUp = <ButtonLink href={tracesHref(project)}>Set up a sender</ButtonLink>;
  return (
    <div className="rounded-lg border">
      <EmptyState
        icon={<Radar />}
        title={hasSpans ? "No model calls in this range" : "No spans yet"}
        actions={!hasSpans && setUp}
      >
        {hasSpans
          ? "Widen the range to see each service and the library that it reports through."
          : "Once calls arrive, each service is listed here with what its library can reveal."}
      </EmptyState>
    </div>
  );
}

async function coverageScreen(scope: RequestScope): Promise<ReactNode> {
  const filter = denominatorOf(parseFilter(scope.query));
  const project = scope.project.slug;
  const [report, runs] = await Promise.all([coverageReport(scope, filter), runMetrics(scope, filter)]);
  const shown = { project, filter, report };
  return (
    <Page>
      <PageHeader
        title="Coverage"
        description="What your instrumentation tells about how calls end, what it cannot, and how to close the gap."
        actions={<RangeControl time={filter.time} />}
      />
      <FilterNote filter={filter} clearHref={href("/coverage", project, { time: filter.time })} />
      <NeedsDoing {...shown} runs={runs} />
      {report.calls === 0 && <NoCalls project={project} hasSpans={!!report.lastSpanTime} />}
      <CoverageSummary {...shown} />
      <SampledServices {...shown} />
      <div>
        {report.calls > 0 && (
          <FoldedSection
            title="Your senders"
            hint="Where a sender cannot reveal an outcome, a rate of zero proves nothing."
          >
            <SenderCards {...shown} />
            <ServicesWithoutCalls {...shown} />
          </FoldedSection>
        )}
        <FoldedSection
          title="Mishandled outcomes"
          hint="What each check needs. Without that, or a root span, it stays silent."
        >
          <MishandlingNeeds {...shown} />
        </FoldedSection>
        <FoldedSection title="Run endings, by framework" hint="The endings that each can miss, and how to state them.">
          <FrameworkEndings />
        </FoldedSection>
        <FoldedSection title="All senders" hint="The outcomes that each library can reveal without help.">
          <SenderMatrix inUse={report.sources.map(({ sender }) => sender)} />
        </FoldedSection>
      </div>
    </Page>
  );
}

export default async function CoveragePage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/coverage", counts: true }, () => coverageScreen(scope));
}
