"use client";

import clsx from "clsx";
import { useRouter } from "next/navigation";
import { type ReactNode, useMemo } from "react";
import { useViewer } from "@/components/shell/viewer";
import { outcomeColor } from "@/components/ui/outcome-style";
import { formatCount, formatEstimate, formatNumber, formatPercent } from "@/lib/base/format";
import { axisTicks } from "@/lib/charts/geometry";
import { periodOf, ratesByBucket, type Timeline } from "@/lib/charts/timeline";
import type { TraceFilter } from "@/lib/model/filter";
import { href } from "@/lib/model/links";
import { formatWindow } from "@/lib/model/time-labels";
import type { CountUnit } from "@/lib/model/units";
import { isMostlyUnknown } from "@/lib/model/unknown";
import { CallBars, type RateSeries, StackedBars, stackedCount } from "./bars";
import { type ChartMarker, Markers, Onset, percent, RateGrid, Threshold, TimeAxis } from "./chart-marks";
import { RateLine } from "./rate-line";
import { useBucketPointer } from "./use-bucket-pointer";

export interface RateChartProps {
  /** Says what is drawn, for those who cannot see it. */
  label: string;
  timeline: Timeline;
  /** The denominator, for each bucket. */
  calls: number[];
  /** What `calls` counts: calls unless stated. */
  unit?: CountUnit;
  /** For each bucket, the calls that might be in a series if their ending were known. */
  unknown?: number[];
  /** `calls` and `unknown` before sampling, where some were sampled. Rates are taken from these. */
  weightedCalls?: number[];
  weightedUnknown?: number[];
  series: RateSeries[];
  /** Bars in place of lines, for series that share no call. */
  stacked?: boolean;
  markers?: ChartMarker[];
  /** A rate from 0 to 1. */
  threshold?: number;
  onset?: Date | null;
  /** A click opens these traces in the bucket's time. A drag opens `zoomPath`, or the list, in the time dragged over. */
  link?: { project: string; filter: Partial<TraceFilter>; zoomPath?: string; zoomFilter?: Partial<TraceFilter> };
  /** Its height. */
  className?: string;
}

/** The axis reaches at least this far, so that one bad call in thousands does not fill the chart. */
const LEAST_TOP = 0.01;

function BucketFacts(props: RateChartProps & { index: number }): ReactNode {
  const { timeline, calls, unit = "call", series, unknown, markers = [], index } = props;
  const { from, to } = periodOf(timeline, index);
  const total = calls[index] ?? 0;
  const hidden = unknown?.[index] ?? 0;
  const unknownPart = {
    label: "Not known",
    color: outcomeColor("not_reported"),
    counts: unknown ?? [],
    weighted: props.weightedUnknown,
  };
  const weightedTotal = props.weightedCalls?.[index] ?? total;
  const isEstimate = weightedTotal > total;
  return (
    <>
      <div className="text-muted">
        {total > 0 ? `Of ${formatCount(total, unit)}${isEstimate ? " that arrived" : ""}` : `No ${unit}s`}
      </div>
      {total > 0 &&
        [...series, ...(hidden > 0 ? [unknownPart] : [])]
          .filter(({ counts }) => (series.length === 1 && hidden < total) || counts[index])
          .map(({ label, color, counts, weighted = counts }) => (
            <div key={label} className="flex items-center gap-1.5">
              <span className="size-2 rounded-full" style={{ background: color }} />
              <span className="mr-auto pr-4 text-muted">{label}</span>
              <span className="text-faint">{formatNumber(counts[index])}</span>
              <span className="min-w-10 text-right font-medium">
                {formatEstimate(formatPercent((weighted[index] ?? 0) / weightedTotal), isEstimate)}
              </span>
            </div>
          ))}
      {markers
        .filter(({ time }) => time >= from && time < to)
        .map(({ label, detail = label }) => (
          <div key={detail} className="truncate border-t pt-1 text-muted">
            {detail}
          </div>
        ))}
    </>
  );
}

/** A bucket is hatched whole or not at all, since a height would be read against the rate's axis. */
function UnknownBuckets({ calls, unknown }: { calls: number[]; unknown: number[] }): ReactNode {
  return unknown.map((count, index) => {
    if (!isMostlyUnknown(count, calls[index] ?? 0)) return null;
    const place = { left: percent(index / calls.length), width: percent(1 / calls.length) };
    return <div key={place.left} className="hatched absolute inset-y-0 opacity-60" style={place} />;
  });
}

/** Rates over time. Lines run above faint bars for the number of calls that they are taken over. */
export function RateChart(props: RateChartProps): ReactNode {
  const {
    label,
    timeline,
    calls,
    weightedCalls = calls,
    weightedUnknown: unknown = props.unknown,
    series,
    stacked,
    markers = [],
    threshold,
    onset,
    link,
    className = "h-48",
  } = props;
  const { zone, now } = useViewer();
  const router = useRouter();

  function open(first: number, last: number): void {
    if (!link) return;
    const { project, filter, zoomPath = "/traces", zoomFilter = filter } = link;
    const time = periodOf(timeline, first, last);
    const [path, narrowed] = first === last ? ["/traces", filter] : [zoomPath, zoomFilter];
    router.push(href(path, project, { ...narrowed, time }));
  }

  const { run, handlers } = useBucketPointer(timeline.length, link && open);
  const lines = useMemo(
    () => series.map((one) => ({ ...one, rates: ratesByBucket(one.weighted ?? one.counts, weightedCalls, unknown) })),
    [series, weightedCalls, unknown],
  );
  const heights = stacked
    ? weightedCalls.map((total, index) => total && stackedCount(series, index) / total)
    : lines.flatMap(({ rates }) => rates.map((rate) => rate ?? 0));
  const peak = Math.max(LEAST_TOP, (threshold ?? 0) * 1.2, ...heights);
  const ticks = axisTicks(Math.min(1, peak), 4);
  const top = ticks.at(-1) ?? 1;
  const share = (buckets: number): string => percent(buckets / timeline.length);

  return (
    <div className={clsx("@container select-none pb-6 pl-10", markers.length > 0 ? "pt-5" : "pt-2", className)}>
      <div className="relative h-full">
        <Markers timeline={timeline} markers={markers} />
        <div
          role="img"
          aria-label={`${label}. The arrow keys read out each interval.`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard steps through its buckets
          tabIndex={0}
          className={clsx("relative h-full touch-pan-y text-2xs text-faint tabular-nums", link && "cursor-crosshair")}
          {...handlers}
        >
          {!stacked && <CallBars calls={calls} />}
          {unknown && <UnknownBuckets calls={weightedCalls} unknown={unknown} />}
          <RateGrid ticks={ticks} top={top} />
          <TimeAxis timeline={timeline} zone={zone} />
          {onset && <Onset timeline={timeline} time={onset} />}
          {stacked ? (
            <StackedBars calls={calls} weightedCalls={weightedCalls} series={series} top={top} />
          ) : (
            lines
              .toReversed()
              .map(({ label: name, rates, color }) => <RateLine key={name} values={rates} top={top} color={color} />)
          )}
          {threshold !== undefined && <Threshold value={threshold} top={top} />}
          {run && (
            <div
              className={clsx(
                "absolute inset-y-0",
                run[0] === run[1] ? "bg-ink/7" : "border-accent border-x bg-accent/15",
              )}
              style={{ left: share(run[0]), width: share(run[1] - run[0] + 1) }}
            />
          )}
        </div>
        <div aria-live="polite">
          {run && (
            <div
              className="popup pointer-events-none absolute top-0 z-10 mx-2 flex max-w-64 flex-col gap-1 whitespace-nowrap px-2.5 py-2 text-xs tabular-nums @max-lg:top-full @max-lg:right-0! @max-lg:left-auto! @max-lg:mt-6"
              style={
                run[1] < timeline.length / 2 ? { left: share(run[1] + 1) } : { right: share(timeline.length - run[1]) }
              }
            >
              <div className="font-medium">{formatWindow(periodOf(timeline, ...run), zone, now)}</div>
              {run[0] === run[1] && <BucketFacts {...props} index={run[0]} />}
              {link && <div className="pointer-coarse:hidden text-faint">Click for its traces, drag to zoom</div>}
            </div>
          )}
        </div>
      </div>
    </div>
  );
}
