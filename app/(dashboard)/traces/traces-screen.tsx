import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { IncidentLinks } from "@/components/incidents/incident-links";
import { readPreferences } from "@/components/shell/read-preferences";
import { FilterRail } from "@/components/traces/filter-rail";
import { ListHistogram } from "@/components/traces/histogram";
import { ListActions } from "@/components/traces/list-actions";
import { DimWhilePending, ListProvider } from "@/components/traces/list-context";
import { CallSummary, RunSummary } from "@/components/traces/list-summary";
import { NewTraces, type Seen } from "@/components/traces/new-traces";
import { NoTraces } from "@/components/traces/no-traces";
import { ShowSwitch } from "@/components/traces/show-switch";
import { Toolbar } from "@/components/traces/toolbar";
import { TraceList } from "@/components/traces/trace-list";
import { callMetrics } from "@/db/counts/call-counts";
import { readHistogram } from "@/db/counts/histogram";
import { runMetrics } from "@/db/counts/run-counts";
import { countNewTraces, countTraces } from "@/db/counts/trace-counts";
import { latestTraceTime } from "@/db/traces/activity";
import { hasCalls } from "@/db/traces/arrivals";
import { listTraces } from "@/db/traces/trace-list";
import { hasRole } from "@/lib/access/roles";
import { MINUTE_MS } from "@/lib/base/time";
import { namesBadEnding } from "@/lib/changes/find-change";
import { topFacets } from "@/lib/model/facets";
import { filtersRuns, type TraceFilter } from "@/lib/model/filter";
import { resolveTime } from "@/lib/model/time-range";
import { CLOCK_TOLERANCE_MS } from "@/lib/spans/clock";
import { listHref, PAGE_SIZE, parseListState, shownBy } from "@/lib/traces/list-state";
import { openingSpanId } from "@/lib/traces/opening-span";
import type { RequestScope } from "@/server/access/request-scope";
import { incidentsLinkingTo } from "@/server/alerts/linked-incidents";
import { loadTraceView } from "@/server/traces/trace-view";
import { filteredPage } from "../filtered-page";
import { firstRunScreen } from "../first-run-screen";
import { searchChanges, WhatChangedStrip } from "../what-changed";

const HISTOGRAM_BARS = 100;
const EXPORT_DELAY_MS = 2 * MINUTE_MS;

/** Runs arrive a little after they finish and in no order, so new ones are counted from a while ago, less those known. */
async function runsSeen(scope: RequestScope, filter: TraceFilter): Promise<Seen> {
  const since = new Date(+scope.now - EXPORT_DELAY_MS);
  return { since, listed: await countNewTraces(scope, filter, since) };
}

/** Traces arrive after they start, so new ones are counted from the newest known, unless a fast clock may have dated it. */
async function tracesSeen(scope: RequestScope, filter: TraceFilter, newest: Date): Promise<Seen> {
  if (newest <= scope.now) return { since: newest, listed: 0 };
  const since = new Date(+scope.now - CLOCK_TOLERANCE_MS);
  return { since, listed: await countNewTraces(scope, filter, since) };
}

async function renderList(scope: RequestScope): Promise<ReactNode> {
  const { project, query, now } = scope;
  const state = parseListState(project.slug, query);
  const { filter, sort, cursor } = state;
  const traceId = query.get("trace");
  // Begun first, since it runs on another thread.
  const changes = namesBadEnding(filter) && searchChanges(scope, [filter]);
  const called = await hasCalls(scope);
  const show = shownBy(filter, called);
  const listed = { ...filter, show };
  const [latest, page, counts, metrics, histogram, seenRuns, openTrace, preferences, incidents] = await Promise.all([
    latestTraceTime(scope),
    listTraces(scope, listed, { sort, cursor, limit: PAGE_SIZE }),
    countTraces(scope, listed),
    filtersRuns(filter) ? runMetrics(scope, filter) : callMetrics(scope, filter),
    readHistogram(scope, filter, HISTOGRAM_BARS),
    filtersRuns(filter) ? runsSeen(scope, filter) : null,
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
  const showsNewest = sort.key === "time" && sort.descending && !cursor;
  const newest = showsNewest ? (page.traces[0]?.startTime ?? new Date(0)) : latest;
  const seen = seenRuns ?? (await tracesSeen(scope, listed, newest));
  const runningIds = page.traces.flatMap(({ running, traceId }) => (running ? [traceId] : []));
  const mayHideAll = counts.total === 0 && show === "runs" && !filtersRuns(filter);
  const hidden = mayHideAll ? (await countTraces(scope, { ...filter, show: "all" })).total : 0;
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
                  canEdit={hasRole(scope.role, "member")}
                />
              </>
            }
          />
          <DimWhilePending className="relative z-2">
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
              {timeWindow.to >= now && <NewTraces {...seen} show={show} runningIds={runningIds} />}
            </div>
            <ListHistogram {...histogram} timeWindow={timeWindow} countedAt={now} />
            {changes && <WhatChangedStrip scope={scope} search={changes} />}
          </DimWhilePending>
          <TraceList
            page={page}
            savedColumns={preferences.columns}
            openTrace={openTrace}
            empty={page.traces.length === 0 && <NoTraces state={state} latest={latest} now={now} hidden={hidden} />}
          />
        </div>
      </div>
    </ListProvider>
  );
}

export function TracesScreen({ scope }: { scope: RequestScope }): Promise<ReactNode> {
  return filteredPage(scope, { path: "/traces", counts: true }, () => renderList(scope));
}
