import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Timestamp } from "@/components/ui/timestamp";
import { DASH, formatCount, formatEstimate, formatNumber, formatPercent } from "@/lib/base/format";
import { type CoverageReport, reportedShare } from "@/lib/coverage/report";
import type { TraceFilter } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { UNKNOWN_OUTCOMES } from "@/lib/model/unknown";

export interface CoverageProps {
  project: string;
  filter: TraceFilter;
  report: CoverageReport;
}

function Figure({ label, value, children }: { label: string; value: ReactNode; children: ReactNode }): ReactNode {
  return (
    <div className="bg-canvas px-4 py-3.5 tabular-nums">
      <dt className="text-faint text-xs">{label}</dt>
      <dd className="mt-1 font-semibold text-xl tracking-tight">{value}</dd>
      <dd className="text-muted">{children}</dd>
    </div>
  );
}

export function CoverageSummary({ project, filter, report }: CoverageProps): ReactNode {
  const { calls, notReported, lastSpanTime, rejections } = report;
  const rejected = rejections.reduce((total, { records }) => total + records, 0);
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:grid-cols-4">
      <Figure label="Outcomes reported" value={formatEstimate(formatPercent(reportedShare(report)), !!report.weighted)}>
        {calls > 0 ? `${formatNumber(calls - notReported)} of ${formatCount(calls, "call")}` : "No calls"}
      </Figure>
      <Figure label="Not reported" value={calls > 0 ? formatNumber(notReported) : DASH}>
        {notReported > 0 ? (
          <Link href={tracesHref(project, { ...filter, outcome: UNKNOWN_OUTCOMES })} className="link">
            See these calls
          </Link>
        ) : (
          "Calls with no known outcome"
        )}
      </Figure>
      <Figure label="Rejected in the project" value={formatNumber(rejected)}>
        {rejected > 0 ? (
          <a href="#unused" className="link">
            See why
          </a>
        ) : (
          "Spans and log records"
        )}
      </Figure>
      <Figure
        label="Last span in the project"
        value={lastSpanTime ? <Timestamp time={lastSpanTime} show="age" /> : DASH}
      >
        {lastSpanTime ? <Timestamp time={lastSpanTime} /> : "None received"}
      </Figure>
    </dl>
  );
}
