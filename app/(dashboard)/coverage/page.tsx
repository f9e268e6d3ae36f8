import { Radar } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { RangeControl } from "@/components/causes/controls";
import { FilterNote } from "@/components/causes/filter-note";
import { type CoverageProps, CoverageSummary } from "@/components/coverage/coverage-summary";
import { FastClocks } from "@/components/coverage/fast-clocks";
import { FrameworkEndings } from "@/components/coverage/framework-endings";
import { MishandlingNeeds } from "@/components/coverage/mishandling-needs";
import { Overflows } from "@/components/coverage/overflows";
import { SampledServices } from "@/components/coverage/sampled-services";
import { SenderCards, ServicesWithoutCalls } from "@/components/coverage/sender-card";
import { SenderMatrix } from "@/components/coverage/sender-matrix";
import { UnusedInput } from "@/components/coverage/unused-input";
import { ButtonLink } from "@/components/ui/button";
import { Code } from "@/components/ui/code";
import { EmptyState } from "@/components/ui/empty-state";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { runMetrics } from "@/db/counts/run-counts";
import { coverageReport } from "@/db/coverage/coverage";
import { formatCount, formatNumber } from "@/lib/base/format";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import { href, tracesHref } from "@/lib/model/links";
import { manyUnreported } from "@/lib/model/rates";
import type { RunCounts } from "@/lib/model/runs";
import { UNKNOWN_ENDINGS, unknownRuns } from "@/lib/model/unknown";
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

function UnknownRuns({ project, filter, counts }: Omit<CoverageProps, "report"> & { counts: RunCounts }): ReactNode {
  const unknown = unknownRuns(counts.endings);
  if (unknown === 0) return null;
  return (
    <Notice tone={manyUnreported(unknown, counts.runs) ? "warning" : "neutral"}>
      The spans do not say whether{" "}
      <Link href={tracesHref(project, { ...filter, ending: UNKNOWN_ENDINGS })} className="link">
        {formatNumber(unknown)} of {formatCount(counts.runs, "finished run")}
      </Link>{" "}
      gave an answer.
    </Notice>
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
      <CoverageSummary {...shown} />
      <Overflows {...shown} />
      <FastClocks {...shown} />
      <SampledServices {...shown} />
      <Section
        title="Your senders"
        description="Where a sender cannot reveal an outcome, a rate of zero proves nothing."
      >
        {report.calls > 0 ? <SenderCards {...shown} /> : <NoCalls project={project} hasSpans={!!report.lastSpanTime} />}
        <ServicesWithoutCalls {...shown} />
      </Section>
      <Section
        title="Mishandled outcomes"
        description="These checks run once a trace's root span has arrived. Without its evidence, a check stays silent."
      >
        <MishandlingNeeds {...shown} />
      </Section>
      <UnusedInput {...shown} />
      <Section
        title="Run endings, by framework"
        description={
          <>
            Where a framework leaves an ending out, state it with the attribute <Code>lastword.ending</Code> on any open
            span of the run, such as the request's. Inside an agent of the Lastword SDK, call <Code>set_ending</Code> in
            Python or <Code>setEnding</Code> in Node.
          </>
        }
      >
        <UnknownRuns project={project} filter={filter} counts={runs} />
        <FrameworkEndings />
      </Section>
      <Section title="All senders" description="The outcomes that each library can reveal without help.">
        <SenderMatrix inUse={report.sources.map(({ sender }) => sender)} />
      </Section>
    </Page>
  );
}

export default async function CoveragePage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/coverage", counts: true }, () => coverageScreen(scope));
}
