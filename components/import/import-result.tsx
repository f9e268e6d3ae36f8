import type { ReactNode } from "react";
import { Button, buttonClass } from "@/components/ui/button";
import { EndingBadge } from "@/components/ui/ending-badge";
import { Notice } from "@/components/ui/notice";
import { OutcomeChip } from "@/components/ui/outcome-chip";
import { Timestamp } from "@/components/ui/timestamp";
import { formatCount, formatNumber } from "@/lib/base/format";
import {
  describeLeftOut,
  describeLift,
  describeTotals,
  type ImportedRange,
  timeOf,
  tookNothing,
  type UploadReport,
} from "@/lib/import/report";
import { href, tracesHref } from "@/lib/model/links";
import type { Upload } from "./upload";

function Counts<Name extends string>(props: {
  total: string;
  counts: [Name, number][];
  badge(name: Name): ReactNode;
}): ReactNode {
  return (
    <>
      <dt className="font-medium">{props.total}</dt>
      <dd className="flex flex-wrap items-center gap-x-4 gap-y-1.5">
        {props.counts.map(([name, count]) => (
          <span key={name} className="inline-flex items-center gap-1.5 tabular-nums">
            {formatNumber(count)} {props.badge(name)}
          </span>
        ))}
      </dd>
    </>
  );
}

/** Its links load the page anew, since the shell may not list the project yet. */
function HowItEnded({ range, project }: { range: ImportedRange; project: string }): ReactNode {
  const { traces, calls, outcomes, runs, endings } = range;
  const time = timeOf(range);
  return (
    <>
      <p className="text-muted">
        From <Timestamp time={time.from} show="minute" /> to <Timestamp time={time.to} show="minute" />, the project{" "}
        {project} has:
      </p>
      <dl className="grid gap-x-6 gap-y-2 sm:grid-cols-[auto_1fr]">
        <Counts
          total={formatCount(calls, "model call")}
          counts={outcomes}
          badge={(one) => <OutcomeChip outcome={one} />}
        />
        <Counts
          total={formatCount(runs, "finished run")}
          counts={endings}
          badge={(one) => <EndingBadge ending={one} />}
        />
      </dl>
      <div className="flex flex-wrap gap-2">
        <a href={tracesHref(project, { time })} className={buttonClass({ variant: "primary" })}>
          See {formatCount(traces, "trace")}
        </a>
        {calls + runs > 0 && (
          <a href={href("/", project, { time })} className={buttonClass()}>
            Open the overview
          </a>
        )}
      </div>
    </>
  );
}

function troublesOf(report: UploadReport): string[] {
  const { firstProblems, problems, rejected } = report;
  const more = problems - firstProblems.length;
  return [
    ...firstProblems.map(({ place, problem }) => (place ? `At ${place}: ${problem}.` : `The file ${problem}.`)),
    ...(more > 0 ? [`${formatCount(more, "more part")} could not be read.`] : []),
    ...describeLeftOut(report),
    ...(tookNothing(report) && problems + rejected === 0 ? ["The file holds no spans."] : []),
  ];
}

/** The file may have been dropped far from here. */
function reveal(result: HTMLElement | null): void {
  result?.scrollIntoView({ block: "nearest" });
}

export function ImportResult({ file, report, error, onNewProject }: Upload & { onNewProject?(): void }): ReactNode {
  const failed = !report || tookNothing(report);
  const troubles = report ? [...new Set(troublesOf(report))] : [error];
  return (
    <section
      ref={reveal}
      aria-label={file.name}
      className="scroll-my-16 flex flex-col gap-3 rounded-lg border bg-surface px-4 py-3.5"
    >
      <div className="flex flex-wrap items-baseline justify-between gap-x-4">
        <h3 className="wrap-anywhere min-w-0 font-semibold">{file.name}</h3>
        <p className="text-muted">{failed ? "Nothing was imported" : describeTotals(report)}</p>
      </div>
      {troubles.length > 0 && (
        <Notice tone={failed ? "danger" : "warning"}>
          {troubles.map((trouble) => (
            <p key={String(trouble)}>{trouble}</p>
          ))}
          {report?.rejections.too_old && onNewProject && (
            <Button className="my-1.5" onClick={onNewProject}>
              Import into a new project
            </Button>
          )}
        </Notice>
      )}
      {report?.liftedFromDays && (
        <Notice>
          {describeLift(report.project, report.liftedFromDays)}{" "}
          <a href={href("/settings/data", report.project)} className="link">
            Change the retention
          </a>
        </Notice>
      )}
      {report?.range && <HowItEnded range={report.range} project={report.project} />}
    </section>
  );
}
