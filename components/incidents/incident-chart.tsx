import type { ReactNode } from "react";
import { metricColor } from "@/components/alerts/metric-color";
import { ValueChart } from "@/components/alerts/value-chart";
import { RateChart } from "@/components/charts/rate-chart";
import { addsUp, isRate, namesOf } from "@/lib/alerts/metrics";
import type { Figures, Incident } from "@/lib/alerts/schemas/incident";
import { countedFilter, countedUnit } from "@/lib/alerts/scope";
import { describeEnding, incidentStateLabel } from "@/lib/alerts/wording";

interface IncidentChartProps {
  /** Left out once the calls have expired, when there is nothing to link to. */
  project?: string;
  incident: Incident;
  figures: Figures;
  /** The window that the threshold of a count or a cost applies to. */
  windowMs?: number;
}

export function IncidentChart({
  project,
  incident,
  figures: { points, bucket_ms, total },
  windowMs,
}: IncidentChartProps): ReactNode {
  const { metric, explanation, opened_at, resolved_at } = incident;
  const start = new Date(points[0]?.time ?? total.from);
  const timeline = {
    start,
    bucketMs: bucket_ms,
    length: points.length,
    window: { from: start, to: new Date(+start + points.length * bucket_ms) },
  };
  const onset = explanation?.onset ? new Date(explanation.onset) : null;
  const moments = { Onset: onset, Opened: opened_at, [incidentStateLabel(incident)]: resolved_at };
  const markers = Object.entries(moments).flatMap(([label, time]) => (time ? [{ label, time: new Date(time) }] : []));
  const threshold = metric === "silence" ? undefined : (incident.threshold ?? undefined);
  const unit = countedUnit(incident);
  const chart = {
    label: `${namesOf(metric, unit).label} around the incident`,
    unit,
    timeline,
    markers,
    className: "h-56",
  };
  if (!isRate(metric)) {
    const perBucket =
      threshold && windowMs && addsUp(metric) ? Number(((threshold * bucket_ms) / windowMs).toPrecision(3)) : threshold;
    return (
      <ValueChart
        {...chart}
        metric={metric}
        values={points.map(({ value }) => value)}
        color={metricColor(metric)}
        threshold={perBucket}
      />
    );
  }
  const series = [
    {
      label: describeEnding(incident),
      color: metricColor(metric),
      counts: points.map(({ count }) => count),
      weighted: points.map(({ count, weighted }) => weighted?.count ?? count),
    },
  ];
  const link = project ? { project, filter: countedFilter(incident) } : undefined;
  return (
    <RateChart
      {...chart}
      calls={points.map(({ calls }) => calls)}
      unknown={points.map(({ unknown = 0 }) => unknown)}
      weightedCalls={points.map(({ calls, weighted }) => weighted?.calls ?? calls)}
      weightedUnknown={points.map(({ unknown = 0, calls, weighted }) =>
        weighted ? (unknown * weighted.calls) / calls : unknown,
      )}
      series={series}
      threshold={threshold}
      onset={onset}
      link={link}
    />
  );
}
