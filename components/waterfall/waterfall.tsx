import { defaultRangeExtractor, useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { ArrowDown } from "lucide-react";
import { type CSSProperties, type ReactNode, useCallback, useEffect, useMemo, useRef } from "react";
import { useKeys } from "@/components/keys/use-keys";
import { formatDuration, formatNumber } from "@/lib/base/format";
import type { WaterfallRow } from "@/lib/traces/waterfall";
import { MAX_INDENT, ROW_GRID, ROW_HEIGHT, SpanBar, spanRowId } from "./span-row";
import { useSpanTree } from "./use-span-tree";

const TICKS = [0, 0.25, 0.5, 0.75, 1];

function Ruler({ totalMs }: { totalMs: number }): ReactNode {
  return (
    <div aria-hidden="true" className="relative h-full text-2xs tabular-nums">
      {TICKS.map((tick) => (
        <span
          key={tick}
          className={clsx(
            "absolute inset-y-0 flex -translate-x-1/2 items-center whitespace-nowrap",
            tick > 0 && tick < 1 && "@max-2xl:hidden",
            tick === 0 && "@max-md:hidden",
            tick === 1 && "@max-lg:-translate-x-full",
          )}
          style={{ left: `${100 * tick}%` }}
        >
          {tick === 0 ? "0" : formatDuration(tick * totalMs)}
        </span>
      ))}
    </div>
  );
}

interface WaterfallProps {
  rows: WaterfallRow[];
  selectedId: string;
  /** Grows each time a span is asked for. */
  asked: number;
  onSelect: (spanId: string) => void;
  /** The arrow keys move here even while nothing has focus. */
  ownsArrows: boolean;
  className: string;
}

export function Waterfall({ rows, selectedId, asked, onSelect, ownsArrows, className }: WaterfallProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const request = `${selectedId} ${asked}`;
  const { visible, position, collapsed, problems, toggle, moves } = useSpanTree(rows, selectedId, request, onSelect);
  const totalMs = useMemo(() => rows.reduce((end, row) => Math.max(end, row.startMs + row.durationMs), 0.001), [rows]);
  const levels = useMemo(
    () => rows.reduce((most, { depth }) => Math.max(most, Math.min(depth, MAX_INDENT)), 1),
    [rows],
  );
  useKeys(moves, { within: scroller, byDefault: ownsArrows });

  const virtualizer = useVirtualizer({
    count: visible.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 10,
    initialRect: { width: 0, height: 20 * ROW_HEIGHT },
    // The selected row stays mounted, since the tree names it as its active descendant.
    rangeExtractor: useCallback<typeof defaultRangeExtractor>(
      (range) => [...new Set([...defaultRangeExtractor(range), Math.max(0, position)])].sort((a, b) => a - b),
      [position],
    ),
  });

  const scrolledFor = useRef<string>(null);
  useEffect(() => {
    const box = scroller.current;
    if (!box || position < 0 || scrolledFor.current === request) return;
    const [top, room] = [position * ROW_HEIGHT, box.clientHeight - ROW_HEIGHT];
    const nearest = Math.min(top, Math.max(box.scrollTop, top - room));
    box.scrollTop = scrolledFor.current || top <= room ? nearest : top - room / 2;
    scrolledFor.current = request;
  }, [position, request]);

  return (
    <div className={clsx("@container flex min-h-0 min-w-0 flex-col", className)}>
      <div className={clsx(ROW_GRID, "h-7.5 max-md:h-11 shrink-0 border-b bg-surface text-faint text-xs")}>
        <div className="flex items-center gap-3 pl-4">
          <span className="font-medium">Spans</span>
          {problems > 0 && (
            <button
              type="button"
              title="Go to the next one"
              className="flex h-6 max-md:h-11 items-center gap-1 whitespace-nowrap rounded-sm hover:text-ink [&>svg]:size-3"
              onClick={moves.nextProblem}
            >
              {formatNumber(problems)} ended badly
              <ArrowDown />
            </button>
          )}
        </div>
        <Ruler totalMs={totalMs} />
      </div>
      <div
        ref={scroller}
        role="tree"
        aria-label="Spans"
        aria-activedescendant={position < 0 ? undefined : spanRowId(selectedId)}
        tabIndex={0}
        className="min-h-0 grow overflow-y-auto overflow-x-hidden outline-none focus-visible:**:aria-selected:outline-2 focus-visible:**:aria-selected:outline-accent focus-visible:**:aria-selected:-outline-offset-2"
      >
        {/* However deep the trace is, its indents share a fixed part of the width. */}
        <div
          className="relative [--indent:min(12px,14cqw/var(--levels))] @2xl:[--indent:min(12px,20cqw/var(--levels))]"
          style={{ height: visible.length * ROW_HEIGHT, "--levels": levels } as CSSProperties}
        >
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const row = visible[index];
            return (
              row && (
                <SpanBar
                  key={row.spanId}
                  row={row}
                  top={start}
                  totalMs={totalMs}
                  selected={index === position}
                  collapsed={collapsed.has(row.spanId)}
                  onSelect={onSelect}
                  onToggle={toggle}
                />
              )
            );
          })}
        </div>
      </div>
    </div>
  );
}
