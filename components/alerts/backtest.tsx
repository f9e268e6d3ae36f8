import type { ReactNode } from "react";
import { Notice } from "@/components/ui/notice";
import type { Backtest as Replay } from "@/lib/alerts/schemas/rule";
import { formatMinutes } from "@/lib/alerts/wording";
import { formatCount } from "@/lib/base/format";
import { HOUR_MS } from "@/lib/base/time";
import { END_NOUNS } from "@/lib/model/units";
import { metricColor } from "./metric-color";
import { ValueChart } from "./value-chart";

function verdict({ unit, firings, calls, points, unjudged_hours }: Replay): string {
  if (calls === 0) return `No ${unit}s matched in the last 7 days`;
  if (points.every(({ value }) => value === null))
    return `No window of the last 7 days had enough ${unjudged_hours > 0 ? `known about its ${unit}s` : `${unit}s`} to judge`;
  if (firings.length === 0) return "Would not have fired in the last 7 days";
  return `Would have fired ${firings.length === 1 ? "once" : formatCount(firings.length, "time")} in the last 7 days`;
}

/** A rule's threshold over the last week, with the times at which it would have fired. */
export function BacktestResult({ replay }: { replay: Replay }): ReactNode {
  const { metric, unit, threshold, points, firings, calls, step_minutes, approximate, unjudged_hours } = replay;
  const window = { from: new Date(replay.from), to: new Date(replay.to) };
  const timeline = {
    window,
    start: new Date(points[0]?.time ?? replay.from),
    bucketMs: HOUR_MS,
    length: points.length,
  };
  return (
    <div className="flex flex-col gap-2">
      <p role="status" className="font-medium">
        {verdict(replay)}
        {firings.some(({ to }) => !to) && <span className="text-danger">, and would be firing now</span>}.
      </p>
      {unjudged_hours > 0 && (
        <Notice tone="warning">
          In {formatCount(unjudged_hours, "hour")} it could not have judged, since too few {unit}s had a known{" "}
          {metric === "cost" && "price or "}
          {END_NOUNS[unit]}.
        </Notice>
      )}
      <ValueChart
        label="The rule's value over the last 7 days"
        metric={metric}
        unit={unit}
        timeline={timeline}
        values={points.map(({ value }) => value)}
        color={metricColor(metric)}
        threshold={metric === "silence" ? undefined : threshold}
        firings={firings.slice(-500).map(({ from, to }) => ({ from: new Date(from), to: new Date(to ?? replay.to) }))}
      />
      <p className="text-faint text-xs">
        The worst window of each hour, from {formatCount(calls, unit)} replayed in steps of{" "}
        {formatMinutes(step_minutes)}.
        {approximate && " At this volume the window is rounded up to whole hours, which can hide a short burst."}
      </p>
    </div>
  );
}
