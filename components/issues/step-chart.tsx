import type { ReactNode } from "react";
import { percent, TimeAxis } from "@/components/charts/chart-marks";
import { formatCount, formatNumber } from "@/lib/base/format";
import { periodOf, type Timeline } from "@/lib/charts/timeline";
import { formatWindow } from "@/lib/model/time-labels";

/** So that a single step does not fill the chart. */
const LEAST_TOP = 4;

interface StepChartProps {
  timeline: Timeline;
  counts: number[];
  color: string;
  zone: string;
  now: Date;
}

/** Steps that went well are not counted, so those that failed are drawn as counts and not as a rate. */
export function StepChart({ timeline, counts, color, zone, now }: StepChartProps): ReactNode {
  const top = Math.max(LEAST_TOP, ...counts);
  const bars = counts.map((count, index) => ({ count, period: periodOf(timeline, index) }));
  return (
    <div role="img" aria-label="Failed steps over time" className="@container h-48 pt-2 pb-6 pl-10">
      <div className="relative flex h-full items-end gap-px border-t border-b border-b-line-strong text-2xs text-faint tabular-nums">
        <span className="absolute top-0 right-full -translate-y-1/2 pr-2">{formatNumber(top)}</span>
        <span className="absolute right-full bottom-0 translate-y-1/2 pr-2">0</span>
        {bars.map(({ count, period }) => (
          <div
            key={+period.from}
            title={`${formatCount(count, "step")}, ${formatWindow(period, zone, now)}`}
            className="flex-1 rounded-t-[2px]"
            style={{ height: percent(count / top), background: color }}
          />
        ))}
        <TimeAxis timeline={timeline} zone={zone} />
      </div>
    </div>
  );
}
