import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { DeleteTrace } from "@/components/waterfall/delete-trace";
import { FollowRun } from "@/components/waterfall/follow-run";
import { TraceExplorer } from "@/components/waterfall/trace-explorer";
import { TraceHeading } from "@/components/waterfall/trace-heading";
import { TracePageBar } from "@/components/waterfall/trace-page-bar";
import { findIds } from "@/db/counts/search-ids";
import { hasCalls } from "@/db/traces/arrivals";
import { listTraces } from "@/db/traces/trace-list";
import { encodeCursor } from "@/lib/traces/cursor";
import { type ListState, listHref, PAGE_SIZE, parseListState, shownBy } from "@/lib/traces/list-state";
import { openingSpanId } from "@/lib/traces/opening-span";
import type { TraceView } from "@/lib/traces/view-types";
import type { RequestScope } from "@/server/access/request-scope";
import { loadTraceView } from "@/server/traces/trace-view";
import { filteredPage } from "../../filtered-page";

interface TracePageProps {
  params: Promise<{ traceId: string }>;
  searchParams: SearchParams;
}

export async function generateMetadata({ params }: TracePageProps): Promise<Metadata> {
  return { title: `Trace ${(await params).traceId.slice(0, 8)}` };
}

/**
 * The links to the traces after and before this one in the filtered, sorted list. One that steps over the edge of a
 * page takes the next page along, so that the way back to the list ends at its row.
 */
async function neighbourHrefs(scope: RequestScope, state: ListState, trace: TraceView): Promise<(string | null)[]> {
  const { sort } = state;
  const [called, ids] = await Promise.all([hasCalls(scope), findIds(scope, state.filter)]);
  const filter = { ...state.filter, show: shownBy(state.filter, called, ids.traceIds.length > 0) };
  const tokens = (trace.inputTokens ?? 0) + (trace.outputTokens ?? 0);
  const value = { time: trace.startMs, duration: trace.durationMs, tokens }[sort.key];
  const page = await listTraces(scope, filter, { sort, cursor: state.cursor, limit: PAGE_SIZE });
  return Promise.all(
    [false, true].map(async (backwards) => {
      const beyond = encodeCursor({ value, traceId: trace.traceId, backwards }, sort);
      const [row] = (await listTraces(scope, filter, { sort, cursor: beyond, limit: 1 })).traces;
      const cursor = page.traces.at(backwards ? 0 : -1)?.traceId === trace.traceId ? beyond : state.cursor;
      return row
        ? listHref({ ...state, cursor }, { span: openingSpanId(row, filter) }, `/traces/${row.traceId}`)
        : null;
    }),
  );
}

async function renderTrace(scope: RequestScope, traceId: string): Promise<ReactNode> {
  const state = parseListState(scope.project.slug, scope.query);
  const trace = (await loadTraceView(scope, traceId, state.filter, scope.query.get("span"))) ?? notFound();
  const [nextHref = null, previousHref = null] = await neighbourHrefs(scope, state, trace);
  return (
    <div className="flex flex-col max-md:finger-sized md:h-[calc(100dvh-3rem)]">
      <TracePageBar
        traceId={trace.traceId}
        listHref={listHref(state)}
        nextHref={nextHref}
        previousHref={previousHref}
        actions={scope.role === "admin" && <DeleteTrace traceId={trace.traceId} listHref={listHref(state)} />}
      >
        <TraceHeading trace={trace} level="h1" />
      </TracePageBar>
      {trace.running && <FollowRun traceId={trace.traceId} spanCount={trace.spanCount} />}
      <TraceExplorer key={trace.traceId} trace={trace} layout="beside" />
    </div>
  );
}

export default async function TracePage({ params, searchParams }: TracePageProps): Promise<ReactNode> {
  const [scope, { traceId }] = await Promise.all([pageContext(searchParams), params]);
  return filteredPage(scope, { path: `/traces/${traceId}` }, () => renderTrace(scope, traceId));
}
