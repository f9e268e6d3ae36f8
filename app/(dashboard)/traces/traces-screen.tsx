import { redirect } from "next/navigation";
import type { ReactNode } from "react";
import { readPreferences } from "@/components/shell/read-preferences";
import { FilterRail } from "@/components/traces/filter-rail";
import { CallHistogram } from "@/components/traces/histogram";
import { ListActions } from "@/components/traces/list-actions";
import { DimWhilePending, ListProvider } from "@/components/traces/list-context";
import { ListSummary } from "@/components/traces/list-summary";
import { NewTraces } from "@/components/traces/new-traces";
import { NoTraces } from "@/components/traces/no-traces";
import { Toolbar } from "@/components/traces/toolbar";
import { TraceList } from "@/components/traces/trace-list";
import { callHistogram, callMetrics } from "@/db/counts/call-counts";
import { countTraces } from "@/db/counts/trace-counts";
import { latestTraceTime } from "@/db/traces/activity";
import { hasCalls } from "@/db/traces/arrivals";
import { listTraces } from "@/db/traces/trace-list";
import { hasRole } from "@/lib/access/roles";
import { resolveTime } from "@/lib/model/time-range";
import { listHref, PAGE_SIZE, parseListState } from "@/lib/traces/list-state";
import type { RequestScope } from "@/server/access/request-scope";
import { loadTraceView } from "@/server/traces/trace-view";
import { filteredPage } from "../filtered-page";
import { firstRunScreen } from "../first-run-screen";
import { WhatChangedStrip } from "../what-changed";

const HISTOGRAM_BARS = 100;

async function renderList(scope: RequestScope): Promise<ReactNode> {
  const { project, query, now } = scope;
  const state = parseListState(project.slug, query);
  const { filter, sort, cursor } = state;
  const traceId = query.get("trace");
  const [latest, called, page, counts, metrics, histogram, openTrace, preferences] = await Promise.all([
    latestTraceTime(scope),
    hasCalls(scope),
    listTraces(scope, filter, { sort, cursor, limit: PAGE_SIZE }),
    countTraces(scope, filter),
    callMetrics(scope, filter),
    callHistogram(scope, filter, HISTOGRAM_BARS),
    traceId ? loadTraceView(scope, traceId, filter, query.get("span")) : null,
    readPreferences(),
  ]);
  // Before the first call, the other traces are listed for any link that asks for some.
  const asksForTraces = [...query.keys()].some((key) => key !== "project");
  if (!latest || !(called || asksForTraces)) return firstRunScreen(scope);

  // The panel stepped over the edge of a page, and could not know which trace lies there.
  const edge = query.has("open") && page.traces.at(query.get("open") === "last" ? -1 : 0);
  if (edge) redirect(listHref(state, { trace: edge.traceId, span: edge.focus?.spanId }));

  const timeWindow = resolveTime(filter.time, now);
  // Traces arrive after they start, so "new" counts from the newest one known, not from the present.
  const showsNewest = sort.key === "time" && sort.descending && !cursor;
  const newest = showsNewest ? (page.traces[0]?.startTime ?? new Date(0)) : latest;
  const filters = { counts, keptAttributes: project.keptAttributes };
  return (
    <ListProvider state={state}>
      <h1 className="sr-only">Traces</h1>
      <div className="group/list flex md:h-[calc(100dvh-3rem)] md:peer-[p]/expired:h-[calc(100dvh-5.25rem)]">
        <FilterRail {...filters} />
        <div className="@container flex min-w-0 flex-1 flex-col md:has-data-panel:mr-(--panel-width)">
          <Toolbar
            {...filters}
            timeWindow={timeWindow}
            actions={
              <ListActions traces={counts.total} calls={metrics.matching} canEdit={hasRole(scope.role, "member")} />
            }
          />
          <DimWhilePending className="relative z-2">
            <div className="flex min-h-11 items-center gap-3 px-4 py-2">
              <ListSummary
                state={state}
                traces={counts.total}
                matching={metrics.matching}
                calls={metrics.calls}
                endings={metrics.endings}
                notReported={metrics.counts.not_reported}
              />
              {timeWindow.to >= now && <NewTraces since={newest} />}
            </div>
            <CallHistogram {...histogram} timeWindow={timeWindow} countedAt={now} />
            <WhatChangedStrip scope={scope} filter={filter} />
          </DimWhilePending>
          <TraceList
            page={page}
            savedColumns={preferences.columns}
            openTrace={openTrace}
            empty={page.traces.length === 0 && <NoTraces state={state} latest={latest} now={now} />}
          />
        </div>
      </div>
    </ListProvider>
  );
}

export function TracesScreen({ scope }: { scope: RequestScope }): Promise<ReactNode> {
  return filteredPage(scope, { path: "/traces", counts: true }, () => renderList(scope));
}
