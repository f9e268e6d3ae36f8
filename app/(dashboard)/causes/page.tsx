import type { Metadata } from "next";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { ActiveCauses, CauseLink } from "@/components/causes/cause-links";
import { RangeControl } from "@/components/causes/controls";
import { FilterNote } from "@/components/causes/filter-note";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader, Section } from "@/components/ui/page-layout";
import { callMetrics } from "@/db/counts/call-counts";
import { countTraces } from "@/db/counts/trace-counts";
import { formatCount } from "@/lib/base/format";
import { isOneOf } from "@/lib/base/values";
import { CAUSE_GUIDES } from "@/lib/causes";
import { CAUSE_GROUPS } from "@/lib/causes/groups";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { CAUSE_KEYS, type CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "@/server/access/request-scope";
import { filteredPage } from "../filtered-page";

export const metadata: Metadata = { title: "Fixes" };

function quietText(calls: number, notReported: number): string {
  if (calls === 0) return "There are no model calls in this range.";
  const unknown = notReported > 0 ? ` The outcome of ${formatCount(notReported, "call")} was not reported.` : "";
  return `Nothing to fix was found in ${formatCount(calls, "call")}.${unknown}`;
}

async function causesIndex(scope: RequestScope): Promise<ReactNode> {
  const filter = denominatorOf(parseFilter(scope.query));
  const place = { project: scope.project.slug, filter };
  const [{ facets }, metrics] = await Promise.all([countTraces(scope, filter), callMetrics(scope, filter)]);
  const counts = facets.cause.flatMap(({ value, traces }): [CauseKey, number][] =>
    isOneOf(CAUSE_KEYS, value) ? [[value, traces]] : [],
  );
  return (
    <Page>
      <PageHeader
        title="Fixes"
        description="Why a model call ends badly, how to confirm it, and what to change."
        actions={<RangeControl time={filter.time} />}
      />
      <Section
        title="In this project"
        description="A call with several outcomes counts under the fix that fits it best."
      >
        <FilterNote filter={filter} clearHref={href("/causes", place.project, { time: filter.time })} />
        {counts.length > 0 ? (
          <ActiveCauses {...place} counts={counts} />
        ) : (
          <Notice>{quietText(metrics.calls, metrics.unknown.bad)}</Notice>
        )}
      </Section>
      {CAUSE_GROUPS.map(({ title, description, causes }) => (
        <Section key={title} title={title} description={description}>
          <ul className="grid gap-x-8 gap-y-4 border-t pt-4 sm:grid-cols-2 lg:grid-cols-3">
            {causes.map((cause) => (
              <li key={cause}>
                <CauseLink {...place} cause={cause} hint={CAUSE_GUIDES[cause].summary} />
              </li>
            ))}
          </ul>
        </Section>
      ))}
    </Page>
  );
}

export default async function CausesPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const scope = await pageContext(searchParams);
  return filteredPage(scope, { path: "/causes", counts: true }, () => causesIndex(scope));
}
