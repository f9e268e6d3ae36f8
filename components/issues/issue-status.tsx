import clsx from "clsx";
import type { ReactNode } from "react";
import type { Tone } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { Notice } from "@/components/ui/notice";
import { Timestamp } from "@/components/ui/timestamp";
import { asJudged, issueFilter } from "@/lib/issues/group";
import type { Activity, Ignored, Issue, Triage } from "@/lib/issues/types";
import { type FixVerdict, progressSentence, type SinceResolved } from "@/lib/issues/verdict";
import { resolvedLabel, riseLabel } from "@/lib/issues/words";
import { MAX_VALUES, NO_VALUE } from "@/lib/model/filter";
import { tracesHref } from "@/lib/model/links";
import { formatProportion } from "@/lib/stats/proportion";

const VERDICT_TONES: Record<FixVerdict, Tone> = {
  too_few: "neutral",
  baseline: "success",
  lower: "warning",
  no_better: "warning",
  unreported: "warning",
  other_trouble: "warning",
};

interface ProgressProps {
  project: string;
  issue: Issue;
  progress: SinceResolved;
}

/** "2 of 310 since, back to baseline", linked to those two. */
export function ProgressLine({ project, issue, progress }: ProgressProps): ReactNode {
  const { bad, since, leftOut, isListable } = progress;
  const releases = leftOut > 0 ? progress.releases : [];
  const sentence = progressSentence(progress, issue.hasSteps);
  if (bad === 0 || !isListable || releases.length > MAX_VALUES) return <span className="tabular-nums">{sentence}</span>;
  return (
    <Link
      href={tracesHref(project, issueFilter(asJudged(issue), { release: releases, time: { from: since } }))}
      className="tabular-nums underline decoration-ink/25 underline-offset-3 hover:text-accent"
    >
      {sentence}
    </Link>
  );
}

export function IgnoredUntil({ triage: { until } }: { triage: Ignored }): ReactNode {
  return (
    <span>Ignored until {until === null ? "it escalates" : <Timestamp time={new Date(until)} show="minute" />}</span>
  );
}

interface IssueStatusProps extends Omit<ProgressProps, "progress"> {
  progress: SinceResolved | null;
  undo: ReactNode;
}

function statusOf({ project, issue, progress, undo }: IssueStatusProps): [Tone, ReactNode, ReactNode] | null {
  const { triage } = issue;
  if (triage.state === "ignored") {
    const detail = triage.until === null ? "It opens again if its rate clearly doubles." : "It is still counted.";
    return ["neutral", <IgnoredUntil key="until" triage={triage} />, detail];
  }
  if (triage.state === "open") {
    if (!triage.rise) return undo ? ["neutral", "Reopened", null] : null;
    const detail = (
      <>
        From <Timestamp time={new Date(triage.rise.from)} show="minute" /> its rate {riseLabel(triage.rise)}.
      </>
    );
    return ["danger", triage.rise.reason === "regressed" ? "Regressed after a fix" : "Escalated while ignored", detail];
  }
  if (!progress) return null;
  const { before, calm, fix } = triage;
  const detail = (
    <>
      {resolvedLabel(fix)}, counting from <Timestamp time={progress.since} show="minute" />
      {progress.leftOut > 0 && " and leaving out releases without the fix"}.
      {fix.kind !== "now" &&
        progress.releases.includes(NO_VALUE) &&
        " Calls with no service.version can't be told from the fix, so they count."}
      {before.bad > 0 && !issue.hasSteps && (
        <>
          {` Before: ${formatProportion(before)}.`}
          {calm && ` Baseline: ${formatProportion(calm)}.`}
        </>
      )}
    </>
  );
  return [VERDICT_TONES[progress.verdict], <ProgressLine key="progress" {...{ project, issue, progress }} />, detail];
}

/** What has become of the issue since someone handled it. */
export function IssueStatus(props: IssueStatusProps): ReactNode {
  const status = statusOf(props);
  if (!status) return null;
  const [tone, headline, detail] = status;
  return (
    <section aria-label="Status">
      <Notice tone={tone}>
        <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-1.5">
          <div className="min-w-0 flex-1 basis-60">
            <p className="font-semibold">{headline}</p>
            <p className="text-muted">{detail}</p>
          </div>
          {props.undo}
        </div>
      </Notice>
    </section>
  );
}

function changeText(triage: Triage, { actor, previous }: Activity): ReactNode {
  if (triage.state === "resolved") return resolvedLabel(triage.fix);
  if (triage.state === "ignored") return <IgnoredUntil triage={triage} />;
  if (triage.rise)
    return `${triage.rise.reason === "regressed" ? "Regressed" : "Escalated"}: ${riseLabel(triage.rise)}`;
  if (actor !== null) return "Reopened";
  return previous.state === "ignored" ? "No longer ignored" : "Merged with an open issue";
}

function Entry({
  time,
  by,
  alarming,
  children,
}: {
  time: Date;
  by?: string | null;
  alarming?: boolean;
  children: ReactNode;
}): ReactNode {
  return (
    <li className="relative border-l pb-3 pl-4 last:border-transparent last:pb-0">
      <span className={clsx("absolute top-1.5 -left-1 size-1.75 rounded-full", alarming ? "bg-danger" : "bg-faint")} />
      <p className="wrap-anywhere">{children}</p>
      <p className="wrap-anywhere text-faint text-xs">
        <Timestamp time={time} show="age" />
        {by && ` · ${by}`}
      </p>
    </li>
  );
}

export function IssueActivity({ issue, activity }: { issue: Issue; activity: Activity[] }): ReactNode {
  return (
    <ol aria-label="Activity" className="ml-1">
      {activity.map((change) => (
        <Entry
          key={change.id}
          time={change.time}
          by={change.actor}
          alarming={!change.undo && change.triage.state === "open" && Boolean(change.triage.rise)}
        >
          {change.undo ? <>Undid: {changeText(change.previous, change)}</> : changeText(change.triage, change)}
        </Entry>
      ))}
      <Entry time={issue.firstSeen}>First seen</Entry>
    </ol>
  );
}
