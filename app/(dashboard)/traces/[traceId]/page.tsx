import type { Metadata } from "next";
import { notFound } from "next/navigation";
import type { ReactNode } from "react";
import { pageContext, type SearchParams } from "@/app/page-context";
import { DeleteTrace } from "@/components/waterfall/delete-trace";
import { FollowRun } from "@/components/waterfall/follow-run";
import { TraceExplorer } from "@/components/waterfall/trace-explorer";
import { TraceHeading } from "@/components/waterfall/trace-heading";
import { TracePageBar } from "@/components/waterfall/trace-page-bar";
import { listTraces } from "@/db/traces/trace-list";
import { encodeCursor } from "@/lib/traces/cursor";
import { type ListState, listHref, parseListState } from "@/lib/traces/list-state";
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

/** The link to the trace before or after this one in the filtered, sorted list. */
async function neighbourHref(
  scope: RequestScope,
  state: ListState,
  trace: TraceView,
  backwards: boolean,
): Promise<string | null> {
  const { filter, sort } = state;
  const tokens = (trace.inputTokens ?? 0) + (trace.outputTokens ?? 0);
  const value = { time: trace.startMs, duration: trace.durationMs, tokens }[sort.key];
  const cursor = encodeCursor({ value, traceId: trace.traceId, backwards }, sort);
  const [row] = (await listTraces(scope, filter, { sort, cursor, limit: 1 })).traces;
  return row ? listHref(state, { span: openingSpanId(row, filter) }, `/traces/${row.traceId}`) : null;
}

async function renderTrace(scope: RequestScope, traceId: string): Promise<ReactNode> {
  const state = parseListState(scope.project.slug, scope.query);
  const trace = (await loadTraceView(scope, traceId, state.filter, scope.query.get("span"))) ?? notFound();
  const [nextHref, previousHref] = await Promise.all([
    neighbourHref(scope, state, trace, false),
    neighbourHref(scope, state, trace, true),
  ]);
  return (
    <div className="flex flex-col max-md:finger-sized md:h-[calc(100dvh-3rem)]">
      <TracePageBar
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
