import type { ReactNode } from "react";
import { CauseCall } from "@/components/causes/cause-call";
import { CauseBreakdowns, CauseTotal } from "@/components/causes/cause-counts";
import { CauseLink } from "@/components/causes/cause-links";
import { RangeControl } from "@/components/causes/controls";
import { Examples } from "@/components/causes/examples";
import { FitPanel } from "@/components/causes/fit-panel";
import { Guide } from "@/components/causes/guide";
import { LanguageProvider } from "@/components/causes/language";
import { readPreferences } from "@/components/shell/read-preferences";
import { Notice } from "@/components/ui/notice";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { callMetrics } from "@/db/counts/call-counts";
import { listTraces } from "@/db/traces/trace-list";
import { CAUSE_GUIDES } from "@/lib/causes";
import { valuesFor } from "@/lib/causes/fit/fitted-cause";
import { denominatorOf, parseFilter } from "@/lib/model/filter";
import { soleCause } from "@/lib/model/filter-terms";
import { href, traceHref } from "@/lib/model/links";
import type { CauseKey } from "@/lib/outcome/names";
import type { RequestScope } from "@/server/access/request-scope";
import { explainCause } from "@/server/causes/explain-cause";
import { drillCommandFor } from "@/server/drill/drills";
import { RiseFigures } from "../../what-changed";

const EXAMPLES = 6;

export async function causeScreen(scope: RequestScope, cause: CauseKey): Promise<ReactNode> {
  const project = scope.project.slug;
  const guide = CAUSE_GUIDES[cause];
  const asked = parseFilter(scope.query);
  const context = denominatorOf(asked);
  const filter = { ...context, cause: [cause] };
  const traceId = scope.query.get("trace");
  const { language } = await readPreferences();
  const [{ traces, trace, call, origin, fitted, stack }, calls, examples] = await Promise.all([
    explainCause(scope, cause, language),
    callMetrics(scope, filter),
    listTraces(scope, filter, { limit: EXAMPLES }),
  ]);
  const counts = { project, cause, filter, traces, calls };
  // A link from a rise says what its figures are of, such as runs.
  const risen = soleCause(asked) === cause ? asked : filter;

  return (
    <Page>
      <PageHeader
        back={{ href: href("/causes", project, context), label: "Fixes" }}
        title={guide.title}
        description={guide.summary}
        actions={<RangeControl time={filter.time} />}
      />
      <div className="grid gap-x-12 gap-y-6 lg:grid-cols-[minmax(0,1fr)_16rem] lg:grid-rows-[auto_1fr]">
        <div className="lg:col-start-2">
          {/* Cut-offs that all repeat themselves are counted under their own cause. */}
          {(traces.total > 0 || origin || !fitted?.fit) && <CauseTotal {...counts} />}
        </div>
        <div className="flex min-w-0 flex-col gap-9 lg:col-start-1 lg:row-span-2 lg:row-start-1">
          {trace && call && <CauseCall call={call} href={traceHref(project, trace.traceId, call.span.spanId)} />}
          {traceId && !trace && <Notice>The trace in this link is not in this project, or has expired.</Notice>}
          {!origin && traces.total > 0 && <RiseFigures scope={scope} filter={risen} />}
          <LanguageProvider initial={stack.language}>
            {fitted && (
              <FitPanel
                {...fitted}
                project={project}
                cause={cause}
                filter={context}
                stack={stack}
                ofTrace={Boolean(origin)}
              />
            )}
            <Guide
              guide={guide}
              fit={fitted?.fit}
              stack={stack}
              values={valuesFor(fitted, stack)}
              drill={drillCommandFor(cause)}
            />
          </LanguageProvider>
          <Examples project={project} filter={filter} traces={examples.traces} total={traces.total} />
        </div>
        <div className="flex min-w-0 flex-col gap-6 lg:col-start-2">
          <CauseBreakdowns {...counts} />
          <nav aria-label="Related fixes" className="flex flex-col gap-2">
            <h2 className="text-faint text-xs">Related fixes</h2>
            {guide.related.map((related) => (
              <CauseLink key={related} project={project} filter={context} cause={related} />
            ))}
          </nav>
        </div>
      </div>
    </Page>
  );
}
