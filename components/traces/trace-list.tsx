"use client";

import dynamic from "next/dynamic";
import { useRouter, useSearchParams } from "next/navigation";
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from "react";
import { useKeys } from "@/components/keys/use-keys";
import type { TracePage, TraceRow } from "@/lib/model/types";
import { listHref } from "@/lib/traces/list-state";
import { openingSpanId } from "@/lib/traces/opening-span";
import type { TraceView } from "@/lib/traces/view-types";
import { DimWhilePending, useList } from "./list-context";
import { ListFooter } from "./list-footer";
import { takePlace } from "./list-place";
import { rowLinkId } from "./row-link";
import { TraceGrid } from "./trace-grid";
import { useTraceTable } from "./use-trace-table";

// The list does not pay for the waterfall until a trace is opened.
const TracePanel = dynamic(() => import("./trace-panel").then((module) => module.TracePanel));

interface TraceListProps {
  page: TracePage;
  savedColumns: string[] | null;
  /** The trace that the URL named when the page was rendered. */
  openTrace: TraceView | null;
  /** Shown in place of the table when there are no rows. */
  empty: ReactNode;
}

/** Opening a trace changes the URL through the History API alone, so the list's queries do not run again. */
export function TraceList({ page, savedColumns, openTrace, empty }: TraceListProps): ReactNode {
  const { traces } = page;
  const [list, router] = [useList(), useRouter()];
  const table = useTraceTable(traces, savedColumns);
  const openId = useSearchParams().get("trace");
  const scroller = useRef<HTMLDivElement>(null);
  const lastOpen = useRef(openId);
  const [lastId, setLastId] = useState(openId);
  const position = traces.findIndex(({ traceId }) => traceId === (openId ?? lastId));

  const firstId = traces[0]?.traceId;
  useEffect(() => {
    if (firstId) scroller.current?.scrollTo({ top: 0 });
  }, [firstId]);

  // However the reader left a trace, by Back too, the keyboard goes on from its row.
  const resume = useEffectEvent((traceId: string | null): void => {
    if (traceId && document.activeElement === document.body) focusRow(traceId);
  });
  useEffect(() => {
    const cameFrom = takePlace();
    if (!openId) return resume(cameFrom ?? lastOpen.current);
    lastOpen.current = openId;
    document.getElementById(rowLinkId(openId))?.scrollIntoView({ block: "nearest" });
  }, [openId]);

  function focusRow(traceId: string): void {
    setLastId(traceId);
    document.getElementById(rowLinkId(traceId))?.focus();
  }

  function open(trace: TraceRow): void {
    focusRow(trace.traceId);
    history[openId ? "replaceState" : "pushState"](
      null,
      "",
      listHref(list, { trace: trace.traceId, span: openingSpanId(trace, list.filter) }),
    );
  }

  function close(): void {
    if (openId) focusRow(openId);
    history.replaceState(null, "", listHref(list));
  }

  function turnPage(cursor: string | null): void {
    list.change({ cursor });
    // On a phone it is the window that scrolls, and it would stay at the foot of the new page.
    const top = scroller.current?.getBoundingClientRect().top ?? 0;
    if (top < 0) window.scrollBy(0, top);
  }

  /** Past the page's edge, an open panel carries on into the neighbouring page. */
  function stepper(by: 1 | -1): (() => void) | undefined {
    const neighbour = traces[position + by];
    if (neighbour) return () => (openId ? open(neighbour) : focusRow(neighbour.traceId));
    const cursor = by === 1 ? page.nextCursor : page.previousCursor;
    if (!cursor || !openId) return undefined;
    return () =>
      router.replace(listHref({ ...list, cursor }, { open: by === 1 ? "first" : "last" }), { scroll: false });
  }

  const current = traces[Math.max(0, position)];
  const [next, previous] = [stepper(1), stepper(-1)];
  useKeys(
    {
      nextTrace: next,
      previousTrace: previous,
      open: current && (() => open(current)),
      close: openId ? close : undefined,
    },
    { within: scroller, byDefault: true },
  );

  return (
    <>
      <DimWhilePending className="flex min-h-0 flex-1 flex-col border-t">
        <div ref={scroller} className="relative min-h-0 flex-1 md:overflow-auto">
          {traces.length === 0 ? (
            empty
          ) : (
            <TraceGrid
              table={table}
              openId={openId}
              tabStopId={current?.traceId}
              pageHref={(trace) =>
                listHref(list, { span: openingSpanId(trace, list.filter) }, `/traces/${trace.traceId}`)
              }
              onOpen={open}
              // React acts on an event before the next key, and on an effect only later.
              onFocus={setLastId}
            />
          )}
        </div>
      </DimWhilePending>
      <ListFooter table={table} page={page} onTurn={turnPage} />
      {openId && (
        <TracePanel traceId={openId} preloaded={openTrace} onNext={next} onPrevious={previous} onClose={close} />
      )}
    </>
  );
}
