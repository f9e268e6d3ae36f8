import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { IncidentLinks } from "@/components/incidents/incident-links";
import { readPreferences } from "@/components/shell/read-preferences";
import { FilterRail } from "@/components/traces/filter-rail";
import { ListHistogram } from "@/components/traces/histogram";
import { ListActions } from "@/components/traces/list-actions";
import { DimWhilePending, ListProvider } from "@/components/traces/list-context";
import { ListNotes } from "@/components/traces/list-notes";
import { CallSummary, RunSummary } from "@/components/traces/list-summary";
import { NewTraces } from "@/components/traces/new-traces";
import { NoTraces } from "@/components/traces/no-traces";
import { ShowSwitch } from "@/components/traces/show-switch";
import { Toolbar } from "@/components/traces/toolbar";
import { TraceList } from "@/components/traces/trace-list";
import { callMetrics } from "@/db/counts/call-counts";
import { readHistogram } from "@/db/counts/histogram";
import { runMetrics } from "@/db/counts/run-counts";
import { findIds } from "@/db/counts/search-ids";
import { countTraces } from "@/db/counts/trace-counts";
import { overflowedTerms } from "@/db/coverage/overflow";
import { findAttributeGaps } from "@/db/projects/attribute-gaps";
import { latestTraceTime } from "@/db/traces/activity";
import { hasCalls } from "@/db/traces/arrivals";
import { findElsewhere } from "@/db/traces/found-elsewhere";
import { listTraces } from "@/db/traces/trace-list";
import { hasRole } from "@/lib/access/roles";
import { namesBadEnding } from "@/lib/changes/find-change";
import { topFacets } from "@/lib/model/facets";
import { filtersRuns } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import { listHref, PAGE_SIZE, parseListState, shownBy } from "@/lib/traces/list-state";
import { seenOf } from "@/lib/traces/new-traces";
import { openingSpanId } from "@/lib/traces/opening-span";
import type { RequestScope } from "@/server/access/request-scope";
import { incidentsLinkingTo } from "@/server/alerts/linked-incidents";
import { loadTraceView } from "@/server/traces/trace-view";
import { filteredPage } from "../filtered-page";
import { firstRunScreen } from "../first-run-screen";
import { searchChanges, WhatChangedStrip } from "../what-changed";

const HISTOGRAM_BARS = 100;

async function renderList(scope: RequestScope): Promise<ReactNode> {
  const { project, query, now } = scope;
  const state = parseListState(project.slug, query);
  const { filter, sort, cursor } = state;
  const traceId = query.get("trace");
  const byId = (await findIds(scope, filter)).traceIds.length > 0;
  // Begun first, since it runs on another thread.
  const changes = namesBadEnding(filter) && !byId && !filter.newSince && searchChanges(scope, [filter]);
  const called = await hasCalls(scope);
  const show = shownBy(filter, called, byId);
  const listed = { ...filter, show };
  const [latest, page, counts, metrics, histogram, gaps, overflowed, openTrace, preferences, incidents] =
    await Promise.all([
      latestTraceTime(scope),
      listTraces(scope, listed, { sort, cursor, limit: PAGE_SIZE }),
      countTraces(scope, listed),
      filtersRuns(filter) ? runMetrics(scope, filter) : callMetrics(scope, filter),
      readHistogram(scope, filter, HISTOGRAM_BARS),
      findAttributeGaps(scope, filter),
      overflowedTerms(scope, listed),
      traceId ? loadTraceView(scope, traceId, filter, query.get("span")) : null,
      readPreferences(),
      incidentsLinkingTo(scope, filter),
    ]);
  // Before the first call, the other traces are listed for any link that asks for some.
  const asksForTraces = [...query.keys()].some((key) => key !== "project");
  if (!latest || !(called || asksForTraces)) return firstRunScreen(scope);

  // The panel stepped over the edge of a page, and could not know which trace lies there.
  const edge = query.has("open") && page.traces.at(query.get("open") === "last" ? -1 : 0);
  if (edge) redirect(listHref(state, { trace: edge.traceId, span: openingSpanId(edge, filter) }));

  const timeWindow = resolveTime(filter.time, now);
  const runningIds = page.traces.flatMap(({ running, traceId }) => (running ? [traceId] : []));
  const mayHideAll = counts.total === 0 && show === "runs" && !filtersRuns(filter);
  const hidden = mayHideAll ? (await countTraces(scope, { ...filter, show: "all" })).total : 0;
  const isEmpty = page.traces.length === 0;
  const elsewhere = isEmpty ? await findElsewhere(scope, filter) : null;
  const isOutside = (start: Date): boolean =>
    start < timeWindow.from || (start >= timeWindow.to && timeWindow.to < now);
  const outOfRange = byId && page.traces.some(({ startTime }) => isOutside(startTime));
  const filters = { counts: topFacets(counts, filter), keptAttributes: project.keptAttributes };
  return (
    <ListProvider state={state}>
      <h1 className="sr-only">Traces</h1>
      <div className="group/list flex md:h-[calc(100dvh-3rem)] md:peer-[p]/expired:h-[calc(100dvh-5.25rem)]">
        <FilterRail {...filters} />
        <div className="@container flex min-w-0 flex-1 flex-col md:has-data-panel:mr-(--panel-width)">
          <IncidentLinks project={project.slug} incidents={incidents} />
          <Toolbar
            {...filters}
            timeWindow={timeWindow}
            actions={
              <>
                <ShowSwitch state={state} shown={show} />
                <ListActions
                  traces={counts.total}
                  calls={"runs" in metrics ? null : metrics.matching}
                  show={show}
                  from={timeWindow.from}
                  canEdit={hasRole(scope.role, "member")}
                />
              </>
            }
          />
          <DimWhilePending className="relative z-2">
            <ListNotes state={state} gaps={isEmpty ? [] : gaps} overflowed={overflowed} outOfRange={outOfRange} />
            <div className="flex min-h-11 items-center gap-3 px-4 py-2">
              {"runs" in metrics ? (
                <RunSummary state={state} counts={counts} all={metrics} />
              ) : (
                <CallSummary
                  state={state}
                  counts={counts}
                  share={metrics.share}
                  endings={metrics.endings}
                  unknown={metrics.unknown}
                />
              )}
              {timeWindow.to >= now && (
                <NewTraces seen={seenOf(state, page.traces, now)} show={show} runningIds={runningIds} />
              )}
            </div>
            <ListHistogram {...histogram} timeWindow={timeWindow} countedAt={now} />
            {changes && <WhatChangedStrip scope={scope} search={changes} />}
          </DimWhilePending>
          <TraceList
            page={page}
            savedColumns={preferences.columns}
            openTrace={openTrace}
            empty={
              isEmpty && (
                <NoTraces state={state} latest={latest} now={now} hidden={hidden} gaps={gaps} elsewhere={elsewhere} />
              )
            }
          />
        </div>
      </div>
    </ListProvider>
  );
}

export function TracesScreen({ scope }: { scope: RequestScope }): Promise<ReactNode> {
  return filteredPage(scope, { path: "/traces", counts: true, explainsGaps: true }, () => renderList(scope));
}
