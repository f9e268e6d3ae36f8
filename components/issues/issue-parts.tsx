import clsx from "clsx";
import type { CSSProperties, ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { OUTCOME_ICONS, outcomeColor } from "@/components/ui/outcome-style";
import { formatCompact, formatCount, formatEstimate } from "@/lib/base/format";
import { outcomeOfCause } from "@/lib/causes/groups";
import { countsRuns, isNew, issueFilter, issueHref, issueRate, issueRunsFilter } from "@/lib/issues/group";
import type { Issue, IssueRow } from "@/lib/issues/types";
import { spansLabel, valueOrNull } from "@/lib/issues/words";
import type { TraceFilter } from "@/lib/model/filter";
import { causeLabel } from "@/lib/model/filter-terms";
import { tracesHref } from "@/lib/model/links";
import { widerDays } from "@/lib/model/time-range";
import { formatShare, weightsOf } from "@/lib/stats/proportion";

export interface IssueProps {
  project: string;
  issue: IssueRow;
  /** What the issue was counted under. */
  filter: TraceFilter;
  now: Date;
}

export function IssueIcon({ issue }: { issue: Issue }): ReactNode {
  const outcome = outcomeOfCause(issue.cause);
  const Icon = OUTCOME_ICONS[outcome];
  return (
    <span
      className="tinted grid size-7 shrink-0 place-items-center rounded-md"
      style={{ "--tone": outcomeColor(outcome) } as CSSProperties}
    >
      <Icon />
    </span>
  );
}

/** Nothing for an issue that is simply open. */
export function IssueBadge({ issue, now }: { issue: Issue; now: Date }): ReactNode {
  const { triage } = issue;
  if (triage.state === "resolved") return <Badge tone="success">Resolved</Badge>;
  if (triage.state === "ignored") return <Badge>Ignored</Badge>;
  if (triage.rise) return <Badge tone="danger">{triage.rise.reason === "regressed" ? "Regressed" : "Escalated"}</Badge>;
  return isNew(issue, now) && <Badge tone="accent">New</Badge>;
}

/** The filter over the shortest round range that reaches back to when the issue was last seen. */
export function reachingLastSeen({ issue, filter, now }: Omit<IssueProps, "project">): TraceFilter {
  return { ...filter, time: { range: `${widerDays({ range: "1m" }, issue.lastSeen, now)}d` } };
}

export function IssueTitleLink(props: IssueProps): ReactNode {
  const { project, issue, filter, now } = props;
  const operation = valueOrNull(issue.operation);
  return (
    <div className="flex min-w-0 items-center gap-2">
      <Link
        href={issueHref(project, issue.id, issue.calls + issue.steps > 0 ? filter : reachingLastSeen(props))}
        className="wrap-anywhere min-w-0 font-medium hover:text-accent hover:underline"
      >
        {causeLabel(issue.cause)}
        {operation && (
          <>
            <span className="font-normal text-muted"> in </span>
            {operation}
          </>
        )}
      </Link>
      <IssueBadge issue={issue} now={now} />
    </div>
  );
}

const TREND_HEIGHT = 24;
/** So that a single span does not look like a spike. */
const LEAST_TREND_TOP = 4;

/** Bars, with the last one pale: as a line, a bucket that is still filling would look like a recovery. */
export function IssueTrend({ issue: { cause, trend }, className }: { issue: IssueRow; className?: string }): ReactNode {
  const top = Math.max(LEAST_TREND_TOP, ...trend);
  const bars = trend.map((count, index) =>
    count > 0 ? `M${index + 0.5} ${TREND_HEIGHT}v-${Math.max(2, Math.round((TREND_HEIGHT * count) / top))}` : "",
  );
  return (
    <svg
      aria-hidden
      viewBox={`0 0 ${trend.length} ${TREND_HEIGHT}`}
      preserveAspectRatio="none"
      strokeWidth={0.7}
      className={clsx("shrink-0 border-b", className)}
      style={{ stroke: outcomeColor(outcomeOfCause(cause)) }}
    >
      <path d={bars.slice(0, -1).join("")} />
      <path d={bars.at(-1)} opacity={0.45} />
    </svg>
  );
}

/** The count, which links to its traces, above the rate. */
export function IssueCount({ project, issue, filter, withoutRate }: IssueProps & { withoutRate?: boolean }): ReactNode {
  const [rate, inRuns, { share }] = [issueRate(issue), countsRuns(issue), issue];
  if (issue.calls + issue.steps === 0 && !inRuns) return <span className="text-faint">None in range</span>;
  return (
    <>
      <Link
        href={tracesHref(project, inRuns ? issueRunsFilter(issue, filter) : issueFilter(issue, filter))}
        className="link whitespace-nowrap font-medium"
      >
        {inRuns ? formatCount(issue.runs, "run") : spansLabel(issue)}
      </Link>
      {rate !== null && !withoutRate && (
        <span className="whitespace-nowrap text-muted text-xs">
          {`${formatShare(share)} of ${formatEstimate(formatCompact(Math.round(weightsOf(share).total)), !!share.weighted)}`}
        </span>
      )}
    </>
  );
}
