import type { ReactNode } from "react";
import { RateChart } from "@/components/charts/rate-chart";
import { UnreportedNote } from "@/components/coverage/unreported-note";
import { outcomeColor } from "@/components/ui/outcome-style";
import { Section } from "@/components/ui/page-layout";
import { outcomeOfCause } from "@/lib/causes/groups";
import { issueFilter, issueRunsFilter } from "@/lib/issues/group";
import type { Activity, IssueHistory } from "@/lib/issues/types";
import { STATE_LABELS } from "@/lib/issues/words";
import { causeLabel } from "@/lib/model/filter-terms";
import type { IssueProps } from "./issue-parts";
import { StepChart } from "./step-chart";

interface IssueChartsProps extends IssueProps {
  history: IssueHistory;
  /** Newest first. */
  activity: Activity[];
  /** Before this, there are no traces to link to. */
  keptFrom: Date;
  zone: string;
}

export function IssueCharts({
  project,
  issue,
  filter,
  now,
  history,
  activity,
  keptFrom,
  zone,
}: IssueChartsProps): ReactNode {
  const { timeline, calls, steps, totalCalls, unknownCalls, runs, weighted } = history;
  const [own, label] = [issueFilter(issue, filter), causeLabel(issue.cause)];
  const color = outcomeColor(outcomeOfCause(issue.cause));
  const markers = activity
    .filter(({ undo }, index) => !undo && !activity[index - 1]?.undo)
    .map(({ time, triage }) => ({ time, label: triage.state === "open" ? "Reopened" : STATE_LABELS[triage.state] }));
  const link = { project, filter: own, zoomPath: `/issues/${issue.id}`, zoomFilter: filter };
  const isKept = timeline.window.from >= keptFrom;
  if (runs) {
    return (
      <Section title="Rate">
        <RateChart
          label={`${label} as a share of runs`}
          timeline={timeline}
          calls={runs.total}
          weightedCalls={weighted.totalRuns}
          unit="run"
          series={[{ label, color, counts: runs.own, weighted: weighted.runs }]}
          markers={markers}
          link={isKept ? { ...link, filter: issueRunsFilter(issue, filter) } : undefined}
        />
      </Section>
    );
  }
  return (
    <>
      {(!issue.hasSteps || calls.some(Boolean)) && (
        <Section title="Rate" actions={<UnreportedNote project={project} filter={own} unknown={history.unknown} />}>
          <RateChart
            label={`${label} as a share of calls`}
            timeline={timeline}
            calls={totalCalls}
            unknown={unknownCalls}
            weightedCalls={weighted.totalCalls}
            weightedUnknown={weighted.unknownCalls}
            series={[{ label, color, counts: calls, weighted: weighted.calls }]}
            markers={markers}
            link={isKept ? link : undefined}
          />
        </Section>
      )}
      {issue.hasSteps && (steps.some(Boolean) || !calls.some(Boolean)) && (
        <Section title="Failed steps">
          <StepChart timeline={timeline} counts={steps} color={color} zone={zone} now={now} />
        </Section>
      )}
    </>
  );
}
