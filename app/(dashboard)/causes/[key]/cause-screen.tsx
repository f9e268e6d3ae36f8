import type { ReactNode } from "react";
import { CallEvidence } from "@/components/causes/call-evidence";
import { CauseBreakdowns, CauseTotal } from "@/components/causes/cause-counts";
import { CauseLink } from "@/components/causes/cause-links";
import { RangeControl } from "@/components/causes/controls";
import { Examples } from "@/components/causes/examples";
import { Guide } from "@/components/causes/guide";
import { readPreferences } from "@/components/shell/read-preferences";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { callMetrics } from "@/db/queries/call-counts";
import { countTraces } from "@/db/queries/trace-counts";
import { getTrace } from "@/db/queries/trace-detail";
import { listTraces } from "@/db/queries/trace-list";
import { CAUSE_GUIDES } from "@/lib/causes";
import { apiFor, evidenceSpan } from "@/lib/causes/evidence";
import { valuesAfter } from "@/lib/causes/render-snippet";
import type { CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "@/lib/server/access";
import { denominatorOf, parseFilter } from "@/lib/traces/filter";
import { href, traceHref } from "@/lib/traces/links";

const EXAMPLES = 6;

export async function causeScreen(scope: RequestScope, cause: CauseKey): Promise<ReactNode> {
  const { query } = scope;
  const project = scope.project.slug;
  const guide = CAUSE_GUIDES[cause];
  const context = denominatorOf(parseFilter(query));
  const filter = { ...context, cause: [cause] };
  const traceId = query.get("trace");
  const [traces, calls, examples, trace, { language }] = await Promise.all([
    countTraces(scope, filter),
    callMetrics(scope, filter),
    listTraces(scope, filter, { limit: EXAMPLES }),
    traceId ? getTrace(scope, traceId) : null,
    readPreferences(),
  ]);
  const call = evidenceSpan(trace?.spans ?? [], cause, query.get("span"));
  const providers = [...filter.provider, ...traces.facets.provider.map(({ value }) => value)];
  const api = apiFor({ chosen: query.get("api"), call, providers });
  const limitReached = call?.chips.includes("truncated") ? call.maxTokens : undefined;
  const counts = { project, cause, filter, traces, calls };

  return (
    <Page>
      <PageHeader
        back={{ href: href("/causes", project, context), label: "Causes" }}
        title={guide.title}
        description={guide.summary}
        actions={<RangeControl time={filter.time} />}
      />
      <div className="grid gap-x-12 gap-y-6 lg:grid-cols-[minmax(0,1fr)_16rem] lg:grid-rows-[auto_1fr]">
        <div className="lg:col-start-2">
          <CauseTotal {...counts} />
        </div>
        <div className="flex min-w-0 flex-col gap-9 lg:col-start-1 lg:row-span-2 lg:row-start-1">
          {trace && call && <CallEvidence call={call} href={traceHref(project, trace.traceId, call.span.spanId)} />}
          {traceId && !trace && <Notice>The trace in this link is not in this project, or has expired.</Notice>}
          <Guide guide={guide} api={api} language={language} values={valuesAfter(limitReached)} />
          <Examples project={project} filter={filter} traces={examples.traces} total={traces.total} />
        </div>
        <div className="flex min-w-0 flex-col gap-6 lg:col-start-2">
          <CauseBreakdowns {...counts} />
          <nav aria-label="Related causes" className="flex flex-col gap-2">
            <h2 className="text-faint text-xs">Related causes</h2>
            {guide.related.map((related) => (
              <CauseLink key={related} project={project} filter={context} cause={related} />
            ))}
          </nav>
        </div>
      </div>
    </Page>
  );
}
