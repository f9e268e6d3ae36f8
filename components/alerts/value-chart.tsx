"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { type ChartMarker, Markers, percent, RateGrid, Threshold, TimeAxis } from "@/components/charts/chart-marks";
import { RateLine } from "@/components/charts/rate-line";
import { useBucketPointer } from "@/components/charts/use-bucket-pointer";
import { useViewer } from "@/components/shell/viewer";
import { formatLimit, formatValue, isRate } from "@/lib/alerts/metrics";
import type { Metric } from "@/lib/alerts/names";
import type { TimeWindow } from "@/lib/base/time";
import { axisTicks } from "@/lib/charts/geometry";
import { periodOf, positionOf, type Timeline } from "@/lib/charts/timeline";
import { formatWindow } from "@/lib/model/time-labels";
import type { CountUnit } from "@/lib/model/units";

interface ValueChartProps {
  label: string;
  metric: Metric;
  unit: CountUnit;
  timeline: Timeline;
  values: (number | null)[];
  color: string;
  threshold?: number;
  markers?: ChartMarker[];
  /** Shaded in red. */
  firings?: TimeWindow[];
  /** Its height. */
  className?: string;
}

/** Any metric over time, against a threshold. */
export function ValueChart(props: ValueChartProps): ReactNode {
  const {
    label,
    metric,
    unit,
    timeline,
    values,
    color,
    threshold,
    markers = [],
    firings = [],
    className = "h-48",
  } = props;
  const { zone, now } = useViewer();
  const { run, handlers } = useBucketPointer(timeline.length);
  const peak = Math.max((threshold ?? 0) * 1.2, ...values.map((value) => value ?? 0)) || 1;
  const ticks = axisTicks(isRate(metric) ? Math.min(1, peak) : peak, 4);
  const scale = { top: ticks.at(-1) ?? 1, format: (value: number) => formatLimit(metric, value) };
  const pointed = run && values[run[0]];
  return (
    <div className={clsx("@container select-none pb-6 pl-11", markers.length > 0 ? "pt-5" : "pt-2", className)}>
      <div className="relative h-full">
        <div
          role="img"
          aria-label={`${label}. The arrow keys read out each interval.`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard steps through its buckets
          tabIndex={0}
          className="relative h-full touch-pan-y text-2xs text-faint tabular-nums"
          {...handlers}
        >
          <div className="absolute inset-0 overflow-hidden opacity-15">
            {firings.map(({ from, to }, index) => (
              <div
                key={index}
                className="absolute inset-y-0 min-w-[3px] bg-danger"
                style={{
                  right: percent(1 - positionOf(timeline, to)),
                  width: percent(positionOf(timeline, to) - positionOf(timeline, from)),
                }}
              />
            ))}
          </div>
          <RateGrid ticks={ticks} {...scale} />
          <TimeAxis timeline={timeline} zone={zone} />
          <Markers timeline={timeline} markers={markers} />
          <RateLine values={values} top={scale.top} color={color} />
          {threshold !== undefined && <Threshold value={threshold} {...scale} />}
          {run && (
            <div
              className="absolute inset-y-0 border-ink/40 border-l"
              style={{ left: percent((run[0] + 0.5) / timeline.length) }}
            />
          )}
        </div>
        <div aria-live="polite">
          {run && (
            <div
              className={clsx(
                "popup pointer-events-none absolute top-0 z-10 px-2.5 py-1.5 text-xs tabular-nums",
                run[0] < timeline.length / 2 ? "right-0" : "left-2",
              )}
            >
              <div className="text-muted">{formatWindow(periodOf(timeline, run[0]), zone, now)}</div>
              <div className="font-medium">
                {pointed == null ? `Too few ${unit}s` : formatValue(metric, pointed, unit)}
              </div>
            </div>
          )}
        </div>
      </div>
    </div>
  );
}
