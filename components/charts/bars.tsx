import clsx from "clsx";
import { memo, type ReactNode } from "react";
import { percent } from "./chart-marks";

export interface RateSeries {
  label: string;
  color: string;
  /** Of `calls`, for each bucket. */
  counts: number[];
  /** The same before sampling, where some were sampled. */
  weighted?: number[];
}

/** A rate over fewer calls than this says little, so its bar is faded. */
const FEW_CALLS = 10;

export function CallBars({ calls }: { calls: number[] }): ReactNode {
  const most = Math.max(1, ...calls);
  return (
    <div className="absolute inset-x-0 bottom-0 flex h-1/4 items-end gap-px">
      {calls.map((total, index) => (
        <div key={index} className="flex-1 rounded-t-[1px] bg-ink/5" style={{ height: percent(total / most) }} />
      ))}
    </div>
  );
}

export function stackedCount(series: RateSeries[], index: number): number {
  return series.reduce((total, { counts, weighted = counts }) => total + (weighted[index] ?? 0), 0);
}

interface StackedBarsProps {
  calls: number[];
  weightedCalls: number[];
  series: RateSeries[];
  top: number;
}

/** A grey stub tells a bucket whose rate is 0 from one without calls. */
export const StackedBars = memo(function StackedBars({
  calls,
  weightedCalls,
  series,
  top,
}: StackedBarsProps): ReactNode {
  return (
    <div className="absolute inset-0 flex items-end">
      {calls.map((total, index) => (
        <div key={index} className="flex h-full min-w-0 flex-1 items-end @2xl:px-0.5 px-[0.5px]">
          {total > 0 && (
            <div
              className={clsx(
                "flex min-h-0.5 w-full flex-col-reverse overflow-hidden rounded-t-[2px] bg-line-strong",
                total < FEW_CALLS && "opacity-55",
              )}
              style={{ height: percent(stackedCount(series, index) / (weightedCalls[index] ?? total) / top) }}
            >
              {series.map(({ label, color, counts, weighted = counts }) =>
                counts[index] ? <div key={label} style={{ flex: weighted[index], background: color }} /> : null,
              )}
            </div>
          )}
        </div>
      ))}
    </div>
  );
});
