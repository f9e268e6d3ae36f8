"use client";

import { type PointerEvent, type ReactNode, useState } from "react";
import { useViewer } from "@/components/shell/viewer";
import { formatCount, formatSpan } from "@/lib/base/format";
import type { TimeWindow } from "@/lib/base/time";
import { formatWindow, timeTicks } from "@/lib/model/time-labels";
import type { Histogram } from "@/lib/model/types";
import { Bars, BucketCard } from "./histogram-parts";
import { useList } from "./list-context";

interface ListHistogramProps extends Histogram {
  timeWindow: TimeWindow;
  countedAt: Date;
}

export function ListHistogram({ unit, buckets, bucketMs, timeWindow, countedAt }: ListHistogramProps): ReactNode {
  const { zone, now } = useViewer();
  const { filter, setFilter } = useList();
  const [hovered, setHovered] = useState<number | null>(null);
  const [anchor, setAnchor] = useState<number | null>(null);

  const origin = +(buckets[0]?.start ?? timeWindow.from);
  const axis = { from: new Date(origin), to: new Date(origin + buckets.length * bucketMs) };
  const peak = Math.max(0, ...buckets.map(({ count }) => count));
  const scale = `Peak: ${formatCount(peak, unit)} in ${formatSpan(bucketMs)}`;
  const lastUnfinished = axis.to > countedAt;
  const percent = (index: number): string => `${(100 * index) / buckets.length}%`;

  /** The outer buckets are cut to the window, as their counts are. */
  function period(first: number, last: number): TimeWindow {
    const from = Math.max(origin + first * bucketMs, +timeWindow.from);
    return {
      from: new Date(from),
      to: new Date(Math.max(from + 1, Math.min(origin + (last + 1) * bucketMs, +timeWindow.to))),
    };
  }

  function indexAt({ clientX, currentTarget }: PointerEvent): number {
    const { left, width } = currentTarget.getBoundingClientRect();
    return Math.min(buckets.length - 1, Math.max(0, Math.floor(((clientX - left) / width) * buckets.length)));
  }

  function begin(event: PointerEvent): void {
    if (event.button !== 0) return;
    event.currentTarget.setPointerCapture(event.pointerId);
    setAnchor(indexAt(event));
    setHovered(indexAt(event));
  }

  function reset(): void {
    setAnchor(null);
    setHovered(null);
  }

  function zoom(event: PointerEvent): void {
    const end = indexAt(event);
    if (anchor !== null) setFilter({ ...filter, time: period(Math.min(anchor, end), Math.max(anchor, end)) });
    reset();
  }

  const bucket = hovered === null ? undefined : buckets[hovered];
  const [first, last] = [Math.min(anchor ?? hovered ?? 0, hovered ?? 0), Math.max(anchor ?? 0, hovered ?? 0)];
  const periodLabel =
    formatWindow(period(first, last), zone, now) + (lastUnfinished && last === buckets.length - 1 ? ", so far" : "");

  return (
    <div className="relative mx-4 select-none">
      <span className="absolute -top-7.5 right-0 @max-5xl:hidden text-faint text-xs tabular-nums">{scale}</span>
      <div
        role="img"
        aria-label={`${unit === "run" ? "Runs over time by ending" : "Calls over time by outcome"}. ${scale}`}
        className="relative flex h-16 cursor-crosshair touch-pan-y border-line-strong border-b"
        onPointerDown={begin}
        onPointerMove={(event) => setHovered(indexAt(event))}
        onPointerUp={zoom}
        onPointerLeave={reset}
        onPointerCancel={reset}
      >
        <Bars unit={unit} buckets={buckets} peak={peak || 1} lastUnfinished={lastUnfinished} />
        {bucket && (
          <div
            className={
              anchor === null ? "absolute inset-y-0 bg-ink/8" : "absolute inset-y-0 border-accent border-x bg-accent/15"
            }
            style={{ left: percent(first), width: percent(last - first + 1) }}
          />
        )}
      </div>
      <div aria-hidden="true" className="relative h-6 text-2xs text-faint tabular-nums">
        {timeTicks(axis, zone, 10).map(
          ({ position, label }) =>
            position > 0.02 &&
            position < 0.98 && (
              <span
                key={position}
                className="absolute top-1 -translate-x-1/2 whitespace-nowrap @max-2xl:even:hidden"
                style={{ left: `${100 * position}%` }}
              >
                {label}
              </span>
            ),
        )}
      </div>
      {bucket && (
        <div
          className="pointer-events-none absolute top-18 z-10"
          style={{ left: percent(last + 0.5), translate: `-${percent(last + 0.5)}` }}
        >
          {first === last ? (
            <BucketCard unit={unit} bucket={bucket} period={periodLabel} />
          ) : (
            <div className="popup whitespace-nowrap px-2.5 py-1.5 text-xs">{periodLabel}</div>
          )}
        </div>
      )}
    </div>
  );
}
